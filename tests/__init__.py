"""A package, so that no installed `tests` can stand in for it."""

import sys
from pathlib import Path

# The example game is a package of its own, which the tests use without installing it.
sys.path.append(str(Path(__file__).parents[1] / "examples/resistance"))
