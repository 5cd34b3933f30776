# The front door. docs/building.md describes the targets and their variables.
CONFIG ?= d1
BUILD ?= build
OUT ?= $(BUILD)
PREFIX ?= /usr/local
JOBS ?= $(shell nproc)
export CONFIG PARAMS BUILD OUT PREFIX JOBS TEST LIST SEED WAVES LIBERTY NO_INSTALL

PACKAGES := .flow/install-packages
NINJA := ninja -C "$$BUILD" -j "$$JOBS"

.PHONY: all configure sim test lint format elaborate flow-test bench synth block-ram install clean
.NOTPARALLEL: # The targets share one build folder, and each uses every core by itself.

all: configure
	@$(NINJA)

configure:
	@python3 -m verif.flow.configure

sim: packages-sim configure
	@$(NINJA) all d1_tests
	@python3 -m verif.flow.regression

test: packages-sim packages-lint packages-python sim lint elaborate flow-test

lint: packages-lint packages-python configure
	@$(NINJA) -k 0 d1_lint_models
	@$(NINJA) all d1_model_sources
	@python3 -m verif.flow.lint

format: packages-lint packages-python
	@python3 -m verif.flow.lint --format

elaborate: packages-python
	@python3 -m fpga.elaborate

flow-test: packages-python configure
	@python3 -m verif.flow.self_test

bench: configure
	@$(NINJA) d1bench
	@python3 -m verif.flow.bench

synth: packages-python
	@python3 -m fpga.area

block-ram: packages-python
	@python3 -m fpga.block_ram

install: all
	@cmake --install "$$BUILD" --prefix "$$PREFIX"

clean:
	rm -rf build

configure: packages-build

packages-%:
	@$(PACKAGES) $*
