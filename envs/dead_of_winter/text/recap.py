"""What mattered in some turns, and who died or was exiled."""

from collections.abc import Hashable, Iterator, Sequence

from turncoat.core.events import NOBODY, SeenEvent
from turncoat.core.guide import Fact
from turncoat.dead_of_winter.events import Saw
from turncoat.dead_of_winter.rules.survivors import is_alive
from turncoat.dead_of_winter.state import State
from turncoat.dead_of_winter.text.narration import claim, counted, player, sentence
from turncoat.dead_of_winter.text.wording import Wording, listed
from turncoat.dead_of_winter.vocabulary import Exposure

DEATHS = {Saw.DIED, Saw.HELPLESS_DIED}
AS_TOLD = {Saw.UNEQUIPPED, Saw.RETIRED, Saw.NO_MOVES, Saw.NO_FEEDING, Saw.ENDED}
VERDICTS = {Saw.BROKE_TIE, Saw.SPARED, Saw.EXILED}


def recap(view: State, events: Sequence[SeenEvent], words: Wording) -> list[Fact]:
    """A fact for another's gifts and words in a round, and for each vote, crisis or death."""
    topics: dict[Hashable, tuple[int, list[str]]] = {}
    matter, began, speeches = -1, -1, False
    for at, event in enumerate(events):
        if event.kind == Saw.ROUND:
            began = at
        elif event.kind in (Saw.ACCUSED, Saw.CROSSROADS):
            matter = at
        speeches = event.kind == Saw.ACCUSED or (speeches and event.kind != Saw.VOTED)
        if (said := _conduct(events, at)) and speeches:
            topics["matter", matter][1].append(f"{player(event.seat).capitalize()} {said}.")
        elif said and event.seat != view.seat:
            told = topics.setdefault((began, event.seat), (event.seat, []))[1]
            told.append(f"and {said}" if told else f"{player(event.seat).capitalize()} {said}")
        elif part := _matter(events, at, words):
            topics.setdefault(("matter", matter), (event.seat, []))[1].append(part)
        elif news := _news(view, events, at, words):
            topics[at] = event.seat, [news]
    facts = [Fact(seat, " ".join(told).rstrip(".") + ".") for seat, told in topics.values()]
    if morale := [event for event in events if event.kind == Saw.MORALE]:
        first, last = morale[0].b - morale[0].a, morale[-1].b
        change = f"is back at {last}" if first == last else f"goes from {first} to {last}"
        facts.insert(0, Fact(NOBODY, f"Morale {change}."))
    return facts


def losses(events: Sequence[SeenEvent], words: Wording) -> list[Fact]:
    found, number = [], 0
    for at, event in enumerate(events):
        if event.kind == Saw.ROUND:
            number = event.a
        elif event.kind in (*DEATHS, Saw.EXILED):
            text = _death(events, at, words) if event.kind in DEATHS else sentence(event, words)
            found.append(Fact(event.seat, f"Round {number}: {text}"))
    return found


def _since(events: Sequence[SeenEvent], at: int, *kinds: Saw) -> Iterator[SeenEvent]:
    """The events before one, the latest first, back to the last of some kinds."""
    for event in reversed(events[:at]):
        if event.kind in kinds:
            return
        yield event


def _conduct(events: Sequence[SeenEvent], at: int) -> str:
    """All the cards of a turn are counted at its first."""
    event = events[at]
    if event.kind == Saw.CLAIMED:
        return f"says “{claim(event.a).rstrip('.')}”"
    if event.kind == Saw.SUSPECTS:
        return f"suspects {player(event.a)}"
    if event.kind != Saw.CONTRIBUTED:
        return ""
    if any(e.kind == event.kind for e in _since(events, at, Saw.TURN, Saw.CLAIMED)):
        return ""
    later = _since(events[::-1], len(events) - 1 - at, Saw.TURN, Saw.CLAIMED)
    return f"puts {counted(1 + sum(e.kind == event.kind for e in later), 'card')} on the crisis"


