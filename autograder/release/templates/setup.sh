#!/usr/bin/env bash
# Gradescope runs this once, as root, when it builds the image.
set -euo pipefail
source=$(dirname "$(readlink -f "$0")")
root=$(dirname "$source")

if ! python3 -c 'import ensurepip, ctypes; ctypes.CDLL("libseccomp.so.2")' 2>/dev/null; then
  apt-get update
  apt-get install -y python3-venv libseccomp2
fi

# The image's Python may be older than 3.11; uv then fetches a newer one.
python3 -m venv "$root/uv"
"$root/uv/bin/pip" install uv
UV_PYTHON_INSTALL_DIR="$root/python" "$root/uv/bin/uv" venv --python '>=3.11,<3.14' "$root/venv"
"$root/uv/bin/uv" pip install --python "$root/venv" --compile-bytecode -r "$source/requirements.txt"
