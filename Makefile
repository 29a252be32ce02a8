PYTHON ?= python3
BIN := .venv/bin

.PHONY: test lint docs mutants

test: lint
	$(BIN)/pytest -n auto

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/mypy action
	$(BIN)/mypy --platform win32 --cache-dir .mypy_cache/win32
	$(BIN)/mypy --platform darwin --cache-dir .mypy_cache/darwin

docs: .venv/installed
	$(BIN)/python docs/reference/generate.py

PARTS ?= judge baseline merges claims

mutants: .venv/installed
	$(BIN)/python -m pip install --quiet --editable '.[mutants]'
	failed=0; for part in $(PARTS); do $(BIN)/python -m benchmarks.mutants $$part || failed=1; done; exit $$failed

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@
