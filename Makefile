.PHONY: demo test pytest lint test-tools color-networks benchmark mediapipe models

demo:
	-@scripts/with-ros hand-gesture models fetch
	@scripts/with-ros hand-gesture demo

# mypy's first run takes minutes, and the first tests leave a core free for it.
test:
	@$(MAKE) --no-print-directory --jobs=2 lint pytest

pytest: test-tools color-networks
	scripts/confined pytest

lint: test-tools
	scripts/with-ros ruff check .
	scripts/with-ros ruff format --check .
	scripts/with-ros mypy
	scripts/with-ros lint-imports

test-tools:
	@scripts/with-ros python -m pip install --quiet -r scripts/requirements-test.txt

color-networks:
	@scripts/with-ros hand-gesture models fetch

# The last MediaPipe with its fastest model has no build for a newer Python, and its node loads our
# messages.
benchmark mediapipe: export WHEELS_PYTHON = 3.12

benchmark: mediapipe test-tools color-networks
	scripts/confined python benchmarks/speed.py $(DATA)

mediapipe:
	test -d .venv-mediapipe || scripts/with-ros python -m venv .venv-mediapipe
	.venv-mediapipe/bin/python -m pip install --quiet mediapipe==0.10.21

models: color-networks
	python$(file < .python-version) -m venv .venv-training
	.venv-training/bin/pip install -r training/requirements.txt
	.venv-training/bin/python -m training
	.venv-training/bin/python -m training.color
