EXPERIMENT ?= quickstart
BIN := .venv/bin
export EXPERIMENT

.PHONY: run test test-kernels test-rtl lint checkpatch benchmark fuzz lock dev-setup

# ARGS holds overrides, as in: make run EXPERIMENT=hardening ARGS='kernel=linux-6.1'
run:
	@sh scripts/setup.sh requirements.lock "experiment=$$EXPERIMENT" $(ARGS)
	@$(BIN)/python -m harness run "experiment=$$EXPERIMENT" $(ARGS)

dev-setup:
	@ALSO_INSTALL='git patch' sh scripts/setup.sh requirements-dev.lock experiment=quickstart \
		+workloads.npb-omp=npb-omp +workloads.npb-mpi=npb-mpi

test: lint
	$(BIN)/pytest

lint: dev-setup
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

# It builds both Rocket cores in your cache. ARGS goes to pytest.
test-rtl:
	@sh scripts/setup.sh requirements-dev.lock experiment=securecells-instructions
	$(BIN)/pytest -m rtl $(ARGS)

# ARGS goes to libFuzzer.
fuzz: dev-setup
	$(BIN)/pip install --quiet atheris==3.0.0
	$(BIN)/python scripts/fuzz_parsers.py -max_total_time=600 $(ARGS)

# The targets below download Linux's source; the first two also compile it.
test-kernels:
	@ALSO_INSTALL='git' sh scripts/setup.sh requirements-dev.lock experiment=hardening
	$(BIN)/pytest -m kernel_build

benchmark:
	@ALSO_INSTALL='hyperfine' sh scripts/setup.sh requirements.lock experiment=hardening
	$(BIN)/python scripts/benchmark.py $(ARGS)

checkpatch:
	@ALSO_INSTALL='perl' sh scripts/setup.sh requirements.lock experiment=quickstart
	$(BIN)/python scripts/checkpatch.py

LOCK := uv pip compile --quiet pyproject.toml --universal --python-version 3.11 \
	--generate-hashes --no-header --no-annotate
lock:
	$(LOCK) --output-file requirements.lock
	$(LOCK) --extra dev --constraint requirements.lock --output-file requirements-dev.lock
