"""The whole truth, for a critic. Heroes are listed in play order from the deciding one."""

from typing import Annotated

from turncoat.compiler.language import entry, rule
from turncoat.compiler.records import Array, Record, u8
from turncoat.core.engine import MAX_PLAYERS, TrueState
from turncoat.core.observations import Shown, labels_of
from turncoat.dorasure.board import MAX_HEXES, MAX_MOVE, SITES
from turncoat.dorasure.content import Content, Skill
from turncoat.dorasure.observation import BY_SKILL, HeroObservation, observe_hero
from turncoat.dorasure.pack import MAX_DAMAGE, MAX_QUESTS, MAX_TARGET
from turncoat.dorasure.rules.quests import quest_at
from turncoat.dorasure.state import Purpose, Question, Reward, State, Tile, seat_after

Row = Array[u8]


class TrueSite(Record):
    tile: Annotated[Row, len(Tile), Shown(1, "How its tile lies, one-hot", labels_of(Tile))]
    quest: Annotated[u8, Shown(MAX_QUESTS, "1 + its quest's number in the pack")]
    skill: Annotated[Row, len(Skill), Shown(1, "The quest's skill, one-hot", BY_SKILL)]
    target: Annotated[u8, Shown(MAX_TARGET, "The total that solves it")]
    challenge_damage: Annotated[u8, Shown(MAX_DAMAGE, "Damage on challenging")]
    failure_damage: Annotated[u8, Shown(MAX_DAMAGE, "Damage on failure")]
    progress: Annotated[u8, Shown(10, "Progress markers")]
    reward: Annotated[Row, len(Reward), Shown(1, "Its reward, one-hot", labels_of(Reward))]


class Truth(Record):
    question: Annotated[
        Row, len(Question), Shown(1, "What is being decided, one-hot", labels_of(Question))
    ]
    purpose: Annotated[
        Row, len(Purpose), Shown(1, "The check in hand, one-hot", labels_of(Purpose))
    ]
    seat: Annotated[u8, Shown(MAX_PLAYERS - 1, "The deciding seat's own number")]
    battle: Annotated[u8, Shown(1, "The battle has begun")]
    spaces_left: Annotated[u8, Shown(14, "Gauge spaces before the battle")]
    dragon_life: Annotated[u8, Shown(9, "The dragon's remaining life")]
    rampages: Annotated[u8, Shown(6, "Rampages so far")]
    belk_burns: Annotated[u8, Shown(1, "Belk village burns")]
    move_dice: Annotated[Row, MAX_MOVE, Shown(6, "The faces of this turn's move roll")]
    roll: Annotated[Row, 4, Shown(8, "Check dice on the table worth -1, 0 and +1, and sixes")]
    places: Annotated[Row, MAX_PLAYERS, Shown(MAX_HEXES, "1 + each hero's hex")]
    heroes: Annotated[Array[HeroObservation], MAX_PLAYERS]
    sites: Annotated[Array[TrueSite], SITES]


@rule
def write_site(state: State, content: Content, number: int, shown: TrueSite) -> None:
    site, quest = state.sites[number], quest_at(state, content, number)
    shown.tile[site.tile] = shown.reward[site.reward] = shown.skill[quest.skill] = 1
    shown.quest, shown.target, shown.progress = 1 + site.quest, quest.target, site.progress
    shown.challenge_damage, shown.failure_damage = quest.challenge_damage, quest.failure_damage


@entry
def write_truth(state: State, content: Content, truth: Truth) -> None:
    truth.question[state.question] = truth.purpose[state.check.purpose] = 1
    truth.seat, truth.battle, truth.belk_burns = state.seat, state.battle, state.belk_burns
    truth.spaces_left = content.last_space - state.gauge
    truth.dragon_life, truth.rampages = content.dragon_life - state.dragon_damage, state.rampages
    for die in range(MAX_MOVE):
        truth.move_dice[die] = state.move_dice[die]
    roll = state.check.roll
    truth.roll[0], truth.roll[1] = min(roll.minuses, 255), min(roll.blanks, 255)
    truth.roll[2], truth.roll[3] = min(roll.pluses, 255), min(roll.sixes, 255)
    for places in range(state.players):
        seat = seat_after(state, state.seat, places)
        truth.places[places] = 1 + state.heroes[seat].place
        if state.heroes[seat].life > 0:
            observe_hero(state, content, seat, truth.heroes[places])
    for site in range(SITES):
        write_site(state, content, site, truth.sites[site])


TRUE_STATE = TrueState(Truth, write_truth)
