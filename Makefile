# Each target makes its own environment in .venv, from any Python 3.11 or newer.
PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint

demo: .venv/.product
	$(BIN)/termweight weights examples/pets.txt --stop-words
	$(BIN)/termweight keywords examples/notes --top 3
	$(BIN)/termweight search examples/notes "night train"

# The kernels run with bounds checks on. That gives them a cache of their own.
test: .venv/.tools
	NUMBA_BOUNDSCHECK=1 $(BIN)/pytest -q -n auto

lint: .venv/.tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

.venv/.product: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install -q -e .
	touch $@

.venv/.tools: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install -q -e ".[test,lint]"
	touch $@ .venv/.product

$(BIN)/pip:
	$(PYTHON) -m venv .venv
