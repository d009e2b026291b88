.PHONY: demo test lint test-tools benchmark mediapipe models

demo:
	@scripts/with-ros hand-gesture demo

test: lint
	scripts/confined pytest

lint: test-tools
	scripts/with-ros ruff check .
	scripts/with-ros ruff format --check .
	scripts/with-ros mypy
	scripts/with-ros lint-imports

test-tools:
	@scripts/with-ros python -m pip install --quiet -r scripts/requirements-test.txt

benchmark: mediapipe test-tools
	scripts/confined python benchmarks/speed.py $(DATA)

mediapipe:
	test -d .venv-mediapipe || scripts/with-ros python -m venv .venv-mediapipe
	.venv-mediapipe/bin/python -m pip install --quiet mediapipe==0.10.21

models:
	python3 -m venv .venv-training
	.venv-training/bin/pip install -r training/requirements.txt
	.venv-training/bin/python -m training
