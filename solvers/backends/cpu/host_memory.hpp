#pragma once

namespace undula {

/// What the processes on this machine may still take, in bytes: the least of the free memory and
/// of the room under a container's or a batch job's limit.
double free_host_bytes();

/// What this process alone may still map, under `ulimit -v` or `ulimit -d`.
double free_address_bytes();

/// The most memory that this process has held.
double peak_host_bytes();
void reset_peak_host_bytes();

}  // namespace undula
