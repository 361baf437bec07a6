"""The options that every form of environment shares: `illegal`, and those of `reset`."""

import warnings
from collections.abc import Mapping, Sequence
from typing import Any

from turncoat.errors import InputError, suggestion
from turncoat.files.schema import tidy

_ILLEGAL = ("raise", "forfeit")


def forfeits(illegal: object) -> bool:
    """Whether an illegal action loses the game, where otherwise it raises."""
    if not isinstance(illegal, str) or tidy(illegal) not in _ILLEGAL:
        raise InputError(f"illegal cannot be {illegal!r}; {suggestion(illegal, _ILLEGAL)}")
    return bool(tidy(illegal) == "forfeit")


def with_mask_advice(error: InputError) -> InputError:
    """An illegal action's error, for a learner that may not know of masks."""
    return InputError(
        f"{error}. Choose by the action mask, as MaskablePPO does; for a learner that reads no "
        'mask, make the environment with illegal="forfeit"'
    )


def reset_options(options: object, known: Sequence[str] = ("state",)) -> Mapping[str, Any]:
    """The options of `reset`. PettingZoo's checker passes an unknown one, so that only warns."""
    if options is None:
        return {}
    if not isinstance(options, Mapping):
        raise InputError(f"reset's options should be a dict (found {options!r:.80})")
    for key in options:
        if key not in known:
            hint = f"{suggestion(key, known)} (a game's own options go to its constructor)"
            warnings.warn(f"reset ignores the option {key!r}; {hint}", stacklevel=3)
    return options
