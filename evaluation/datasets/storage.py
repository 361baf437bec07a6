"""The files of a dataset: Minari's HDF5 layout, with our own metadata under the key `turncoat`."""

import contextlib
import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import gymnasium
import h5py
import minari
from gymnasium.envs.registration import EnvSpec
from minari.dataset.minari_dataset import parse_dataset_id
from minari.dataset.minari_storage import MinariStorage

from turncoat.adapters.spaces import observation_box
from turncoat.core.game import Game
from turncoat.errors import InputError
from turncoat.evaluation.datasets.episodes import Episode
from turncoat.files.formats import check_format
from turncoat.files.reading import read_json

VERSION = 1
DATA = "data"

_KEY, _METADATA, _EPISODES = "turncoat", "metadata.json", "main_data.hdf5"
_LEAST_COMPRESSED = 4096
"""Bytes. Below this, the index of a compressed array costs more than it saves."""
_HEADROOM = 2**20
"""Bytes. More than HDF5 needs for an episode, beyond its arrays."""


class DatasetWriter:
    """Appends episodes to a new dataset, which Minari refuses to open until `finish`.

    Minari's own writer cannot compress, and observations are mostly zeros. Its reader takes both.
    """

    def __init__(self, path: Path, game: Game, environment: EnvSpec | None) -> None:
        self._storage = MinariStorage.new(path, *_spaces(game), environment)
        self._file, self._game = path / _EPISODES, game
        self.episodes = self.steps = 0

    def add(self, episodes: Iterable[Episode]) -> None:
        with self._opened() as file:
            for episode in episodes:
                size = sum(array.nbytes for array in episode.arrays.values())
                self._reserve(file.id.get_filesize() + size + _HEADROOM)
                group = file.create_group(f"episode_{self.episodes}")
                group.attrs.update({"id": self.episodes} | episode.metadata)
                for name, array in episode.arrays.items():
                    packing = {"compression": "gzip", "compression_opts": 1, "chunks": array.shape}
                    large = array.nbytes >= _LEAST_COMPRESSED
                    group.create_dataset(name, data=array, **packing if large else {})
                self.episodes += 1
                self.steps += episode.metadata["total_steps"]

    def finish(self, name: str, agent: str, recording: dict[str, Any]) -> None:
        """`name` is the dataset's id, and `recording` says how it was played."""
        self._opened().close()  # Which gives back the room that was reserved and not used.
        game = self._game
        about = {
            "format": "turncoat-dataset",
            "version": VERSION,
            "game": game.name,
            "options": game.options,
            "content": game.changes,
            "content_hash": game.content_hash,
            "layout": game.layout_hash,
        }
        self._storage.update_metadata(
            {
                "dataset_id": name,
                "minari_version": minari.__version__,
                "total_episodes": self.episodes,
                "total_steps": self.steps,
                "dataset_size": float(self._storage.get_size()),
                "algorithm_name": agent,
                "description": f"Games of {game.name}, with an episode for each seat.",
                "requirements": ["turncoat"],
                _KEY: about | recording,
            }
        )

    def _opened(self) -> h5py.File:
        # The folder has a lock of its own, and HDF5's would keep out `_reserve` on Windows.
        return h5py.File(self._file, "a", locking=False)

    def _reserve(self, size: int) -> None:
        """Meet a full disk here, as an `OSError`. A write that fails inside HDF5 can crash it."""
        with self._file.open("ab") as file:
            file.write(bytes(max(size - file.tell(), 0)))


def read_dataset(path: str | os.PathLike[str], game: Game | None = None) -> minari.MinariDataset:
    """Open a folder that `record` wrote, or that Minari combined from such.

    Given a game, refuse a dataset that does not fit it. How one was recorded is in
    `dataset.storage.metadata["turncoat"]`.
    """
    data = Path(path).absolute() / DATA
    metadata = _metadata(data)
    for folder, about in _recordings(metadata, Path(path)).items():
        _check_fit(about, folder, game)
    # Without its spaces, Minari would run whatever entry point the file names to find them.
    if not {"observation_space", "action_space"} <= metadata.keys():
        raise InputError(f"{path} is damaged: its metadata has no spaces")
    try:
        with h5py.File(data / _EPISODES) as file:
            if len(file) != metadata["total_episodes"]:
                raise ValueError(f"it has {len(file)} of {metadata['total_episodes']} episodes")
        dataset = minari.MinariDataset(data)
    except (OSError, ValueError, KeyError, TypeError, AssertionError) as error:
        raise InputError(f"cannot open the dataset in {path}: {error!r:.300}") from None
    if game is not None and (dataset.observation_space, dataset.action_space) != _spaces(game):
        raise InputError(f"{path} does not have the observations and actions of {game.name}")
    return dataset


def is_recorded(folder: Path) -> bool:
    try:
        return isinstance(_metadata(folder / DATA).get(_KEY), dict)
    except InputError:
        return False


def _metadata(data: Path) -> dict[str, Any]:
    if not (data / _METADATA).is_file():
        raise InputError(f"{data.parent} holds no dataset: it has no {DATA}/{_METADATA}")
    return read_json(data / _METADATA)


def _recordings(metadata: dict[str, Any], folder: Path) -> dict[Path, dict[str, Any]]:
    """Our metadata. Minari's `combine_datasets` drops it, so each part is asked, if it is there."""
    found, waiting, seen = {}, [(folder, metadata)], {folder}
    for folder, metadata in waiting:
        if isinstance(metadata.get(_KEY), dict):
            found[folder] = metadata[_KEY]
        elif not (isinstance(parts := metadata.get("combined_datasets"), list) and parts):
            raise InputError(f"the dataset in {folder} was not recorded by Turncoat")
        else:
            new = {_minaris_folder() / str(part) for part in parts} - seen
            waiting += [(p, _metadata(p / DATA)) for p in sorted(new) if os.path.isdir(p / DATA)]
            seen |= new
    return found


def _check_fit(about: dict[str, Any], folder: Path, game: Game | None) -> None:
    check_format(about, str(folder), "dataset", VERSION)
    if game is not None and about.get("game") != game.name:
        raise InputError(f"{folder} holds games of {about.get('game')}, not {game.name}")
    if game is not None and about.get("layout") != game.layout_hash:
        raise InputError(
            f"{folder} has another layout of {game.name}'s observations and actions "
            f"({about.get('layout')}, not {game.layout_hash}); give the revision that it was "
            "recorded in, or record it again"
        )


def _spaces(game: Game) -> tuple[gymnasium.Space[Any], gymnasium.Space[Any]]:
    return observation_box(game), gymnasium.spaces.Discrete(len(game.action_names))


def _minaris_folder() -> Path:
    return Path(os.environ.get("MINARI_DATASETS_PATH", Path.home() / ".minari" / "datasets"))


def dataset_id(folder: Path) -> str:
    """In Minari's own folder that is its path, and one that is no id would break Minari's list."""
    root = _minaris_folder().resolve()
    if not folder.is_relative_to(root):
        name = re.sub(r"[^-\w]", "_", folder.name)
        return name if re.search(r".-v\d+$", name) else f"{name}-v0"
    path = folder.relative_to(root)
    if DATA not in path.parts:  # Minari takes a folder that holds one of this name for a dataset.
        with contextlib.suppress(ValueError, TypeError):
            parse_dataset_id(path.as_posix())
            return path.as_posix()
    raise InputError(
        f"{root} is Minari's own folder, where a dataset is NAME-vN or GROUP/NAME-vN, such as "
        f"dorasure/expert-v0, in letters, digits, - and _, and no group is {DATA!r}; not {path}"
    )
