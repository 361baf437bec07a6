"""A user's network class, in a form that a policy file can hold. Only `load` runs any of it."""

import base64
import io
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
            A policy file holds only what follows `folder`.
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
            code = cls._of_class(network)
            _loaded[code] = network
            return code
        file, colon, name = (
            os.fspath(network) if isinstance(network, str | os.PathLike) else ""
        ).rpartition(":")
        if not (colon and file.lower().endswith(".py")):
            forms = "mlp, gru, file.py:Class or a subclass of ActorCritic or BaseFeaturesExtractor"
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

        class Pickler(cloudpickle.Pickler):
            def persistent_id(self, value: Any) -> str | None:
                """Code carries the path of its file, which is not for sharing."""
                is_path = type(value) is str and os.path.isabs(value) and value.endswith(".py")
                return os.path.basename(value) if is_path else None

        pickled, by_value = io.BytesIO(), module is not None and not installed
        if by_value:
            cloudpickle.register_pickle_by_value(module)
        try:
            Pickler(pickled).dump(network)
        except Exception as error:
            how = "put it in a file, and give file.py:Class"
            raise InputError(f"cannot store {network.__name__}: {error}; {how}") from error
        finally:
            if by_value:
                cloudpickle.unregister_pickle_by_value(module)
        text = base64.b64encode(pickled.getvalue()).decode()
        return cls(name=network.__name__, path=str(root), pickled=text)

    @property
    def folder(self) -> Path:
        """Where it finds the modules beside it."""
        return Path(self.path) if self.source is None else Path(self.path).parent

    def moved(self, folder: Path) -> Self:
        name = "" if self.source is None else Path(self.path).name
        return self.model_copy(update={"path": str(folder / name)})

    def load(self) -> type:
        """Run the code, and give the class."""
        if self not in _loaded:
            found = self._unpickled() if self.source is None else self._from_source(self.source)
            if not isinstance(found, type):
                raise InputError(f"{self.name} is not a class")
            _loaded[self] = found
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
            return _Unpickler(io.BytesIO(base64.b64decode(self.pickled or ""))).load()
        except Exception as error:
            raise InputError(f"cannot load {self.name}: {describe_failure(error)}") from error


class _Unpickler(pickle.Unpickler):
    def persistent_load(self, name: Any) -> Any:
        return name
