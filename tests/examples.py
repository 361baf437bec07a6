"""The examples, for the tests that run them."""

import runpy
from pathlib import Path

EXAMPLES = Path(__file__).parents[1] / "examples"


def run_example(name):
    # The path becomes the module's `__file__`, which torch's lazy imports need to be a string.
    return runpy.run_path(str(EXAMPLES / name))
