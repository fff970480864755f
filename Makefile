EXPERIMENT ?= quickstart
BIN := .venv/bin
export EXPERIMENT

.PHONY: run docs test test-kernels test-rtl lint actionlint checkpatch benchmark benchmark-history
.PHONY: test-evaluation test-events test-linux-rtl test-toolchain test-kvm test-slurm test-machine drill fuzz lock dev-setup check-all

# For `make check-NAME`, the experiments whose checks it runs on their real builds.
EXPERIMENTS_hardening := hardening
EXPERIMENTS_lkdtm := lkdtm series
EXPERIMENTS_kspp := kspp
EXPERIMENTS_midas := midas-checks
EXPERIMENTS_midas-riscv := midas-riscv-checks
EXPERIMENTS_securecells := securecells-instructions securecells-browser securecells-kvstore
EXPERIMENTS_utiles := utiles-checks
EXPERIMENTS_capacity := capacity-checks
EXPERIMENTS_hakc := hakc-checks
EXPERIMENTS_hakc-stress := hakc-stress
EXPERIMENTS_hakc-selftests := hakc-selftests
EXPERIMENTS_yardstick := mechanisms

# .github/workflows/tests.yml has a job for each.
ALL_CHECKS := test checkpatch actionlint \
	check-hardening check-midas check-midas-riscv check-securecells check-utiles check-capacity \
	check-hakc check-hakc-stress check-hakc-selftests check-yardstick test-rtl test-toolchain \
	test-kernels test-kvm test-slurm test-machine test-linux-rtl test-events check-lkdtm check-kspp \
	test-evaluation

# ARGS holds overrides, as in: make run EXPERIMENT=hardening ARGS='kernel=linux-6.1'
run:
	@sh scripts/setup.sh requirements.lock "experiment=$$EXPERIMENT" $(ARGS)
	@$(BIN)/python -m harness run "experiment=$$EXPERIMENT" $(ARGS)

TEST_PACKAGES := apache2-bin apache2-utils ccache chromium-driver dpkg-dev git libmemcached-tools \
	libopenmpi-dev linux-perf lz4 memcached nginx openmpi-bin openssh-client openssh-server patch \
	procps redis-server redis-tools texlive-latex-recommended wrk zstd

dev-setup:
	@ALSO_INSTALL='$(TEST_PACKAGES)' \
		sh scripts/setup.sh requirements-dev.lock experiment=quickstart \
		+workloads.npb-omp=npb-omp +workloads.npb-mpi=npb-mpi

# A file's tests stay together, since they share boots, and those over ssh lock the machine.
# Where Python is told to write no bytecode, each command that a test starts would compile it anew.
test: lint
	$(BIN)/python -m compileall -q harness hydra_plugins
	$(BIN)/pytest -n 2 --dist loadfile --no-loadscope-reorder

# It has no time limit, and goes on after a failure. CI makes a skipped test fail.
check-all:
	CI=true $(MAKE) --keep-going --jobs=1 $(ALL_CHECKS)

check-%:
	$(if $(EXPERIMENTS_$*),,$(error There is no $@. Choose from $(filter check-%,$(ALL_CHECKS))))
	@set -e; for experiment in $(EXPERIMENTS_$*); do \
		sh scripts/setup.sh requirements-dev.lock experiment=$$experiment; \
		$(BIN)/python -m harness check experiment=$$experiment; \
	done

# The manual as a site. A broken link or a page that no list names fails the build.
docs:
	@sh scripts/setup.sh requirements-dev.lock
	$(BIN)/sphinx-build --quiet --fail-on-warning --conf-dir docs . build/manual
	@echo "Open build/manual/docs/index.html"

lint: dev-setup
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

# It builds both Rocket cores in your cache. ARGS goes to pytest.
test-rtl:
	@sh scripts/setup.sh requirements-dev.lock experiment=securecells-instructions
	$(BIN)/pytest -m rtl $(ARGS)

