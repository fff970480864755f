# Stands in for Chipyard's sims/verilator/Makefile.
SHELL := bash
.SILENT:
output := output/chipyard.harness.TestHarness.$(CONFIG)/$(basename $(notdir $(BINARY)))

simulator-$(CONFIG):
	grep -rq 'class $(CONFIG)\b' ../../generators || { echo "ClassNotFoundException: $(CONFIG)"; exit 1; }
	touch $@

run-binary-fast:
	test -e simulator-$(CONFIG)
	echo '[UART] UART0 is here (stdin/stdout).'
	$$PYTHON $$STAND_INS/simulate.py $(BINARY) $(TIMEOUT_CYCLES) 2>/dev/null

run-binary: $(if $(BREAK_SIM_PREREQ),,simulator-$(CONFIG))
	test -e simulator-$(CONFIG)
	mkdir -p $(dir $(output))
	echo '[UART] UART0 is here (stdin/stdout).' | tee $(output).log
	$$PYTHON $$STAND_INS/simulate.py $(BINARY) $(TIMEOUT_CYCLES) 2>ending | tee -a $(output).log
	read how code cycles <ending; rm ending; echo 'C0: 19 [1] pc=[0000000080000000]' >$(output).out; \
	case $$how in \
	passed) printf '*** PASSED *** Completed after %20d simulation cycles\n' $$cycles ;; \
	failed) printf 'Assertion failed: *** FAILED *** (exit code = %10d)\n' $$code; exit 1 ;; \
	*) printf '*** FAILED ***  (timeout) after %20d simulation cycles\n' $$cycles; exit 1 ;; \
	esac >>$(output).out
