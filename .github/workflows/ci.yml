name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  test:
    name: ${{ matrix.script }}
    runs-on: ubuntu-24.04
    # The scripts install Debian 12's ParaView, HIP and linters.
    container:
      image: debian:12
      options: --init --shm-size 2g
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        script: [.ci/run, scripts/test-sanitized, scripts/test-packages]
    steps:
      # Without git, the checkout would be no repository.
      - run: apt-get update && apt-get install --yes --no-install-recommends ca-certificates git
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: git config --system --add safe.directory "*"
      - run: ${{ matrix.script }}

  container:
    name: scripts/test-container
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Install Apptainer
        run: |
          "$CONDA/bin/conda" create --quiet --yes --prefix "$RUNNER_TEMP/apptainer" \
            --override-channels --channel conda-forge apptainer
          echo "$RUNNER_TEMP/apptainer/bin" >>"$GITHUB_PATH"
          # Ubuntu denies user namespaces to programs that have no AppArmor profile.
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: scripts/test-container

  publish:
    name: Publish ${{ matrix.image }}
    if: github.event_name == 'push' && github.ref_type == 'tag'
    needs: [test, container]
    runs-on: ${{ vars.IMAGE_RUNNER || 'ubuntu-24.04' }}
    timeout-minutes: 180
    permissions:
      contents: read
      packages: write
    strategy:
      fail-fast: false
      matrix:
        image: [cpu, cpu-paraview, cuda, cuda-paraview, rocm]
        # ROCm's recipe has no public base, so it is built only if the repository names one.
        exclude:
          - image: ${{ vars.ROCM_BASE && 'none' || 'rocm' }}
    env:
      IMAGE: ${{ matrix.image }}
      ROCM_BASE: ${{ vars.ROCM_BASE }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Log in
        env:
          TOKEN: ${{ github.token }}
        run: docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$TOKEN"
      - name: Build and push
        run: |
          name=ghcr.io/${GITHUB_REPOSITORY,,}
          version=${GITHUB_REF_NAME#v}
          options=(--build-arg VERSION="$version" --build-arg REVISION="$GITHUB_SHA"
            --build-arg SOURCE="$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" --tag "$name:$version-$IMAGE")
          # The tag without a version follows releases, and not their candidates.
          if [[ $version != *-* ]]; then options+=(--tag "$name:$IMAGE"); fi
          if [[ $IMAGE == *-paraview ]]; then options+=(--build-arg PARAVIEW=true); fi
          if [[ $IMAGE == rocm ]]; then options+=(--build-arg BASE="$ROCM_BASE"); fi
          docker build --push --file "containers/${IMAGE%-paraview}.Dockerfile" "${options[@]}" .
