"""Whom the veteran suspects. It reads only what everyone saw, so a betrayer can read it too.

For each seat it asks whether every crisis could have gone as it did with that seat the only liar.
"""

import math

from turncoat.compiler.language import count_bits, entry, local, local_floats, rule
from turncoat.compiler.records import Array, f64
from turncoat.core.engine import MAX_PLAYERS
from turncoat.dead_of_winter.actions import TOP_CLAIM
from turncoat.dead_of_winter.bots.prices import Choice, begin, consider
from turncoat.dead_of_winter.bots.veteran.traits import Traits
from turncoat.dead_of_winter.content import Betrayer, Content
from turncoat.dead_of_winter.rules.board import has, members, total
from turncoat.dead_of_winter.rules.crisis import current
from turncoat.dead_of_winter.rules.evidence import BLAME
from turncoat.dead_of_winter.rules.exile import count_exiles
from turncoat.dead_of_winter.rules.setup import undealt_objectives
from turncoat.dead_of_winter.state import CrisisRecord, State
from turncoat.dead_of_winter.vocabulary import EVERYWHERE

NO_BETRAYER = MAX_PLAYERS
CASES = MAX_PLAYERS + 1
"""Each seat as the betrayer, then there being none."""


@rule
def betrayer_possible(view: State, content: Content) -> bool:
    return content.betrayer != Betrayer.NEVER and count_exiles(view, True) == 0


@rule
def claims_fit(view: State, record: CrisisRecord, liar: int) -> bool:
    """Whether the good cards that came out bear out the claims of all but one seat."""
    rest, exact = record.help, True
    for seat in range(view.players):
        if seat != liar and record.given[seat] > 0:
            rest -= max(record.claimed[seat], record.given[seat])
            exact = exact and 0 < record.claimed[seat] < TOP_CLAIM
    good = 0 if liar == NO_BETRAYER else record.given[liar] - total(record.harmful_from, EVERYWHERE)
    return rest >= good and not (exact and good == 0 and rest > 0)


@rule
def weigh_crisis(view: State, traits: Traits, record: CrisisRecord, odds: Array[f64]) -> None:
    bad = total(record.harmful_from, EVERYWHERE)
    if bad == 0 and claims_fit(view, record, NO_BETRAYER):
        return
    odds[NO_BETRAYER] -= traits.proof
    for seat in range(view.players):
        if record.given[seat] < max(bad, 1):
            odds[seat] -= traits.proof
        elif not claims_fit(view, record, seat):
            odds[seat] -= traits.contradicted
        elif record.given[seat] == bad:
            odds[seat] += traits.bare


@rule
def misconduct(view: State, traits: Traits, seat: int) -> float:
    """How far a player's deeds look like a betrayer's, as log-odds."""
    conduct, everyone = view.seats[seat].conduct, (1 << view.players) - 1
    against = traits.blame * conduct.blame / BLAME + traits.hoarding * view.seats[seat].hand.count
    against += traits.violence * (total(conduct.assaults, everyone) + conduct.thefts)
    against += traits.luring * conduct.attracted + traits.gluttony * conduct.food_spent
    against += traits.following * count_bits(view.seats[seat].party)
    against += traits.prowling * (total(conduct.searches, EVERYWHERE) + conduct.noise)
    against -= traits.service * (conduct.given - conduct.tainted + conduct.food_added)
    return against - traits.slaughter * (conduct.kills + conduct.donations)


@rule
def weigh_deeds(view: State, content: Content, traits: Traits, odds: Array[f64]) -> None:
    """A player's deeds count only as far as they differ from the others'."""
    usual = 0.0
    for seat in range(view.players):
        odds[seat] = misconduct(view, traits, seat)
        usual += odds[seat] / view.players
    undealt = undealt_objectives(view, content)
    odds[NO_BETRAYER] = usual + math.log(undealt) if undealt else -math.inf
    for index in range(view.round):
        if view.history[index].resolved:
            weigh_crisis(view, traits, view.history[index], odds)


@rule
def chances(view: State, odds: Array[f64], innocent: int, guilt: Array[f64]) -> None:
    """From log-odds to each seat's chance of guilt, to one who knows that it is innocent."""
    cases = members(view) & ~(1 << innocent) | 1 << NO_BETRAYER
    most, weight = -1e9, 1e-300
    for case in range(CASES):
        most = max(most, odds[case]) if has(cases, case) else most
    for case in range(CASES):
        guilt[case] = math.exp(max(odds[case] - most, -60.0)) if has(cases, case) else 0.0
        weight += guilt[case]
    for case in range(CASES):
        guilt[case] /= weight


@rule
def weigh_words(view: State, traits: Traits, deeds: Array[f64], odds: Array[f64]) -> None:
    """A charge counts against the accused if the deeds give grounds, or else against its maker."""
    guilt = local_floats(CASES)
    for accuser in range(view.players):
        conduct = view.seats[accuser].conduct
        for accused in range(view.players):
            calls, named = conduct.accusations[accused], conduct.suspect == accused
            if calls > 0 or (named and not view.seats[accused].exiled):
                chances(view, deeds, accuser, guilt)
                if guilt[accused] >= traits.grounds and guilt[accused] > 0:
                    odds[accused] += traits.hearsay
                else:
                    odds[accuser] += traits.accusing * max(calls, 0.5)


@entry
def believe(view: State, content: Content, traits: Traits, judge: int, guilt: Array[f64]) -> None:
    """Each seat's chance of being the betrayer, to a judge that is loyal or pretends so."""
    if betrayer_possible(view, content):
        deeds, odds = local_floats(CASES), local_floats(CASES)
        weigh_deeds(view, content, traits, deeds)
        for case in range(CASES):
            odds[case] = deeds[case]
        weigh_words(view, traits, deeds, odds)
        chances(view, odds, judge, guilt)


@rule
def guilt_of(view: State, content: Content, traits: Traits, judge: int, seat: int) -> float:
    guilt = local_floats(CASES)
    believe(view, content, traits, judge, guilt)
    return guilt[seat]


@rule
def prime_suspect(view: State, content: Content, traits: Traits) -> tuple[int, float]:
    """The likeliest betrayer, or `NONE`, and its chance of guilt."""
    guilt, choice = local_floats(CASES), local(Choice)
    believe(view, content, traits, view.seat, guilt)
    begin(choice, 0.0)
    for seat in range(view.players):
        consider(choice, seat, guilt[seat])
    return choice.option, choice.worth


@rule
def own_notoriety(view: State, content: Content, traits: Traits) -> float:
    """How likely the other players think it, on average, that the deciding seat is the betrayer."""
    judges, chance = members(view) & ~(1 << view.seat), 0.0
    for judge in range(view.players):
        if has(judges, judge):
            chance += guilt_of(view, content, traits, judge, view.seat) / count_bits(judges)
    return chance


@rule
def spoiled_crises(view: State) -> int:
    count = 0
    for index in range(view.round):
        count += 1 if view.history[index].harm > 0 else 0
    return count


@rule
def distrusted_points(view: State, content: Content, traits: Traits) -> int:
    """How much less than the others claim it expects to find on the crisis."""
    record, others = current(view), members(view) & ~(1 << view.seat)
    if not betrayer_possible(view, content) or total(record.given, others) == 0:
        return 0
    if spoiled_crises(view) > 0 and not view.seats[view.seat].secrets.betrayer:
        suspect, chance = prime_suspect(view, content, traits)
        if chance > traits.distrust and record.given[suspect] > 0:
            return record.given[suspect] + max(record.claimed[suspect], record.given[suspect])
    return int(traits.margin)
