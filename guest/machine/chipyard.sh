# shellcheck shell=bash
# Usage: bash chipyard.sh CHECKOUT SIMULATOR CONFIG build
#        bash chipyard.sh CHECKOUT SIMULATOR CONFIG run BINARY MAX_CYCLES
#        bash chipyard.sh CHECKOUT SIMULATOR CONFIG boot BINARY MAX_CYCLES
# A boot writes no trace, and prints only its console, as that comes.
# A run prints the program's output, and on standard error the simulator's verdict.
checkout=$1 simulator=$2 config=$3 action=$4 binary=${5:-} max_cycles=${6:-}
log=$(dirname "$0")/make.log
set --
# shellcheck disable=SC1091
cd "$checkout" && source ./env.sh >&2 && cd "sims/$simulator" || exit

if [ "$action" = build ]; then
    make -j"$(nproc)" "CONFIG=$config" >"$log" 2>&1 || { tail -n 40 "$log" >&2 && exit 1; }
    exit
fi

if [ "$action" = boot ]; then
    exec make --silent "CONFIG=$config" run-binary-fast "BINARY=$binary" \
        "TIMEOUT_CYCLES=$max_cycles" LOADMEM=1 BREAK_SIM_PREREQ=1
fi

stem=output/chipyard.harness.TestHarness.$config/$(basename "$binary" .riscv)
make "CONFIG=$config" run-binary "BINARY=$binary" "TIMEOUT_CYCLES=$max_cycles" LOADMEM=1 \
    BREAK_SIM_PREREQ=1 >"$log" 2>&1
status=$?
# make does not wait for spike-dasm, which may still be writing the verdict.
for _ in $(seq 50); do
    grep -qsa '\*\*\* \(PASSED\|FAILED\) \*\*\*' "$stem.out" "$stem.log" && break
    sleep 0.1
done
cat "$stem.log" 2>/dev/null
grep -sa '\*\*\* \(PASSED\|FAILED\) \*\*\*' "$stem.out" >&2 || tail -n 15 "$log" >&2
exit $status
