"""The converse of the leak tests: what a seat's table says in words, its observation holds."""

import contextlib
import fnmatch
import itertools
import os
import random
import re
from pathlib import Path

import numpy as np

from tests.tables import both_games
from turncoat import Game
from turncoat.agents.baselines import baseline
from turncoat.compiler.language import clear
from turncoat.compiler.records import from_bytes
from turncoat.core.batch import Batch
from turncoat.dead_of_winter.observation import PAST_CRISES
from turncoat.dead_of_winter.table import GEAR_SHOWN
from turncoat.dorasure.state import HIDDEN, NO_SITE, Tile

DOCS = Path(__file__).parents[2] / "docs"
SEEDS = int(os.environ.get("TURNCOAT_SEEDS", "4"))
TABLES = {
    "dorasure": [{"players": 3}, {"players": 5, "rules": "errata", "difficulty": "easy"}],
    "dead-of-winter": [
        {"objective": "random", "betrayer": "likely"},
        {"rules": "rulebook", "players": 5, "objective": "stockpile"},
    ],
}
IMPOSSIBLE = re.compile(
    r"The game is over|, won\.|health 0|the None|Searched: colony|treasure gold"
)
"""What a changed number can make the text say, though no game in play gets there."""


def omit_from_winter(view, content, seat):
    """Blank the exceptions that the manual names."""
    symbols = [content.cards[card].symbol for card in range(1, content.card_count + 1)]

    def by_symbol(card):
        return card and 1 + symbols.index(content.cards[abs(card)].symbol)

    own, alive = view.seats[seat].party, sum(view.present)
    bearers = [gear.bearer for gear in view.gear[: view.gear_count] if gear.bearer >= 0]
    if alive != sum(each.party for each in view.seats) or any(~alive >> b & 1 for b in bearers):
        raise ValueError("no game has this position")
    view.used, view.turn.moved = view.used & own, view.turn.moved & own
    view.gear_count = min(view.gear_count, GEAR_SHOWN)
    for gear in view.gear:
        gear.used &= gear.bearer >= 0 and own >> gear.bearer & 1
    for deck in view.decks:
        deck.cards[:] = [by_symbol(deck.cards[0])] + [0] * (len(deck.cards) - 1)
    for hand in view.knowledge[seat].hands:
        seen = sorted(map(by_symbol, itertools.takewhile(bool, hand.cards)))
        hand.cards[:] = seen + [0] * (len(hand.cards) - len(seen))
    for other, player in enumerate(view.seats):
        clear(player.given.cards)
        player.secrets.objective *= other == seat and not player.exiled
    resolved = view.round - (not view.history[view.round - 1].resolved)
    for index, record in enumerate(view.history):
        record.needed, record.resolved = 0, resolved - PAST_CRISES <= index < resolved


def omit_from_dorasure(view, content, seat):
    view.turns = 0
    view.move_dice[:] = sorted((0, 0, 2, 3, 3, 5, 5)[face] for face in view.move_dice)
    for site in view.sites:
        site.reward, site.progress = HIDDEN, site.progress * (site.tile == Tile.FACE_UP)
    for hero in view.heroes:
        hero.xp, hero.sheet = hero.xp * (not view.battle), hero.sheet * (hero.life > 0)
        hero.trapped_at = NO_SITE if view.battle else min(hero.trapped_at, 0)


def shown(game, row, seat):
    """The table's text less the exceptions, and a function for its counts, both in plain Python."""
    view, engine = from_bytes(game.engine.state, row), game.engine
    engine.conceal(view, game.content, seat)
    told = from_bytes(engine.state, view)
    (omit_from_dorasure if game.name == "dorasure" else omit_from_winter)(told, game.content, seat)
    lines = game.narrator.text(told, seat).splitlines()

    def counts():
        engine.observe(view, game.content, seat, seen := engine.observation())
        return bytes(seen)[: game.observation_size]

    asked = re.compile("Looking at|.* decides")
    return "\n".join(line for line in lines if seat == view.seat or not asked.match(line)), counts


def numbers_in(rows, path=""):
    """Each number or array of numbers in a record, by a path with no indices."""
    for name in rows.dtype.names or ():
        yield from numbers_in(rows[name], f"{path}.{name}".lstrip("."))
    if not rows.dtype.names:
        yield path, rows


