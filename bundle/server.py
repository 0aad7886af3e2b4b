"""The entry point of the MCP bundle. It runs `macwright serve` with the options that the user chose."""

import os
import sys

from macwright.cli.main import main

# A host leaves the placeholder in place of an option that was never set.
if os.environ.get("MACWRIGHT_TOOLSETS", "").startswith("${"):
    del os.environ["MACWRIGHT_TOOLSETS"]
sys.argv[1:] = ["serve"]
# As a flag, so that an unticked box does not overrule `read_only` in config.toml.
if os.environ.get("BUNDLE_READ_ONLY") == "true":
    sys.argv.append("--read-only")
main()
