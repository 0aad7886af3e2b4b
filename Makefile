PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready
# One more than the cores, since the tests on real apps spend much of their time waiting.
WORKERS := $(shell expr $$(getconf _NPROCESSORS_ONLN) + 1)
PYTEST := $(BIN)/pytest --numprocesses $(WORKERS) --dist loadfile --no-loadscope-reorder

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
BENCHMARKS := startup call_overhead messages catching_up export mail notes agenda web_history everything recipients \
	recipes $(if $(DESKTOP_PEER),desktop) $(if $(MINIWOB),miniwob miniwob-ocr) office tasks outcomes loop wechat \
	classic classic_agent load soak fuzz install
bench-messages: OPTIONS = $(if $(PEER),--peer "$(PEER)")
bench-mail: OPTIONS = $(if $(MAIL_PEER),--peer "$(MAIL_PEER)")
bench-notes: OPTIONS = $(if $(NOTES_PEER),--peer "$(NOTES_PEER)")
bench-recipes: OPTIONS = $(if $(SCRIPTS_PEER),--peer "$(SCRIPTS_PEER)")
bench-desktop: OPTIONS = --peer "$(DESKTOP_PEER)"
bench-miniwob: OPTIONS = "$(MINIWOB)"
bench-tasks: OPTIONS = $(if $(MODEL),--model "$(MODEL)")

# One at a time, and a missed target does not stop the rest.
bench: .venv/.ready-to-test
	sh scripts/setup-bench.sh
	$(MAKE) --jobs 1 --keep-going $(BENCHMARKS:%=bench-%)

bench-miniwob-ocr: $(READY)
	$(BIN)/python -m benchmarks.miniwob "$(MINIWOB)" --accessibility off

bench-install: $(READY)
	sh scripts/check-install.sh

bench-%: $(READY)
	$(BIN)/python -m benchmarks.$* $(OPTIONS)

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
