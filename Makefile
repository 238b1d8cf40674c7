# Each target sets up what it needs in .venv. DATA names a corpus: make tour DATA=cnn_dailymail
PYTHON = python3
DATA =
BIN = .venv/bin
INSTALL = $(BIN)/python -m pip install --disable-pip-version-check --no-warn-conflicts -c constraints.txt
PYTEST = OMP_NUM_THREADS=1 $(BIN)/python -m pytest -n 2 --dist loadfile
# Many laptops stop at AVX2, and a newer processor would hide what fails on them.
AVX2 = ONEDNN_MAX_CPU_ISA=AVX2 ATEN_CPU_CAPABILITY=avx2
PRECISION_TESTS = tests/kernels/test_kernels.py tests/kernels/test_linear.py tests/models tests/embeddings/test_bilm.py

.PHONY: tour test test-avx2 quick lab bench lint

tour: .venv/.run
	$(BIN)/summlab report tour --out runs/tour $(if $(DATA),-p data "$$DATA")

test: .venv/.test
	$(PYTEST)
	$(MAKE) test-avx2

test-avx2: .venv/.test
	$(AVX2) OMP_NUM_THREADS=1 $(BIN)/python -m pytest $(PRECISION_TESTS) -k "test_kernels or test_linear or bfloat16 or precision"

quick: .venv/.test
	$(PYTEST) -m "not slow"

lab: .venv/.hf
	$(BIN)/summlab lab notebooks

bench: .venv/.test
	for name in train decode score pretrained support explain elmo; do \
		$(BIN)/python -m benchmarks $$name $(if $(DATA),--data "$$DATA") || exit 1; \
	done

lint: .venv/.test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("summlab needs Python 3.11 or later; name one, as in: make tour PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) -e .
	@touch $@

.venv/.hf: .venv/.run
	$(INSTALL) -e '.[hf,openai]'
	@touch $@

# allennlp is only a reference for the ELMo tests, and its own requirements would bring an old torch.
.venv/.test: .venv/.run
	$(INSTALL) -e '.[dev]'
	$(INSTALL) --no-deps allennlp==2.10.1
	@touch $@
