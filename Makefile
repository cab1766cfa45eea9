PARAMS ?= demo

# The Python that .python-version names, if it runs here. Any later one will do.
PREFERRED := python$(strip $(shell cat .python-version))
ifeq ($(OS),Windows_NT)
BIN := $(CURDIR)/.venv/Scripts
DEFAULT := python
else
BIN := $(CURDIR)/.venv/bin
DEFAULT := python3
endif
PYTHON ?= $(shell $(PREFERRED) -c "" >/dev/null 2>&1 && echo $(PREFERRED) || echo $(DEFAULT))

RUN := "$(BIN)/python" -m
READY := .venv/.ready
PYTEST := $(RUN) pytest --numprocesses=auto --maxprocesses=4 --dist=loadfile

.PHONY: reports test test-slow lab bench lint wheel notebooks studies

reports: $(READY)
	$(RUN) wagegap run "$(PARAMS)"

test: $(READY)
	$(PYTEST) -m "not slow"

# nbval reruns a copy of the notebooks on the demo, and compares the cells that are the same on any machine.
test-slow: $(READY)
	$(PYTEST) -m slow
	copy=$$(mktemp -d) && trap 'rm -rf "$$copy"' EXIT && $(RUN) wagegap init "$$copy" >/dev/null && \
		cd "$$copy" && TQDM_DISABLE=1 $(RUN) pytest --nbval-lax --nbval-current-env $(PAPER)

lab: $(READY)
	PATH="$(BIN):$$PATH" jupyter lab

bench: $(READY)
	"$(BIN)/python" tests/bench/speed.py

lint: $(READY)
	$(RUN) ruff check .
	$(RUN) ruff format --check .
	$(RUN) mypy

wheel: $(READY)
	$(RUN) build --wheel

# Stores the demo's outputs in the notebooks, without progress bars or timings.
notebooks: $(READY)
	PATH="$(BIN):$$PATH" TQDM_DISABLE=1 jupyter nbconvert --execute --inplace \
		--ExecutePreprocessor.record_timing=False $(PAPER)

# The notebooks of the paper's study, in their order. The others compare several logs.
PAPER = $(sort $(wildcard notebooks/0[1-8]*.ipynb)) notebooks/09_replication.ipynb

# The other committed reports. The biographies and the job moves are not distributed.
BIOS := Professional biographies from Bias in Bios (De-Arteaga et al., 2019), matched to NHS Jobs \
	postings of November 2020. The industries are professions; those of the vacancies are model-labelled.
MOVES := Job changes in the public payroll of Iowa State University, 2007 to 2019, from the CyChecks \
	package. The recommender is a stand-in that learnt from other people's moves.
studies: $(READY)
	$(RUN) wagegap run demo-log
	$(RUN) wagegap run careers
	$(RUN) wagegap run careers-log
	$(RUN) wagegap run ../shared/params/bios-nhs.yaml --set "description=$(BIOS)"
	$(RUN) wagegap run ../shared/params/moves.yaml --set "description=$(MOVES)"

# An environment left by an older Python is made anew.
$(READY): pyproject.toml
	@$(PYTHON) -c "import sys; sys.exit(sys.version_info < (3, 14) and 'wagegap needs Python 3.14 or later. Name one with: make PYTHON=PATH')"
	"$(BIN)/python" -c "import sys; sys.exit(sys.version_info < (3, 14))" 2>/dev/null || $(PYTHON) -m venv --clear .venv
	$(RUN) pip install --quiet --editable ".[paper,dev,cluster,transformers]"
	$(RUN) wagegap install-gensim
	touch $@
