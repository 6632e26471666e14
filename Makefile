# Each target installs what it needs. Only Python 3.11 or later and make must be there.
PYTHON ?= python3
UV := .uv/bin/uv
EXTRAS ?=
SYNC = $(UV) sync --frozen --inexact --python $(PYTHON) $(addprefix --extra ,$(EXTRAS))

.PHONY: install demo airflow test lint

install: $(UV)
	$(SYNC) --no-dev

demo: install
	.venv/bin/infoflow demo

airflow: EXTRAS += airflow
airflow: install
	.venv/bin/infoflow airflow

test: $(UV)
	$(SYNC)
	.venv/bin/pytest -n 2 $(PYTEST_ARGS)

lint: $(UV)
	$(SYNC)
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy
	.venv/bin/sqlfluff lint sql

$(UV):
	$(PYTHON) -m venv .uv
	.uv/bin/pip install --quiet --disable-pip-version-check uv
