"""The table as shapes: the colony, the locations, the objectives, the crisis, players, a hand."""

from typing import TYPE_CHECKING, cast

from turncoat.dead_of_winter.picture import art
from turncoat.dead_of_winter.picture.cards import hand_panel
from turncoat.dead_of_winter.picture.goals import crisis_panel, objective_panels
from turncoat.dead_of_winter.picture.places import colony_panel, location_panel
from turncoat.dead_of_winter.picture.players import player_panel
from turncoat.dead_of_winter.rules.steps import top
from turncoat.dead_of_winter.state import Do, State
from turncoat.dead_of_winter.text.narration import player
from turncoat.dead_of_winter.text.narrator import WinterNarrator, unused_dice
from turncoat.dead_of_winter.text.prompts import question
from turncoat.dead_of_winter.text.wording import listed
from turncoat.dead_of_winter.vocabulary import PLACES
from turncoat.drawing.scene import GAP, HEIGHT, MARGIN, Panel, Scene, stack

if TYPE_CHECKING:
    from turncoat.core.game import Game


def paint(game: "Game", view: State, seat: int | None) -> Scene:
    """With no seat, the hand and the secret objective on show are the deciding player's."""
    teller = cast(WinterNarrator, game.narrator)
    caption = _caption(teller, view, seat)
    return Scene(caption, _wide(teller, view, seat), lambda: _narrow(teller, view, seat))


def _caption(teller: WinterNarrator, view: State, seat: int | None) -> str:
    """Whoever sees the answers listed is not told them again."""
    if view.done:
        return teller.text(view, seat).splitlines()[-1]
    asked = question(view, teller.words, sides=seat not in (None, view.seat))
    asked = f"{asked} {teller.crossroads(view)}".rstrip()
    if seat != view.seat:
        return f"{player(view.seat).capitalize()} decides. {asked}"
    dice = listed(unused_dice(view, seat))
    return f"Your turn. Dice: {dice}." if top(view).kind == Do.TURN else asked


def _wide(teller: WinterNarrator, view: State, seat: int | None) -> list[Panel]:
    colony = colony_panel(teller, view, False)
    locations = [location_panel(teller, view, place, False) for place in range(1, PLACES)]
    hand = hand_panel(teller, view, seat, False)
    for column in range(3):
        left = MARGIN + column * (art.LOCATION_WIDTH + GAP)
        below = stack(locations[column::3], left, stack([colony], MARGIN, MARGIN))
    stack([hand], MARGIN, below)

    goals = [*objective_panels(teller, view, seat, False), crisis_panel(teller, view, False)]
    below = stack(goals, art.SIDE_X, MARGIN)
    height = min((HEIGHT - MARGIN - below + GAP) / view.players - GAP, art.TALLEST_PLAYER)
    players = [player_panel(teller, view, other, seat, height) for other in range(view.players)]
    stack(players, art.SIDE_X, below)
    return [*goals, hand, colony, *locations, *players]


def _narrow(teller: WinterNarrator, view: State, seat: int | None) -> list[Panel]:
    hand, goals = hand_panel(teller, view, seat, True), objective_panels(teller, view, seat, True)
    colony = colony_panel(teller, view, True)
    locations = [location_panel(teller, view, place, True) for place in range(1, PLACES)]
    players = [player_panel(teller, view, other, seat, None) for other in range(view.players)]
    if view.round == 0:
        return [hand, *goals, colony, *locations, *players]
    return [colony, crisis_panel(teller, view, True), hand, *locations, *goals, *players]
