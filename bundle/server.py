"""What the bundle starts."""

import os
import sys

from macwright.cli.main import main

# A host leaves the placeholder in place of an option that was never set.
if os.environ.get("MACWRIGHT_TOOLSETS", "").startswith("${"):
    del os.environ["MACWRIGHT_TOOLSETS"]
# As a flag, so that an unticked box does not overrule `read_only` in config.toml.
sys.argv[1:] = ["serve", *["--read-only"] * (os.environ.get("BUNDLE_READ_ONLY") == "true")]
main()
