PYTHON ?= python3
BIN := .venv/bin
PROTO_OUT ?= proto

.PHONY: serve test lint proto stubs install

serve: .venv/runs
	@exec $(BIN)/facedown serve $(ARGS)

# Tests start hundreds of processes, each of which would compile the source if it could not save bytecode.
test: install
	@$(BIN)/python -m compileall -q engine services proto
	$(BIN)/pytest -n auto $(or $(ARGS),-m "not slow")

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/buf lint
	$(BIN)/buf format --diff --exit-code

proto: stubs
	$(BIN)/python -m tests.examples.api_reference
	$(BIN)/python -m tests.web.message_tables

stubs: install
	PATH="$(CURDIR)/$(BIN):$$PATH" python -m grpc_tools.protoc -Iproto \
		--python_out=$(PROTO_OUT) --mypy_out=quiet:$(PROTO_OUT) \
		--grpc_python_out=$(PROTO_OUT) --mypy_grpc_out=quiet:$(PROTO_OUT) proto/facedown/v1/*.proto

install: .venv/develops

.venv/runs: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check -c constraints.txt -e .
	@touch $@

.venv/develops: .venv/runs
	$(BIN)/pip install --quiet --disable-pip-version-check -c constraints.txt -e '.[dev]'
	@touch $@
