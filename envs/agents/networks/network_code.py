"""A user's network class, in a form that a policy file can hold. Only `load` runs any of it."""

import base64
import os
import pickle
import sys
import sysconfig
from pathlib import Path
from typing import Any, Self

from turncoat.agents.user_code import describe_failure, load_module
from turncoat.errors import InputError, suggestion
from turncoat.files.reading import read_bytes
from turncoat.files.schema import Schema

_loaded: dict["NetworkCode", type] = {}


class NetworkCode(Schema):
    """Either `source` or `pickled` holds the class.

    Attributes:
        name: The class's.
        path: The file that it came from, or for a pickle the folder that its imports start at.
        source: That file's bytes, a character each.
        pickled: In base 64. A script or a notebook cannot be run again, so its class is pickled.
    """

    name: str
    path: str
    source: str | None = None
    pickled: str | None = None

    @classmethod
    def of(cls, network: Any) -> Self:
        """From `file.py:Class`, or from the class itself."""
        if isinstance(network, cls):
            return network
        if isinstance(network, type):
            code = cls._of_class(_extractor_class(network))
            _loaded[code] = network
            return code
        file, colon, name = (
            os.fspath(network) if isinstance(network, str | os.PathLike) else ""
        ).rpartition(":")
        if not (colon and file.lower().endswith(".py")):
            forms = "mlp, gru, file.py:Class or a subclass of BaseFeaturesExtractor"
            raise InputError(f"a network is {forms}, not {network!r:.80}")
        path = Path(file.strip()).expanduser()
        source = read_bytes(path).decode("latin-1")
        return cls(name=name.strip(), path=str(path.absolute()), source=source)

    @classmethod
    def _of_class(cls, network: type) -> Self:
        import cloudpickle

        module = sys.modules.get(network.__module__)
        file = Path(getattr(module, "__file__", None) or "notebook").absolute()
        depth = network.__module__.count(".") + (file.name == "__init__.py")
        root = file.parents[min(depth, len(file.parents) - 1)]
        installed = any(file.is_relative_to(sysconfig.get_path(k)) for k in ("purelib", "platlib"))
        by_value = module is not None and not installed
        if by_value:
            cloudpickle.register_pickle_by_value(module)
        try:
            pickled = base64.b64encode(cloudpickle.dumps(network)).decode()
        except Exception as error:
            how = "put it in a file, and give file.py:Class"
            raise InputError(f"cannot store {network.__name__}: {error}; {how}") from error
        finally:
            if by_value:
                cloudpickle.unregister_pickle_by_value(module)
        return cls(name=network.__name__, path=str(root), pickled=pickled)

    def load(self) -> type:
        """Run the code, and give the class."""
        if self not in _loaded:
            found = self._unpickled() if self.source is None else self._from_source(self.source)
            _loaded[self] = _extractor_class(found)
        return _loaded[self]

    def _from_source(self, source: str) -> Any:
        members = vars(load_module(Path(self.path), source.encode("latin-1", "replace")))
        if self.name not in members:
            classes = [name for name, value in members.items() if isinstance(value, type)]
            hint = suggestion(self.name, classes) if classes else "add one"
            raise InputError(f"{self.path} has no class {self.name!r}; {hint}")
        return members[self.name]

    def _unpickled(self) -> Any:
        if self.path not in sys.path:
            sys.path.append(self.path)
        try:
            return pickle.loads(base64.b64decode(self.pickled or ""))
        except Exception as error:
            raise InputError(f"cannot load {self.name}: {describe_failure(error)}") from error


def _extractor_class(found: Any) -> type:
    from stable_baselines3.common.torch_layers import BaseFeaturesExtractor

    if not (isinstance(found, type) and issubclass(found, BaseFeaturesExtractor)):
        base = "stable_baselines3.common.torch_layers.BaseFeaturesExtractor"
        raise InputError(
            f"{getattr(found, '__name__', found)!s:.80} should be a subclass of {base}"
        )
    return found
