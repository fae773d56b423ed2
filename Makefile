# Each target sets up what it needs, in .venv. `make PYTHON=...` picks the interpreter.

# The first Python 3 that can make a .venv, and whose minor version passes the test $(1).
find_python = $(shell for python in python3 python3.14 python3.13 python3.12 python3.11 python; \
	do $$python -c 'import ensurepip, sys; minor = sys.version_info[1]; sys.exit(not $(1))' \
	2>/dev/null && echo $$python && break; done)
# Every dependency has wheels for 3.11 to 3.14. A later Python may have to compile some.
PYTHON ?= $(or $(call find_python,11 <= minor <= 14),$(call find_python,11 <= minor))
BIN = .venv/bin
HAS_NO_TOKEN = $(BIN)/python -c 'import os, pathlib, sys; from bot.runtime.config_loading import load_config; \
	sys.exit(load_config(os.environ, pathlib.Path.cwd()).has_token)' 2>/dev/null
INSTALL = $(BIN)/pip install --quiet --disable-pip-version-check --editable
INSTALL_FAILED = { echo "If a package failed to build, use Python 3.11 to 3.14:" \
	"delete .venv, then add PYTHON=python3.13 to the make command." >&2; exit 1; }

.PHONY: setup run demo test test-postgres lint bench screenshots languages always

# A .venv holds full paths. Make it anew once its folder is moved or copied, or its Python has gone.
ifeq ($(findstring from $(realpath .venv)/,$(shell $(BIN)/pip --version 2>/dev/null || true)),)
.PHONY: .venv/pyvenv.cfg
endif

run: .venv/.bot
	@if $(HAS_NO_TOKEN); then $(MAKE) --silent .venv/.demo; fi
	@exec $(BIN)/warbot run --or-demo

setup: .venv/.bot
	@exec $(BIN)/warbot setup

demo: .venv/.demo
	@exec $(BIN)/warbot demo

test: .venv/.dev
	$(BIN)/pytest --numprocesses=auto --maxprocesses=8

# Needs PostgreSQL's server to be installed. Each worker starts a throwaway cluster on loopback.
test-postgres: .venv/.dev
	TEST_DATABASE=postgresql $(BIN)/pytest --numprocesses=auto --maxprocesses=8 \
		tests/store tests/play tests/cogs tests/features tests/faults tests/releases \
		tests/cli/test_owner.py tests/cli/test_postgres.py tests/cli/test_shards_setting.py \
		tests/product/test_fleet.py tests/runtime/test_platforms.py

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# CASES may name a file of published deals: see docs/performance.md.
# Some need PostgreSQL's server.
bench: .venv/.bench
	$(BIN)/python -m benchmarks.presses
	$(BIN)/python -m benchmarks.pictures
	$(BIN)/python -m benchmarks.boards
	$(BIN)/python -m benchmarks.privacy
	$(BIN)/python -m benchmarks.kills
	$(BIN)/python -m benchmarks.takeovers
	$(BIN)/python -m benchmarks.outages
	$(BIN)/python -m benchmarks.restarts
	$(BIN)/python -m benchmarks.scale
	$(BIN)/python -m benchmarks.surges
	$(BIN)/python -m benchmarks.tournament
	$(BIN)/python -m benchmarks.distance
	$(BIN)/python -m benchmarks.odds
	$(BIN)/python -m benchmarks.sharp
	$(BIN)/python -m benchmarks.strategy
	$(BIN)/python -m benchmarks.daily
	$(BIN)/python -m benchmarks.engine $(CASES)

screenshots: .venv/.dev
	$(BIN)/python -m tests.screenshots

# Brings each catalogue up to date with the code. NEW=it starts another: see docs/languages.md.
languages: .venv/.dev
	$(BIN)/python -m tests.catalogues $(NEW)

.venv/.bot: .venv/pyproject.toml
	@echo "Installing the bot in .venv"
	@$(INSTALL) . || $(INSTALL_FAILED)
	@touch $@

.venv/.demo .venv/.dev .venv/.bench: .venv/.%: .venv/pyproject.toml
	@echo "Installing the $* extra in .venv"
	@$(INSTALL) '.[$*]' || $(INSTALL_FAILED)
	@touch $@ .venv/.bot

# An upgrade's files can be older than the last install, so compare contents and not dates.
.venv/pyproject.toml: .venv/pyvenv.cfg always
	@cmp -s pyproject.toml $@ || cp -f pyproject.toml $@

.venv/pyvenv.cfg:
	@test -n "$(PYTHON)" || { echo "Warbot needs Python 3.11 or later, with its venv module" \
		"(on Debian and Ubuntu, the package python3-venv)." >&2; exit 1; }
	$(PYTHON) -m venv --clear .venv
