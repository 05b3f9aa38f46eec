PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: demo test lint docs refresh-docs

demo: $(VENV)/.has-product
	$(BIN)/ontorank align humanoid-a humanoid-b

# One worker per core, so one thread each.
test: $(VENV)/.has-test
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/python -m pytest -n auto --dist loadfile --no-loadscope-reorder

# mypy cannot follow setup.cfg's package_dir, so it reads a copy laid out as installed.
lint: $(VENV)/.has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	rm -rf build/typed && mkdir -p build/typed
	cp -Rp plugin build/typed/ontorank && cp -Rp adapters ontologies build/typed/ontorank
	MYPYPATH=build/typed $(BIN)/mypy -p ontorank

# Every warning, such as a broken link or docstring, is an error.
docs: $(VENV)/.has-docs
	rm -rf build/site
	$(BIN)/python -m sphinx --quiet --fail-on-warning --conf-dir docs . build/site
	cp build/site/README.html build/site/index.html

# Writes what the manual's examples print today into its pages. Read the difference afterwards.
refresh-docs: $(VENV)/.has-test
	ONTORANK_REFRESH_DOCS=1 $(BIN)/python -m pytest --quiet tests/test_docs.py

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.has-product: setup.cfg | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

$(VENV)/.has-%: setup.cfg | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	touch $@
