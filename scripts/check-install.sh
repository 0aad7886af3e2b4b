#!/bin/sh
# Installs macwright outside the checkout, in each way that a user can, and runs it there.
set -eu
root=$(pwd)
uv=$root/.tools/bin/uv
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export MACWRIGHT_HOME="$scratch/home" UV_TOOL_DIR="$scratch/tools" UV_TOOL_BIN_DIR="$scratch/bin"
export UV_PYTHON="$root/.venv/bin/python"

.venv/bin/python bundle/build.py "$scratch/macwright.mcpb"
.venv/bin/python -m zipfile --extract "$scratch/macwright.mcpb" "$scratch/bundle"
cd "$scratch"

for source in "$scratch"/bundle/*.whl "git+file://$root"; do
    began=$(date +%s)
    "$uv" tool install --quiet --force --no-cache "$source" 2>/dev/null
    echo "Installed from $(basename "$source") in $(($(date +%s) - began)) s, with an empty cache"
    bin/macwright demo >/dev/null
    bin/macwright recipes validate
    bin/macwright classic init "$(mktemp -d "$scratch/share-XXXX")" >/dev/null
    rm -r home
done

hello='{"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "check", "version": "1"}}'
"$uv" sync --quiet --directory bundle
{ echo '{"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": '"$hello}"; sleep 15; } |
    "$uv" run --quiet --directory bundle server.py | grep -q '"name":"macwright"'
echo "The bundle starts"

for platform in aarch64-apple-darwin x86_64-apple-darwin; do
    for python in 3.11 3.14; do
        UV_PYTHON='' MACOSX_DEPLOYMENT_TARGET=13.0 "$uv" pip compile --quiet "$root/pyproject.toml" --all-extras \
            --constraints "$root/constraints.txt" --only-binary :all: \
            --python-platform $platform --python-version $python >/dev/null
        echo "Every dependency has a wheel for $platform, Python $python"
    done
done
