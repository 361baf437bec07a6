"""Safetensors files with a JSON description and a checksum. Opening one runs no code from it."""

import hashlib
import json
import os
from collections.abc import Mapping
from typing import Any

import numpy as np
import safetensors.numpy
from safetensors import SafetensorError

from turncoat.errors import InputError
from turncoat.files.formats import check_format
from turncoat.files.reading import parse_json, read_bytes
from turncoat.files.writing import write_file

MAX_BYTES = 2**30
KEY = "turncoat"
CHECKSUM = "sha256"
"""A key of the description. The first release wrote none."""


def checksum(tensors: Mapping[str, np.ndarray], about: Mapping[str, Any]) -> str:
    """Changes with any name, shape or number, and with any word of the description."""
    digest = hashlib.sha256(json.dumps(about).encode())
    for name, tensor in sorted(tensors.items()):
        digest.update(f"{name!r} {tensor.dtype} {tensor.shape}".encode())
        digest.update(tensor.tobytes())
    return digest.hexdigest()


def write_tensors(
    path: str | os.PathLike[str], tensors: Mapping[str, np.ndarray], about: Mapping[str, Any]
) -> None:
    packed = {name: np.require(tensor, requirements="C") for name, tensor in tensors.items()}
    text = json.dumps({**about, CHECKSUM: checksum(packed, about)}, allow_nan=False)
    write_file(path, safetensors.numpy.save(packed, {KEY: text}))


def read_tensors(
    path: str | os.PathLike[str],
    kind: str,
    version: int,
    finite: bool = True,
    limit: int = MAX_BYTES,
) -> tuple[dict[str, np.ndarray], dict[str, Any]]:
    """The tensors and the description of a file whose format is `turncoat-KIND`.

    Leave `finite` off for a user's module, whose tensors may hold counts, flags or infinities.
    """
    data = read_bytes(path, limit)
    try:
        tensors = safetensors.numpy.load(data)
    except (SafetensorError, KeyError, TypeError, ValueError) as error:
        raise InputError(f"{path} is not a {kind} file, or is damaged: {error}") from None
    header = json.loads(data[8 : 8 + int.from_bytes(data[:8], "little")])
    text = (header.get("__metadata__") or {}).get(KEY, "{}")
    about = parse_json(text.encode(), f"{path}: the metadata")
    check_format(about, str(path), kind, version)
    if about.pop(CHECKSUM, None) is not None:
        written = json.loads(text)
        if written.pop(CHECKSUM, None) != checksum(tensors, written):
            raise InputError(f"{path} is damaged: its checksum does not match; copy it again")
    if finite:
        check_finite(tensors, path)
    return tensors, about


def read_description(path: str | os.PathLike[str]) -> dict[str, Any]:
    """The description alone, unchecked, of a file that we wrote."""
    with safetensors.safe_open(path, "numpy") as file:
        return json.loads(file.metadata()[KEY])


def check_finite(tensors: Mapping[str, np.ndarray], path: str | os.PathLike[str]) -> None:
    for name, tensor in tensors.items():
        if tensor.dtype.kind != "f" or not np.isfinite(tensor).all():
            raise InputError(f"{path}: {name!r} should hold finite floating-point numbers")
