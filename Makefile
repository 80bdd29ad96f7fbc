PYTHON ?= python3
SCENARIO ?= scenarios/headcam.yaml
BIN = .venv/bin

.PHONY: run test lint

run: .venv/installed
	$(BIN)/python simulate.py $(SCENARIO)

test: .venv/installed-dev
	$(BIN)/pytest -q -n 2 --dist worksteal

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install -q -e .
	touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install -q -e ".[dev]"
	touch $@ .venv/installed
