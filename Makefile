PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready

.PHONY: demo test bench format snapshots constraints

demo: $(READY)
	$(BIN)/macwright demo

test: $(READY) .venv/.ready-to-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest --numprocesses auto --dist loadfile

# PEER starts apple-messages-mcp, and SCRIPTS_PEER macos-automator-mcp; see docs/benchmarks.md.
bench: $(READY)
	$(BIN)/python -m benchmarks.startup
	$(BIN)/python -m benchmarks.messages $(if $(PEER),--peer "$(PEER)")
	$(BIN)/python -m benchmarks.recipes $(if $(SCRIPTS_PEER),--peer "$(SCRIPTS_PEER)")
	$(BIN)/python -m benchmarks.fuzz

format: $(READY)
	$(BIN)/ruff format .
	$(BIN)/ruff check --fix .

snapshots: $(READY)
	UPDATE_SNAPSHOTS=1 $(BIN)/pytest -q -k "match and snapshot"

constraints: $(READY)
	.tools/bin/uv pip compile pyproject.toml --extra ocr --group dev --universal --python-version 3.11 --upgrade \
		--no-header --no-annotate --quiet --output-file constraints.txt

.venv/.ready-to-test: $(READY) scripts/setup-tests.sh
	sh scripts/setup-tests.sh
	touch $@

$(READY): pyproject.toml constraints.txt
	PYTHON="$(PYTHON)" sh scripts/setup.sh
	touch $@
