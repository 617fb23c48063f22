#!/usr/bin/env bash
# usage: unshare --net --mount --uts two_hosts.sh [COMMAND...]
# Joins the private network that it starts in to a second one by a cable, and runs the command on two
# ranks in each. Last it prints the bytes that crossed the cable. Nothing outlives it.

set -euo pipefail

mount -t tmpfs tmpfs /run
ip netns add far
ip link add near type veth peer name far netns far
ip address add 192.0.2.1/24 dev near
ip -n far address add 192.0.2.2/24 dev far
ip link set lo up
ip link set near up
ip -n far link set lo up
ip -n far link set far up
(($# > 0)) || exit 0

cat >/run/remote_shell <<'END'
#!/bin/sh
shift
exec ip netns exec far unshare --uts sh -c "echo far >/proc/sys/kernel/hostname; $*"
END
chmod +x /run/remote_shell

OMP_NUM_THREADS=1 "${MPIEXEC:-mpiexec}" --host 192.0.2.1:2,192.0.2.2:2 -n 4 --bind-to none \
    --mca plm_rsh_agent /run/remote_shell --mca pml ob1 --mca btl tcp,self "$@"
awk '/near:/ { print $2 }' /proc/net/dev
