#!/bin/sh
# Builds .venv on a machine that has only git, make and some Python 3.
# uv does the installing, because it also fetches a Python where the system's is too old, as on macOS,
# or too new for every dependency to have wheels.
set -eu
python=${PYTHON:-python3}

if [ ! -x .tools/bin/uv ]; then
    if ! "$python" -c 'import ensurepip' 2>/dev/null; then
        if ! command -v apt-get >/dev/null; then
            echo "$python cannot make virtual environments. Install its venv package and run make again." >&2
            exit 1
        fi
        echo "Installing python3-venv, which Debian leaves out of Python."
        sudo=$([ "$(id -u)" = 0 ] || echo sudo)
        $sudo apt-get update -qq
        $sudo apt-get install -y -qq python3-venv
    fi
    "$python" -m venv --clear .tools
    .tools/bin/python -m pip install --quiet --disable-pip-version-check uv
fi

if [ ! -x .venv/bin/python ]; then
    wanted=$("$python" -c 'import sys; print(sys.executable if (3, 11) <= sys.version_info < (3, 15) else ">=3.11,<3.15")')
    .tools/bin/uv venv --quiet --clear --python "$wanted" .venv
fi
.tools/bin/uv pip install --quiet --compile-bytecode --python .venv/bin/python \
    --constraints constraints.txt --editable ".[agent,ocr]" --group dev
