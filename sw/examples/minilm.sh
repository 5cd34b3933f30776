#!/bin/sh
# Runs minilm.py, with these arguments, in a Python environment of its own under build/.
set -eu
examples=$(dirname "$0")
venv=$examples/../../build/minilm-venv
if [ ! -e "$venv/ready" ]; then
  python3 -m venv "$venv"
  "$venv/bin/python" -m pip install --quiet numpy huggingface_hub safetensors
  touch "$venv/ready"
fi
exec "$venv/bin/python" "$examples/minilm.py" "$@"
