PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --constraint envs/constraints.txt

.PHONY: demo test reproduce lint bench validate

demo: .venv/.installed
	$(BIN)/pbnflow run --cores all --configfile config/demo.yaml

test: .venv/.installed
	$(BIN)/pytest --numprocesses 2

reproduce: .venv/.installed
	$(BIN)/snakemake --cores all

lint: .venv/.developer
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/snakefmt --check Snakefile workflow
	$(BIN)/snakemake --lint

# gym-PBN's own pins are stale. A peer that cannot be installed is reported as not measured.
bench: .venv/.developer
	-$(PIP) --no-deps gym-pbn==1.1.1
	$(BIN)/python -m benchmarks.peers
	$(BIN)/python -m benchmarks.whole_runs
	$(BIN)/python -m benchmarks.growth
	$(BIN)/python -m benchmarks.screens
	$(BIN)/python -m benchmarks.patients speed

validate: .venv/.installed
	for part in negative edges levers tests rules; do $(BIN)/python -m benchmarks.validation $$part; done
	for part in simulated dream4 seeds cells; do $(BIN)/python -m benchmarks.outside $$part; done
	$(BIN)/python -m benchmarks.patients shuffled

.venv/.installed: pyproject.toml envs/constraints.txt
	$(PYTHON) -m venv .venv
	$(PIP) --editable '.[test]'
	touch $@

.venv/.developer: .venv/.installed
	$(PIP) --editable '.[dev]'
	touch $@
