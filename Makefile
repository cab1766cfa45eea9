PARAMS ?= demo
PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready

.PHONY: reports test lab bench lint wheel notebooks

reports: $(READY)
	$(BIN)/wagegap run "$(PARAMS)"

# nbval reruns the notebooks on the demo, and compares the cells that are the same on any machine.
test: $(READY)
	$(BIN)/pytest
	$(BIN)/pytest --nbval-lax --nbval-current-env notebooks

lab: $(READY)
	PATH="$(CURDIR)/$(BIN):$$PATH" jupyter lab

bench: $(READY)
	$(BIN)/python tests/bench/speed.py

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

wheel: $(READY)
	$(BIN)/python -m build --wheel

# Stores the demo's outputs in the notebooks, without progress bars or timings.
notebooks: $(READY)
	PATH="$(CURDIR)/$(BIN):$$PATH" TQDM_DISABLE=1 jupyter nbconvert --execute --inplace \
		--ExecutePreprocessor.record_timing=False notebooks/*.ipynb

# One exact torch, so that a machine's own build of it (CPU or GPU) is the one that pip takes.
$(READY): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet torch==2.13.0 --editable ".[dev,cluster,transformers]"
	touch $@
