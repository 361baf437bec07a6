"""Reading a move from what a language model or a person wrote. Nothing is guessed."""

import difflib
import functools
import re
from collections.abc import Mapping, Sequence

from turncoat.errors import InputError

_READ_AT_MOST = 4000
_MARKER = re.compile(
    r"\b(?:move|action|answer|choice)[\s\"'*_`]*(?:[:=]|\b(is)\b)\s*(?=(.*))", re.I
)
_NUMBERED = re.compile(
    r"\W*?(?:(?:move|action|option|number)\s*#?)?(-?\d{1,9})(?:\W*$|(\W+\D.*))", re.I | re.S
)
_CHOSEN = re.compile(
    r"\b(?:(?:chooses?|chose|picks?|selects?|go with) (?=\d+$|(?:move|action|option|number) )"
    r"(?:[a-z]+ ){0,2}|(?:option|number) (?=\d+$))(\d{1,9})\b"
)
_ITEM = r"(?:(?:move|option) )?\d+[.):] .*"
_LIST = re.compile(rf"^[ \t]*{_ITEM}(?:\n\s*{_ITEM})+(?:\n\d+\.?\Z)?", re.I | re.M)
_NEGATIONS = {"not", "never", "don", "won", "cannot", "shouldn"}


class ReplyReader:
    """Reads replies to one question.

    Args:
        legal: Each legal action's words, in the order of the menu.
        names: The name of each of the game's actions.
        table: The table as the question told it.
    """

    def __init__(self, legal: Mapping[int, str], names: Sequence[str], table: str) -> None:
        self._menu = list(legal)
        self._forms = {a: (_plain(words), _plain(names[a])) for a, words in legal.items()}
        self._table = table.splitlines()

    def action(self, reply: object) -> int:
        if not isinstance(reply, str):
            raise InputError(f"a reply should be text, not {type(reply).__name__}")
        spoken = reply.rpartition("</think>")[2].partition("<think>")[0]
        found = self._named(self._own_words(spoken.strip()[-_READ_AT_MOST:]))
        if len(found) == 1:
            return found[0]
        if found:
            numbers = ", ".join(str(self._menu.index(action) + 1) for action in found)
            raise InputError(f"that could be any of the moves {numbers}; give one number")
        raise InputError(f"that names no legal move; give a number from 1 to {len(self._menu)}")

    def _own_words(self, text: str) -> str:
        """Small models copy the menu or the table until they are cut off, which chooses nothing."""
        text = _LIST.sub(lambda found: found[0] if _MARKER.search(found[0]) else "", text)
        return "\n".join(line for line in text.splitlines() if not self._copied(line)).strip()

    def _copied(self, line: str) -> bool:
        said = _plain(line)
        if len(said.split()) < 3 or self._exactly(said):
            return False
        return any(_plain(told).startswith(said) for told in self._table)

    def _named(self, text: str) -> list[int]:
        for in_prose, words in reversed(_MARKER.findall(text)):
            found, said = self._meanings(words), _plain(words)
            remark = in_prose and not re.search(r"\d", said) and not _NEGATIONS & set(said.split())
            # A marker with nothing after it was cut off, and "this move is safe" is no answer.
            if found or (said and not remark):
                return self._with_labels(found, words)
        found = self._meanings(text.rpartition("\n")[2]) or self._meanings(text)
        return self._with_labels(found, text)

    def _with_labels(self, found: list[int], text: str) -> list[int]:
        """Adds any other move whose number the text gives to these, as in "Move 1: bet"."""
        forms = "|".join(form for action in found for form in self._forms[action] if form)
        labels = re.findall(rf"\bmove (\d{{1,9}}) (?:{forms})\b", _plain(text)) if forms else []
        return sorted({*found, *(a for number in labels for a in self._numbered(int(number)))})

    def _meanings(self, words: str) -> list[int]:
        """The actions that fit, by the strictest test that any of them passes."""
        if not (said := _plain(words)):
            return []
        if exact := self._exactly(said):
            return exact
        if numbered := _NUMBERED.match(words):
            if re.match(r"\W*\d+\s*(?:,|or|and)\s*\d", words):
                return []
            return self._numbered(int(numbered[1]), (numbered[2] or "").partition("\n")[0])
        quoted = {form: a for a, forms in self._forms.items() for form in forms if _in(form, said)}
        longest = [form for form in quoted if not any(form in o for o in quoted.keys() - {form})]
        if _NEGATIONS & set(said.split()) - set(" ".join(longest).split()):
            return []
        chosen = [a for number in _CHOSEN.findall(said) for a in self._numbered(int(number))]
        if longest:
            cited = [] if any(map(_CHOSEN.search, longest)) else chosen
            return sorted({quoted[form] for form in longest} | set(cited))
        if partial := [a for a, f in self._forms.items() if {*said.split()} <= {*f[0].split()}]:
            return partial
        return sorted(set(chosen)) or [a for a, f in self._forms.items() if _misspelt(said, f[0])]

    def _exactly(self, said: str) -> list[int]:
        return [action for action, forms in self._forms.items() if said in forms][:1]

    def _numbered(self, number: int, words: str = "") -> list[int]:
        """The move with this number, and others too if the words after it are theirs."""
        if not 1 <= number <= len(self._menu):
            return []
        action, said = self._menu[number - 1], _plain(words)
        if not said or said in self._forms[action]:
            return [action]
        # The number itself may be copied from inside a move, as in "1 wound on the survivor".
        inside = [a for a, forms in self._forms.items() if _in(f"{number} {said}", forms[0])]
        return sorted({action, *self._exactly(said), *inside})


@functools.lru_cache(1024)
def _plain(text: str) -> str:
    return " ".join(re.findall(r"(?<!\w)-\d+|[^\W_]+", text.lower()))


def _in(form: str, said: str) -> bool:
    return f" {form} " in f" {said} "


def _misspelt(said: str, meant: str) -> bool:
    """A slip in a number or a hex's name would be another move, so those must be right."""
    if re.findall(r"\S*\d\S*", said) != re.findall(r"\S*\d\S*", meant):
        return False
    return difflib.SequenceMatcher(None, said, meant).ratio() >= 0.88
