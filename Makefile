PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: demo test lint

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

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.has-product: setup.cfg | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

$(VENV)/.has-%: setup.cfg | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	touch $@