def _matter(events: Sequence[SeenEvent], at: int, words: Wording) -> str:
    """A part of a vote, or of a crossroads card. The ballots are told at the last of them."""
    event = events[at]
    if event.kind == Saw.CROSSROADS:
        return f"Crossroads for {player(event.seat)}: {words.crossroads[event.a]}."
    if event.kind == Saw.VOTED and not any(e.kind == Saw.VOTED for e in events[at + 1 : at + 2]):
        ballots = list(_since(events, at + 1, Saw.ACCUSED, Saw.CROSSROADS))[::-1]
        noes, ayes = (
            listed((player(e.seat) for e in ballots if (e.kind, e.a) == (Saw.VOTED, aye)), "nobody")
            for aye in (0, 1)
        )
        return f"Yes: {ayes}. No: {noes}."
    return sentence(event, words) if event.kind in (Saw.ACCUSED, Saw.CHOSE, *VERDICTS) else ""


def _news(view: State, events: Sequence[SeenEvent], at: int, words: Wording) -> str:
    event = events[at]
    if event.kind == Saw.ROUND:
        wanted = words.symbols(words.content.crisis_symbols[event.b])
        return f"Round {event.a} begins. Its crisis, {words.crises[event.b]}, needs {wanted}."
    if event.kind == Saw.CRISIS:
        return _crisis(view, events, at, words)
    if event.kind == Saw.STARVATION:
        return "The colony starves."
    if event.kind == Saw.ASSAULT:
        whose = f"{player(view.survivors[event.b].owner)}'s" if is_alive(view, event.b) else "the"
        attacker = f"{player(event.seat).capitalize()}'s {words.survivors[event.a]}"
        return f"{attacker} {'wounds' if event.c else 'misses'} {whose} {words.survivors[event.b]}."
    if event.kind in DEATHS:
        return _death(events, at, words)
    return sentence(event, words) if event.kind in AS_TOLD else ""


def _crisis(view: State, events: Sequence[SeenEvent], at: int, words: Wording) -> str:
    event = events[at]
    record = next(each for each in view.history if each.crisis == event.a)
    givers = (f"{player(seat)} gave {n}" for seat, n in enumerate(record.given) if n)
    shown = (e for e in _since(events, at, Saw.COLONY_PHASE) if e.kind == Saw.CRISIS_CARD)
    bad = listed((words.card(e.a) for e in shown if not e.c for _ in range(e.b)), "")
    result = f"{'strikes' if event.d else 'is averted'} at {event.b} of {event.c}"
    told = f"The crisis, {words.crises[event.a]}, {result}: {listed(givers, 'nobody gave')}."
    return told + f" Bad cards: {bad}." * bool(bad)


def _death(events: Sequence[SeenEvent], at: int, words: Wording) -> str:
    event, who = events[at], "A helpless survivor dies"
    if event.kind == Saw.DIED:
        who = f"{player(event.seat).capitalize()}'s {words.survivors[event.a]} dies"
        who += f" at the {words.places[event.b]}"
    return ", ".join(filter(None, [who, _cause(events, at, words)])) + "."


def _cause(events: Sequence[SeenEvent], at: int, words: Wording) -> str:
    who, before = events[at].a, events[max(at - 2, 0) : at]
    if before and before[-1].kind == Saw.OVERRUN:
        lured = before[0].kind == Saw.ATTRACTED
        return (
            f"overrun by a zombie that {player(before[0].seat)} attracted" if lured else "overrun"
        )
    if any((event.kind, event.a) == (Saw.BITE_SPREADS, who) for event in before):
        return "of a spreading bite"
    for event in reversed(events[:at]):
        if (event.kind, event.a) == (Saw.EXPOSED, who) and event.b != Exposure.BLANK:
            return "bitten" if event.b == Exposure.BITE else "of exposure"
        if (event.kind, event.b) == (Saw.ASSAULT, who):
            return f"attacked by {player(event.seat)}"
        if event.kind == Saw.CHOSE:
            return f"by the crossroads card {words.crossroads[event.a]}"
        causes = {Saw.TURN: "of frostbite", Saw.CRISIS: "by the crisis", Saw.EXILED: "in exile"}
        if event.kind in causes:
            return causes[Saw(event.kind)]
    return ""