def unseen_changes(state, seat, chooser):
    """The numbers of the state whose change shows in the text, and in no count."""
    game, row = state.game, state.as_row()
    text, counts = shown(game, row, seat)
    before = counts()
    for path, numbers in numbers_in(row):
        used = np.argwhere(numbers)
        index = tuple(chooser.choice(used if len(used) else np.argwhere(numbers == 0)[:4]))
        was = numbers[index]
        more = not was if numbers.dtype == bool else was + 1 if was < 2 else was - 1
        numbers[index] = (
            chooser.choice([more, more, 0]) if was > 0 and "count" not in path else more
        )
        with contextlib.suppress(LookupError, ValueError):  # That was no position at all.
            changed, counts = shown(game, row, seat)
            if changed != text and not IMPOSSIBLE.search(changed) and counts() == before:
                yield path
        numbers[index] = was


def unseen_in_games(name, seeds, **fixed):
    """At some positions of `expert`s who now and then act at random."""
    chooser, found = random.Random(0), set()
    for seed in range(seeds):
        game = Game(name, **TABLES[name][seed % 2], **fixed)
        state, expert, states = game.new(seed), baseline(game, "expert"), []
        while not state.done:
            states.append(state.copy())
            wild = chooser.random() < 0.1
            state.step(chooser.choice(state.legal_actions()) if wild else expert.act(state.view()))
        for state in chooser.sample(states, 5):
            seat = chooser.choice([state.seat, chooser.randrange(game.players)])
            found.update(unseen_changes(state, seat, chooser))
    return found


@both_games
def test_tables_that_read_differently_have_different_observations(name):
    assert unseen_in_games(name, SEEDS) == set()


def test_revision_1_leaves_out_what_any_player_sees():
    missing = {"survivors.wounds", "history.harmful_from", "history.claimed"}
    assert missing <= unseen_in_games("dead-of-winter", 1, revision=1)


@both_games
def test_the_manual_names_each_count_that_passes_its_high(name):
    page = (DOCS / f"{name}.md").read_text("utf-8")
    section = page.partition("\n### Counts that saturate\n")[2].partition("\n#")[0]
    named, passing = re.findall(r"`([a-z_.*]+)`", section.replace("[i]", "")), set()
    for options in TABLES[name]:
        game = Game(name, **options)
        batch, most = Batch(game, 40), np.zeros(game.observation_size)
        batch.reset(np.arange(batch.size))
        while len(rows := np.flatnonzero(~batch.done)):
            most = np.maximum(most, batch.counts(rows).max(axis=0))
            for bot, some in (("random", rows[rows % 2 > 0]), ("expert", rows[rows % 2 == 0])):
                batch.step(baseline(game, bot).choose(batch, some), some)
        fields = game.observation_fields.values()
        passing |= {re.sub(r"\[\d\]", "", f.name) for f in fields if most[f.slice].max() > f.high}
    assert passing
    assert {f for f in passing if not any(fnmatch.fnmatch(f, each) for each in named)} == set()


@both_games
def test_targets_of_one_kind_line_up_and_lie_in_the_fields_that_they_name(name):
    for game in [Game(name), *[Game("dead-of-winter", revision=1)] * (name != "dorasure")]:
        shapes, fields = {}, game.observation_fields
        for target in filter(None, game.action_targets):
            places = []
            for field in target.fields:
                row, _, place = field[:-1].rpartition("[")
                whole = range(game.observation_size)[fields.get(field, fields.get(row)).slice]
                places += whole if field in fields else [whole[int(place)]]
            assert target.indices == tuple(places)
            assert shapes.setdefault(target.kind, len(places)) == len(places)
        assert len(game.action_targets) == len(game.action_names)
        assert len(shapes) > 1


def test_a_sites_target_describes_that_site():
    game = Game("dorasure")
    target = game.action_targets[game.action_names.index("challenge_3")]
    assert (target.kind, target.fields[0]) == ("site", "sites[2].face_down")
    assert "heroes[0].steps[2]" in target.fields
    assert game.action_targets[game.action_names.index("rest")] is None
