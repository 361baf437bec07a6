"""Reading a model's reply by a small grammar. What it does not cover is unread, never guessed.

    reply  = any reasoning, then a label and an answer; the last label counts
    label  = "Move:", "Answer:", "Action:" or "Choice:" at the start of a sentence
           | a JSON object with such a key | <answer>...</answer>
           | a sentence that is just "I choose N" or "My answer is N"
    answer = a move's number, then perhaps its own words or a remark that punctuation sets off
           | a move's words

"Move:" in mid-sentence counts if there is no other label. With none at all, the answer must stand
alone: as the last line after whole sentences, or as a bare number on the first. Markup and
`<think>` blocks are ignored, and a line that begins "Say:" is talk.
"""

import contextlib
import functools
import itertools
import json
import re
from collections.abc import Sequence
from typing import NamedTuple

from turncoat.errors import InputError

Forms = Sequence[str]
"""The ways to put one move in words, the most exact first."""

_READ_AT_MOST, _LONGEST_ANSWER, _MOST_OBJECTS = 200_000, 1000, 50
_KEYS = ("move", "answer", "action", "choice")
_MARKUP = r"""[ \t*_`"'$#>(){}\[\]-]{0,12}"""
_KEY = f"(?:{'|'.join(_KEYS)})"
_OPENING = rf"(?:^|(?<=[.!?;:])){_MARKUP}(?:(?:so|therefore|here is|my|the|final|best),? ){{0,3}}"
_KEYED = rf"{_KEY}[ *_`\"']{{0,6}}[:=][*_]{{0,3}}"
_STATED = rf"(?:i(?: will|'ll)? (?:choose|pick)|{_KEY} is:?)"
_LAST_NUMBER = r" (?:move |option )?[*_`$]{0,3}(?:\\boxed\{)?(\d{1,9})[*_`$})., ]{0,6}$"
_LABEL = re.compile(rf"{_OPENING}(?:{_KEYED}|{_STATED}(?={_LAST_NUMBER}))", re.I | re.M)
_AFTERTHOUGHT = re.compile(rf"\b(?:{_KEYED}|{_STATED}){_LAST_NUMBER}", re.I | re.M)
_TAGGED = re.compile(rf"<({_KEY})>([^<]*)</\1>", re.I)
_SAYING = re.compile(rf"^{_MARKUP}say[*_]{{0,3}}:[*_]{{0,3}}(.*)", re.I | re.M)
_TEX = re.compile(r"\\(?:boxed|text|textbf|[()\[\]])")
_NUMBER = r"""[ *_`"'$#({\[]*(?:(?:move|option|number|action) *#?)?(\d{1,9})\b[*_`"'$)}\]]*"""
_ONE, _NEXT = re.compile(_NUMBER, re.I), re.compile(rf" *(?:, *(?:and )?|and |\+){_NUMBER}", re.I)
_REMARK = re.compile(r" *(?:[.,;:!(\[\u2013\u2014-]|because |since |as )", re.I)
_SECOND_THOUGHT = re.compile(r"-?\d|(?:or|and|then|no|not|but|wait|maybe|perhaps|actually)\b")
_CHANCE = re.compile(
    rf"(?:^|(?<=[.,;:])){_MARKUP}(?:player|seat) (\d){_MARKUP}[:=][ *_`\"]{{0,6}}"
    r"(\d{1,3}(?:\.\d{1,20})?) ?(%?)"
    r"(?=[*_`\"]{0,3}(?:[.,;]?[ \t]*$|[.,;] |\}| [(\u2013\u2014-] ?[a-z]))",
    re.I | re.M,
)


class Reading(NamedTuple):
    """The places in the menu that a reply chose, from 0, and what it said to the table."""

    places: list[int]
    say: str


def read_choice(reply: object, menu: Sequence[Forms], several: bool = False) -> Reading:
    """An `InputError` says what was wrong, in words that can be sent to the model."""
    text = _TAGGED.sub(lambda tag: f"\nMove: {tag[2].strip()}\n", _json_as_lines(_aloud(reply)))
    sayings, text = _SAYING.findall(text), _SAYING.sub("", text).strip()
    labelled = _labelled(text)
    places = _places(_alone(text) if labelled is None else labelled, menu, several, bool(labelled))
    if not places or any(int(n) - 1 not in places for n in _afterthoughts(text)):
        raise InputError(
            f'that names no legal move; give "Move:" and a number from 1 to {len(menu)}'
        )
    return Reading(places, sayings[-1].strip().strip('"“”') if sayings else "")


def read_chances(reply: object, seats: Sequence[int]) -> dict[int, float]:
    """The last chance that is given for each of these seats, as "Player 1: 30%" or as 0.3."""
    found = _CHANCE.findall(_aloud(reply))
    chances = {int(seat): float(number) / (100 if sign else 1) for seat, number, sign in found}
    for seat in seats:
        if not chances.get(seat, 2) <= 1:
            raise InputError(f'that lacks a line "Player {seat}:" with a chance from 0% to 100%')
    return {seat: chances[seat] for seat in seats}


