#!/bin/sh
# Prints what the compiler counted in a module, which it left in the module's .modinfo.
set -eu
tr '\0' '\n' <"/harness/modules/${module:?}.ko" | sed -n 's/^hakc_\([a-z_]*\)=\([0-9]*\)$/metric: \1 \2 count/p'
