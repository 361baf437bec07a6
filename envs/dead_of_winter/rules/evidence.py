"""What a resolved crisis says about each player. It reads only what everyone saw."""

from turncoat.compiler.language import rule
from turncoat.dead_of_winter.rules.board import has, tally, total
from turncoat.dead_of_winter.state import CrisisRecord, State
from turncoat.dead_of_winter.vocabulary import PLACES

BLAME = 12


@rule
def blame_openly(state: State, record: CrisisRecord, seat: int, deck: int) -> None:
    """A bad card that everyone saw given is its giver's alone."""
    conduct = state.seats[seat].conduct
    conduct.blame = tally(conduct.blame, BLAME)
    record.openly_harmful_from[deck] += 1


@rule
def share_blame(state: State, record: CrisisRecord, deck: int, cards: int) -> None:
    """A deck's bad cards are laid to the givers who could have held one, by how many they gave."""
    givers = suspects = 0
    for seat in range(state.players):
        if record.given[seat] > 0:
            givers |= 1 << seat
            suspects |= 1 << seat if state.seats[seat].conduct.drawn[deck] > 0 else 0
    suspects = suspects if suspects else givers
    for seat in range(state.players):
        if has(suspects, seat):
            conduct = state.seats[seat].conduct
            share = BLAME * cards * record.given[seat]
            conduct.blame = tally(conduct.blame, share // total(record.given, suspects))


@rule
def claims_exceed_cards(state: State, record: CrisisRecord) -> bool:
    """Whether more was claimed than came out. A bad card may be a silent giver's."""
    claimed, silent = 0, False
    for seat in range(state.players):
        claimed += max(record.claimed[seat], 0)
        silent = silent or (record.given[seat] > 0 and record.claimed[seat] <= 0)
    return claimed > (record.help if silent else record.help - record.harm)


@rule
def weigh_evidence(state: State, record: CrisisRecord) -> None:
    spoiled = False
    for deck in range(PLACES):
        unexplained = record.harmful_from[deck] - record.openly_harmful_from[deck]
        if unexplained > 0:
            share_blame(state, record, deck, unexplained)
            spoiled = True
    false_claim = claims_exceed_cards(state, record)
    for seat in range(state.players):
        conduct = state.seats[seat].conduct
        conduct.given = tally(conduct.given, record.given[seat])
        if spoiled:
            conduct.tainted = tally(conduct.tainted, record.given[seat])
        if false_claim and record.claimed[seat] > 0:
            conduct.contradicted += 1
