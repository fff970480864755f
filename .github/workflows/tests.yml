# Each part of `make check-all`, as a job of its own.
name: tests

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

concurrency:
  group: tests-${{ github.ref }}
  cancel-in-progress: true

jobs:
  make:
    runs-on: ubuntu-latest
    container:
      image: debian:12
      # The tests use perf and namespaces, and leave orphans for an init to reap.
      options: --privileged --init
    timeout-minutes: 360
    strategy:
      fail-fast: false
      matrix:
        goal:
          - test
          - checkpatch
          - actionlint
          - check-hardening
          - check-midas
          - check-midas-riscv
          - check-securecells
          - check-utiles
          - check-capacity
          - check-hakc
          - check-hakc-stress
          - check-hakc-selftests
          - check-yardstick
          - test-rtl
          - test-toolchain
          - test-kernels
          - test-kvm
          - test-slurm
          - test-machine
          - test-linux-rtl
          - test-events
          - check-lkdtm
          - check-kspp
          - test-evaluation
    env:
      HARNESS_CACHE: /tmp/harness-cache
    steps:
      - run: apt-get -qq update && apt-get -qq install --no-install-recommends ca-certificates git make
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - run: |
          git config --global --add safe.directory "$PWD"
          make ${{ matrix.goal }}
