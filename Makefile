PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt

.PHONY: run test lint docs bench fuzz wheel

run: .venv/installed  ## Start the table, with a sample party in each built-in game
	$(BIN)/rollwright serve --samples $(ARGS)

test: .venv/installed-dev
	$(BIN)/pytest -n auto $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict src
	$(BIN)/lint-imports

docs: .venv/installed  ## Rewrite the parts of the manual that come from the source
	$(BIN)/python docs/generate.py

bench: .venv/installed  ## Time Rollwright beside its peers. PEERS names a Python 3.12 or later
	$(BIN)/python -m bench $(if $(PEERS),--python $(PEERS)) $(ARGS)

fuzz: .venv/installed-dev  ## The fuzz tests, for longer and from a new seed
	FUZZ_ROUNDS=20000 FUZZ_SEED=$$$$ $(BIN)/pytest -n auto tests/fuzz

wheel: .venv/installed-dev  ## Build the wheel, and use it from a clean environment
	$(BIN)/pytest tests/installed.py

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(INSTALL) -e .
	touch $@

.venv/installed-dev: .venv/installed
	$(INSTALL) -e '.[dev]'
	touch $@
