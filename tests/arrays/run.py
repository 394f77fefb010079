"""Run pytest on the given files, or tell CTest to skip if a package is missing."""

import importlib.util
import sys

SKIPPED = 77

missing = [name for name in ("awkward", "pyarrow", "pytest") if not importlib.util.find_spec(name)]
if missing:
    print(f"Skipped. These tests need: pip install {' '.join(missing)}")
    sys.exit(SKIPPED)
sys.exit(importlib.import_module("pytest").main(["-q", "-p", "no:cacheprovider", *sys.argv[1:]]))
