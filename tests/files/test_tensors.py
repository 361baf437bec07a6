import numpy as np
import pytest

from turncoat.errors import InputError
from turncoat.files.tensors import read_tensors, write_tensors

ABOUT = {"format": "turncoat-test", "version": 1, "sample": False, "Notes": {"rate": 1e-5}}
TENSORS = {"b": np.arange(6, dtype="f2").reshape(2, 3).T, "a": np.array(3, "f4")}


@pytest.fixture
def file(tmp_path):
    write_tensors(tmp_path / "file", TENSORS, ABOUT)
    return tmp_path / "file"


def test_a_file_gives_back_what_was_written(file):
    tensors, about = read_tensors(file, "test", 1)
    assert about == {key.lower(): value for key, value in ABOUT.items()}
    assert {k: v.tolist() for k, v in tensors.items()} == {
        k: v.tolist() for k, v in TENSORS.items()
    }


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[:-12] + bytes(12),
        lambda data: data.replace(b"false", b"true "),
        lambda data: data.replace(b"[3,2]", b"[2,3]"),
        lambda data: data.replace(b'"b"', b'"c"'),
    ],
    ids=["numbers", "description", "shape", "name"],
)
def test_a_damaged_file_is_refused(file, damage):
    file.write_bytes(damage(file.read_bytes()))
    with pytest.raises(InputError, match="checksum does not match"):
        read_tensors(file, "test", 1)
