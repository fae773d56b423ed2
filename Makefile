# Each target sets up what it needs, in .venv. `make PYTHON=...` picks the interpreter.

NEW_ENOUGH = -c 'import sys; sys.exit(sys.version_info < (3, 11))'
PYTHON ?= $(shell for python in python3 python3.14 python3.13 python3.12 python3.11 python; \
	do $$python $(NEW_ENOUGH) 2>/dev/null && echo $$python && break; done)
BIN = .venv/bin

.PHONY: run demo test lint bench screenshots

run: .venv/.demo
	@exec $(BIN)/warbot run --or-demo

demo: .venv/.demo
	@exec $(BIN)/warbot demo

test: .venv/.dev
	$(BIN)/pytest --numprocesses=auto --maxprocesses=8

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# CASES may name a file of published deals: see docs/performance.md.
bench: .venv/.bench
	$(BIN)/python -m benchmarks.presses
	$(BIN)/python -m benchmarks.pictures
	$(BIN)/python -m benchmarks.boards
	$(BIN)/python -m benchmarks.kills
	$(BIN)/python -m benchmarks.engine $(CASES)

screenshots: .venv/.dev
	$(BIN)/python -m tests.screenshots

.venv/.demo .venv/.dev .venv/.bench: .venv/.%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[$*]'
	@touch $@

$(BIN)/pip:
	@test -n "$(PYTHON)" || { echo "Warbot needs Python 3.11 or later." >&2; exit 1; }
	$(PYTHON) -m venv .venv
