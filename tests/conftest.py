import os

import pytest
from hypothesis import settings

from tests.endpoint import serving

# Tests already run one process a core.
for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
    os.environ.setdefault(variable, "1")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
def endpoint(monkeypatch):
    with serving(monkeypatch) as server:
        yield server


def pytest_collection_modifyitems(items):
    """The soak compiles its own copy of the rules, so it goes while the others wait for theirs."""
    items.sort(key=lambda item: item.path.name != "test_soak.py")
