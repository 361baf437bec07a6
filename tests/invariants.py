"""What must hold in every position of a game, checked over a whole batch at once."""

import numpy as np

from turncoat.compiler.records import dtype
from turncoat.dead_of_winter.vocabulary import MAX_KINDS
from turncoat.dorasure.state import Tile


def check(batch):
    content = np.frombuffer(batch.game.content, dtype(batch.game.engine.content))[0]
    assert np.array_equal(batch.masks.any(axis=1), ~batch.done), "a legal action until the end"
    assert (batch.seats < batch.game.players).all()
    {"dorasure": dorasure, "dead-of-winter": winter}[batch.game.name](batch.states, content, batch)


def dorasure(states, content, batch):
    heroes = states["heroes"][:, : batch.game.players]
    most = content["sheets"]["at_xp"][heroes["sheet"], heroes["xp"]]
    assert ((heroes["life"] >= 0) & (heroes["life"] <= most["life"])).all()
    assert ((heroes["resource"] >= 0) & (heroes["resource"] <= most["resource_cap"])).all()
    assert (heroes["gold"] >= 0).all()
    places = np.sort(heroes["place"], axis=1)
    shared = (places[:, 1:] == places[:, :-1]) & (places[:, 1:] != content["map"]["town"])
    assert not shared.any(), "only the Town holds two heroes"
    assert (states["gauge"] <= content["last_space"]).all()
    assert (states["dragon_damage"] <= content["dragon_life"]).all()
    solved = (states["sites"]["tile"] == Tile.SOLVED).sum(axis=1)
    assert np.array_equal(solved, states["taken"].sum(axis=1))
    assert (np.diff(np.sort(states["sites"]["quest"], axis=1)) > 0).all()


def winter(states, content, batch):
    seats, size = states["seats"], len(states)
    piles = [seats["hand"]["cards"], seats["given"]["cards"], states["decks"]["cards"]]
    piles += [states["waste"], states["gear"]["card"]]
    cards = np.concatenate([pile.reshape(size, -1) for pile in piles], axis=1)
    slots = cards + MAX_KINDS * np.arange(size)[:, None]
    copies = np.bincount(slots.ravel(), minlength=size * MAX_KINDS).reshape(size, -1)
    assert ((copies + states["removed"])[:, 1:] == content["cards"]["copies"][1:]).all(), "cards"
    assert (seats["given_openly"]["count"] <= seats["given"]["count"]).all()
    stories = np.sort(states["crossroads"]["cards"][:, : content["crossroads_count"]])
    assert (stories == np.arange(1, stories.shape[1] + 1)).all(), "crossroads cards"

    alive = np.bitwise_or.reduce(seats["party"], axis=1)
    assert np.array_equal(alive, seats["party"].sum(axis=1)), "one player for each survivor"
    assert np.array_equal(alive, states["present"].sum(axis=1)), "one place for each survivor"
    assert (alive + states["unmet"] + states["dead"] == content["cast"]).all(), "survivors"
    crowds = np.bitwise_count(states["present"]).astype(int)
    crowds[:, 0] += states["helpless"]
    assert (crowds <= content["survivor_spaces"]).all()
    assert (states["zombies"] + states["barricades"] <= content["entrance_spaces"]).all()
    assert (states["noise"] <= content["noise_spaces"]).all()
    for counts in (states["zombies"], states["barricades"], states["food"], seats["dice"]):
        assert (counts >= 0).all()
    assert ((states["morale"] > 0) | states["done"]).all()
