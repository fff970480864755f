#!/bin/sh
# SPDX-License-Identifier: MIT
# Usage: mpirun.sh RANKS PROGRAM [ARGUMENT...]
# Starts ranks on this machine alone, with the MPI that PROGRAM is linked with, or with $MPIRUN.
set -eu
ranks=$1
shift

# Settings for Open MPI, where the caller has made none. Ranks talk through shared memory, and
# to their launcher over loopback. There may be more of them than processors.
set -a
: "${OMPI_MCA_pml=ob1}" "${OMPI_MCA_btl=self,vader}" "${OMPI_MCA_plm=isolated}"
: "${OMPI_MCA_oob_tcp_if_include=lo}" "${OMPI_MCA_rmaps_base_oversubscribe=1}"
# Open MPI 5 has another launcher, with other names for those.
: "${PMIX_MCA_ptl_base_if_include=lo}" "${PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe}"
: "${OMPI_ALLOW_RUN_AS_ROOT=1}" "${OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1}"
# Its account of a failed rank would push the rank's own message out of the report.
: "${OMPI_MCA_orte_execute_quiet=1}"
# To look for graphics cards, it would connect to every X display.
: "${HWLOC_COMPONENTS=-gl}"
# LD_PRELOAD cannot hold a path with a space, so the loader is told the folder apart.
library=$(command -v mpi-loopback.so) || {
    echo "mpi-loopback.so is missing. Add the recipe mpi-loopback to this workload's build." >&2
    exit 1
}
LD_LIBRARY_PATH=${library%/*}${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
LD_PRELOAD=mpi-loopback.so${LD_PRELOAD:+:$LD_PRELOAD}
set +a

# BusyBox's grep sees nothing after a NUL.
is_for_mpich() { tr '\0' '\n' <"$(command -v "$1")" | grep -qE '^lib(mpich|mpi\.so\.12)'; }

if [ -n "${MPIRUN:-}" ]; then
    # shellcheck disable=SC2086 # It may have options.
    exec $MPIRUN -n "$ranks" "$@"
fi
# Debian's launchers have names of their own, and a guest has no `mpiexec` that leads to one.
launcher=mpiexec.openmpi
if is_for_mpich "$1"; then
    launcher=mpiexec.mpich
fi
command -v "$launcher" >/dev/null || launcher=mpiexec
exec "$launcher" -n "$ranks" "$@"