@functools.lru_cache(1024)
def plain(text: str) -> str:
    """Words and numbers alone, in lower case."""
    return " ".join(re.findall(r"(?<!\w)-\d+|[^\W_]+", text.lower()))


def _aloud(reply: object) -> str:
    if not isinstance(reply, str):
        raise InputError(f"a reply should be text, not {type(reply).__name__}")
    spoken = reply.rpartition("</think>")[2].partition("<think>")[0]
    if len(spoken) > _READ_AT_MOST:
        raise InputError(f"a reply may have at most {_READ_AT_MOST:,} characters")
    return "\n".join(spoken.splitlines())


def _json_as_lines(text: str) -> str:
    """An object with a move is replaced by its labels, so that its other strings are not read."""
    parts, done = [], 0
    for opening in itertools.islice(re.finditer(r'\{\s*"', text), _MOST_OBJECTS):
        with contextlib.suppress(ValueError, RecursionError):
            found, end = json.JSONDecoder(strict=False).raw_decode(text, opening.start())
            values = {
                key.lower(): " ".join(str(item).split()) for key, item in found.items() if item
            }
            if opening.start() >= done and (keys := [key for key in _KEYS if key in values]):
                say = f"Say: {values['say']}" if "say" in values else ""
                parts += [text[done : opening.start()], f"Move: {values[keys[0]]}", say]
                done = end
    return "\n".join([*parts, text[done:]])


def _labelled(text: str) -> str | None:
    """The line after the last label. One with nothing after it was cut off."""
    ends = [label.end() for label in _LABEL.finditer(text)]
    for end in reversed(ends or [label.end() for label in re.finditer("Move:", text)]):
        if line := text[end : end + _LONGEST_ANSWER].strip().partition("\n")[0]:
            return line
    return None


def _afterthoughts(text: str) -> list[str]:
    """Numbers that are labelled in mid-sentence after the last label: another choice, or not."""
    ends = [label.end() for label in _LABEL.finditer(text)]
    return _AFTERTHOUGHT.findall(text, ends[-1]) if ends else []


def _alone(text: str) -> str:
    """Small models copy the menu until they are cut off, so the end of a list is no answer."""
    lines = [line.strip() for line in text.splitlines() if plain(line[:_LONGEST_ANSWER])]
    if len(lines) < 2:
        return "".join(lines)[:_LONGEST_ANSWER]
    listing = any(_ONE.match(line) for line in lines[1:-1])
    if re.fullmatch(r"\W{0,3}\d{1,9}\W{0,3}", lines[0]):
        return "" if listing or _ONE.match(lines[-1]) else lines[0]
    ended = lines[-2].endswith((".", "!")) and not _ONE.match(lines[-2])
    return lines[-1][:_LONGEST_ANSWER] if ended and not lines[-1].startswith("-") else ""


def _places(answer: str, menu: Sequence[Forms], several: bool, labelled: bool) -> list[int]:
    answer = _TEX.sub("", answer)
    if not (number := _ONE.match(answer)):
        return [] if answer.endswith("?") else _by_words(answer, menu)
    places, end = [int(number[1]) - 1], number.end()
    while several and (number := _NEXT.match(answer, end)):
        places, end = [*places, int(number[1]) - 1], number.end()
    if (exact := _by_words(answer, menu)) and plain(answer[end:]):
        return exact
    if not all(0 <= place < len(menu) for place in places) or answer[end:].strip() == "?":
        return []
    said = plain(answer[end:])
    quoted = [at for at, forms in enumerate(menu) if any(_alike(said, form) for form in forms)]
    exact = _by_words(said, menu)
    if not said or places[-1] in (exact or quoted * labelled):
        return sorted(set(places))
    if quoted:
        raise InputError(
            f"that has the number of move {places[-1] + 1} and the words of move "
            f"{(exact or quoted)[0] + 1}; give one number"
        )
    remark = labelled and _REMARK.match(answer, end) and not _SECOND_THOUGHT.match(said)
    return sorted(set(places)) if remark else []


def _by_words(words: str, menu: Sequence[Forms]) -> list[int]:
    """Two moves that read just the same are one to a reader. A shorter form must fit one alone."""
    said = plain(words)
    for depth, forms in enumerate(zip(*menu, strict=True) if said else ()):
        if fitting := [place for place, form in enumerate(forms) if plain(form) == said]:
            return fitting[:1] if depth == 0 or len(fitting) == 1 else []
    return []


def _alike(said: str, form: str) -> bool:
    """Whether a text opens with a move's words, or is their start."""
    words = f"{plain(form)} "
    return f"{said} ".startswith(words) or (" " in said and words.startswith(said))