# It builds Linux 6.1 for RISC-V, and the cores, in your cache.
test-linux-rtl:
	@sh scripts/setup.sh requirements-dev.lock experiment=cycles
	$(BIN)/pytest -m linux_rtl $(ARGS)

# It builds Linux for ARMv7 and for RISC-V in your cache.
test-events: dev-setup
	@set -e; for experiment in utiles-checks capacity-checks midas-riscv-checks; do \
		sh scripts/setup.sh requirements-dev.lock experiment=$$experiment; \
	done
	$(BIN)/pytest -m events $(ARGS)

# It builds several kernels of Linux 7.3 in your cache.
test-evaluation: dev-setup
	@set -e; for experiment in lkdtm series; do \
		ALSO_INSTALL=rsync sh scripts/setup.sh requirements-dev.lock experiment=$$experiment; \
	done
	$(BIN)/pytest -m evaluation $(ARGS)

test-toolchain:
	@sh scripts/setup.sh requirements-dev.lock experiment=capacity-checks
	@sh scripts/setup.sh requirements-dev.lock experiment=hakc-checks
	$(BIN)/pytest -m toolchain $(ARGS)

# On the host's KVM if that works, and otherwise on KVM inside an emulated guest.
test-kvm:
	@ALSO_INSTALL='e2fsprogs kmod qemu-system-x86' sh scripts/setup.sh requirements-dev.lock experiment=hardening
	$(BIN)/pytest -m kvm $(ARGS)

test-slurm:
	@ALSO_INSTALL='iproute2 slurm-client slurmctld slurmd' sh scripts/setup.sh requirements-dev.lock
	$(BIN)/pytest -m slurm $(ARGS)

# It compiles two kernels from that guest's config, unless ARGS="-m 'machine and not kernel_build'".
test-machine:
	@ALSO_INSTALL='e2fsprogs grub-common kmod openssh-client qemu-system-x86' \
		sh scripts/setup.sh requirements-dev.lock experiment=hardening
	$(BIN)/pytest -m machine $(ARGS)

# ARGS goes to libFuzzer.
fuzz: dev-setup
	$(BIN)/pip install --quiet atheris==3.0.0
	$(BIN)/python scripts/fuzz_parsers.py -max_total_time=600 $(ARGS)

# This is its last release that Debian 12's Go can build.
actionlint:
	@ALSO_INSTALL='golang-go' sh scripts/setup.sh requirements.lock
	go run github.com/rhysd/actionlint/cmd/actionlint@v1.6.27

benchmark-history:
	@sh scripts/setup.sh requirements.lock
	$(BIN)/python scripts/benchmark_history.py $(ARGS)

# The targets below download Linux's source; the first three also compile it.
# ARGS is a new directory for the drill's history and runs.
drill:
	@ALSO_INSTALL='git' sh scripts/setup.sh requirements.lock experiment=hardening
	$(BIN)/python scripts/regression_drill.py $(ARGS)

test-kernels:
	@ALSO_INSTALL='git' sh scripts/setup.sh requirements-dev.lock experiment=hardening
	@sh scripts/setup.sh requirements-dev.lock experiment=hardening kernel.arch=armv7l only=syscalls
	$(BIN)/pytest -m 'kernel_build and not machine' $(ARGS)

benchmark:
	@ALSO_INSTALL='hyperfine' sh scripts/setup.sh requirements.lock experiment=hardening
	$(BIN)/python scripts/benchmark.py $(ARGS)

checkpatch:
	@ALSO_INSTALL='perl' sh scripts/setup.sh requirements.lock experiment=quickstart
	$(BIN)/python scripts/checkpatch.py

LOCK := uv pip compile --quiet pyproject.toml --universal --python-version 3.10 \
	--generate-hashes --no-header --no-annotate
lock:
	$(LOCK) --extra dev --output-file requirements-dev.lock
	$(LOCK) --constraint requirements-dev.lock --output-file requirements.lock
