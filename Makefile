PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready
PYTEST := $(BIN)/pytest --numprocesses auto --dist loadfile --no-loadscope-reorder

# The tests start hundreds of processes, and each would otherwise compile the package again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-quick test-fake-mac test-mac lint bench bundle format snapshots constraints

demo: $(READY)
	$(BIN)/macwright demo

test: lint .venv/.ready-to-test
	$(PYTEST) --durations 15

test-quick: lint .venv/.ready-to-test
	$(PYTEST) --quiet -m "not real_app and not explores_recipes"

# It fails if the tests execute too little of the code that calls Apple's frameworks; see pyproject.toml.
test-fake-mac: .venv/.ready-to-test
	$(BIN)/coverage run -m pytest --quiet -m fake_mac
	$(BIN)/coverage report

# It takes over the keyboard and the mouse, so one test runs at a time. On other systems all are skipped.
test-mac: $(READY)
	rm -rf dist/test-mac
	TEST_ON_THIS_MAC=1 $(BIN)/pytest --verbose -m real_mac tests/conformance

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The variables name other projects to measure against; see docs/benchmarks.md.
bench: $(READY) .venv/.ready-to-test
	sh scripts/setup-bench.sh
	$(BIN)/python -m benchmarks.startup
	$(BIN)/python -m benchmarks.messages $(if $(PEER),--peer "$(PEER)")
	$(BIN)/python -m benchmarks.catching_up
	$(BIN)/python -m benchmarks.export
	$(BIN)/python -m benchmarks.agenda
	$(BIN)/python -m benchmarks.web_history
	$(BIN)/python -m benchmarks.mail $(if $(MAIL_PEER),--peer "$(MAIL_PEER)")
	$(BIN)/python -m benchmarks.recipients
	$(BIN)/python -m benchmarks.recipes $(if $(SCRIPTS_PEER),--peer "$(SCRIPTS_PEER)")
	$(if $(DESKTOP_PEER),$(BIN)/python -m benchmarks.desktop --peer "$(DESKTOP_PEER)")
	$(if $(MINIWOB),$(BIN)/python -m benchmarks.miniwob "$(MINIWOB)")
	$(if $(MINIWOB),$(BIN)/python -m benchmarks.miniwob "$(MINIWOB)" --accessibility off)
	$(BIN)/python -m benchmarks.office
	$(BIN)/python -m benchmarks.tasks $(if $(MODEL),--model "$(MODEL)")
	$(BIN)/python -m benchmarks.outcomes
	$(BIN)/python -m benchmarks.loop
	$(BIN)/python -m benchmarks.wechat
	$(BIN)/python -m benchmarks.classic
	$(BIN)/python -m benchmarks.classic_agent
	$(BIN)/python -m benchmarks.load
	$(BIN)/python -m benchmarks.soak
	$(BIN)/python -m benchmarks.fuzz
	sh scripts/check-install.sh
# Last, and each whatever becomes of the others, since each misses a target.
	$(BIN)/python -m benchmarks.notes $(if $(NOTES_PEER),--peer "$(NOTES_PEER)"); status=$$?; \
		$(BIN)/python -m benchmarks.call_overhead || status=1; \
		$(BIN)/python -m benchmarks.everything && exit $$status

bundle: $(READY)
	$(BIN)/python bundle/build.py dist/macwright.mcpb

format: $(READY)
	$(BIN)/ruff format .
	$(BIN)/ruff check --fix .

snapshots: $(READY)
	UPDATE_SNAPSHOTS=1 $(BIN)/pytest -q -k "match and snapshot"

constraints: $(READY)
	.tools/bin/uv pip compile pyproject.toml --all-extras --group dev --universal --python-version 3.11 --upgrade \
		--no-header --no-annotate --quiet --output-file constraints.txt

# The tests read the metadata in PyObjC's wheels.
.venv/.ready-to-test: $(READY) .installed-for-tests
	rm -rf .tools/pyobjc
	grep '^pyobjc-framework' constraints.txt | cut -d' ' -f1 | xargs .tools/bin/python -m pip download --quiet \
		--disable-pip-version-check --no-deps --python-version 3.12 --platform macosx_11_0_universal2 \
		--only-binary=:all: --dest .tools/pyobjc
	touch $@

.installed-for-tests: scripts/setup-tests.sh tests/server/third_party/package.json
	sh scripts/setup-tests.sh
	touch $@

$(READY): pyproject.toml constraints.txt
	PYTHON="$(PYTHON)" sh scripts/setup.sh
	touch $@
