PYTHON ?= python3
BIN := .venv/bin
PINS := autograder/templates/requirements.txt

.PHONY: demo test lint benchmark

demo: .venv/installed
	$(BIN)/gdlab build
	$(BIN)/python scripts/sample_class.py demo
	cd demo && ../$(BIN)/gdlab grade submissions --out grades --canvas gradebook.csv --adjust marks.csv --allow-unconfined
	@$(BIN)/python -c "import pandas; print(pandas.read_csv('demo/grades/students.csv').iloc[:, [0, 1, 4, 7, 5]].to_string(index=False, na_rep=''))"

test: .venv/installed-dev
	OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -q -n 4 --dist worksteal $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/gdlab sync --check

benchmark: .venv/installed
	$(BIN)/python scripts/benchmark.py

.venv/installed: pyproject.toml $(PINS)
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -c $(PINS) -e .
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/pip install -q -c $(PINS) -e '.[dev]'
	touch $@
