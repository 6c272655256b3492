PYTHON ?= python$(shell cat .python-version)
BIN := .venv/bin
BUNDLE := tf_hybrid_nb/labextension
PANEL_SOURCES := $(shell find labextension/src labextension/style labextension/schema -type f) labextension/package-lock.json
INSTALL := $(BIN)/uv pip install --quiet --python $(BIN)/python

.PHONY: demo lab install browser test test-firefox lint dist dist-check compat

demo: .venv/.all
	$(BIN)/python example_notebooks/demo.py

lab: .venv/.all
	$(BIN)/jupyter lab --ServerApp.root_dir=. example_notebooks/tour.ipynb $(ARGS)

install: .venv/.dev

browser: .venv/.dev
	.ci/system-browser || $(BIN)/playwright install chromium

test: browser
	$(BIN)/pytest -q -n 2 --dist loadfile $(ARGS)

test-firefox: .venv/.dev
	$(INSTALL) --group firefox
	$(BIN)/pytest -q tests/lab/check_firefox.py

lint: .venv/.dev labextension/node_modules/.package-lock.json
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm --prefix labextension run --silent lint
	npm --prefix labextension run --silent test

dist: .venv/.all
	rm -rf dist
	$(BIN)/uv build --quiet

dist-check: dist browser
	$(BIN)/pytest -v tests/installs/check_installs.py

compat: .venv/.dev
	$(BIN)/pytest -v tests/installs/check_platforms.py $(ARGS)

$(BIN)/uv:
	test -d .venv || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet uv

# Installing builds the panel and copies it into the environment, also for an editable install.
.venv/.all: pyproject.toml $(PANEL_SOURCES) | $(BIN)/uv
	rm -rf $(BUNDLE)
	$(INSTALL) --reinstall-package tf-hybrid-nb --editable ".[all,examples]"
	touch $@

.venv/.dev: pyproject.toml | .venv/.all
	$(INSTALL) --requirements pyproject.toml --all-extras
	touch $@

labextension/node_modules/.package-lock.json: labextension/package-lock.json | .venv/.all
	npm --prefix labextension install
	touch $@
