PYTHON ?= python3
BIN := .venv/bin
export UV_PYTHON_DOWNLOADS := never

.PHONY: demo test test-quick test-lowest lint test-slow gpu-stacks test-gpu test-windows evidence stacks docs benchmark benchmark-commands projects history mutants planted

.venv/.ready: pyproject.toml requirements-dev.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint requirements-dev.txt uv
	UV_SYSTEM_CERTS=1 $(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python -r requirements-dev.txt -e .
	touch $@

demo: .venv/.ready
	PATH="$(CURDIR)/$(BIN):$$PATH" sh examples/demo.sh

test: lint test-quick
	$(BIN)/pytest --numprocesses 2 --dist worksteal --quiet --durations 10 -m 'not (quick or slow or gpu or windows)'

# The tests that need no environment and no network.
test-quick: .venv/.ready
	$(BIN)/pytest --numprocesses 2 --quiet -m quick --cov

lint: .venv/.ready
	$(BIN)/ruff check
	$(BIN)/ruff format --check --quiet
	$(BIN)/mypy
	$(BIN)/mypy --cache-dir .mypy_cache/agent --config-file envcheck/agent/mypy.ini
	$(BIN)/lint-imports --no-logo
	$(BIN)/envcheck evidence --lint

# Large environments, long searches and slow variants: several gigabytes of downloads.
test-slow: .venv/.ready
	$(BIN)/pytest -m slow

# Build what test-gpu needs, in envcheck's cache. This needs a network and no GPU.
gpu-stacks: .venv/.ready
	$(BIN)/python tests/check/test_real_gpu.py

# Run the real path, and record the evidence of the GPU faults. This needs an NVIDIA GPU and no network.
# Without a .venv, it takes pytest and envcheck's requirements from PYTHON.
test-gpu:
	$(if $(wildcard .venv/.ready),$(BIN)/python,$(PYTHON)) -m pytest -m gpu -rs

# envcheck on Python for Windows. It needs Debian's wine, wine64 and gcc-mingw-w64-x86-64-win32.
test-windows: .venv/.ready
	$(BIN)/pytest -m windows

# Prove every entry again, and run the whole catalogue on every stack.
evidence: .venv/.ready
	$(BIN)/envcheck evidence

stacks: .venv/.ready
	$(BIN)/python scripts/ship_stacks.py $(STACKS)

docs: .venv/.ready
	$(BIN)/python scripts/faults_page.py > docs/faults.md

benchmark: .venv/.ready
	$(BIN)/python benchmarks/run.py $(BENCHMARKS)

# Time every command in a git repository, REAL_PROJECT. REAL_PROGRAM has the arguments with which Python runs its program.
benchmark-commands: .venv/.ready
	$(BIN)/python benchmarks/commands.py $(COMMANDS)

# Change one answer of a library in each of many runs. MUTANT_PROGRAMS is a folder of other programs to use.
mutants: .venv/.ready
	$(BIN)/python scripts/mutants/run.py $(MUTANTS)

# Plant 100 seeded faults in torch's kernels. TORCH_PYTHON is an interpreter that has torch 2.9 or later.
planted: .venv/.ready
	$(BIN)/python scripts/planted_faults.py $(TORCH_PYTHON) $(SEED)

# Install public projects from their source distributions, and verify each.
projects: .venv/.ready
	$(BIN)/python scripts/projects.py $(PROJECTS)

# The quick tests, with the lowest release of each library that pyproject.toml allows.
test-lowest: .venv/.ready
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python .venv/lowest
	UV_SYSTEM_CERTS=1 $(BIN)/uv pip install --quiet --python .venv/lowest --resolution lowest-direct -e . 'pytest>=9' 'hypothesis>=6.100'
	.venv/lowest/bin/pytest --quiet -m quick

# Measure the names of real releases. HISTORY_INDEX is a simple index that gives upload times.
history: .venv/.ready
	$(BIN)/python scripts/history/build.py $(PACKAGES)
	$(BIN)/python scripts/history/read.py $(PACKAGES)
	$(BIN)/python scripts/history/conda_names.py
	$(BIN)/python scripts/history/check_modules.py
