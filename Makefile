PYTHON ?= python3
BIN := .venv/bin

.PHONY: test lint demo

.venv/.all: pyproject.toml
	test -d .venv || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable ".[all,examples]"
	touch $@

.venv/.dev: .venv/.all
	$(BIN)/pip install --quiet --editable ".[all,dev]"
	touch $@

test: .venv/.dev
	$(BIN)/pytest -q -n 2 --dist loadfile

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

demo: .venv/.all
	$(BIN)/python example_notebooks/demo.py
