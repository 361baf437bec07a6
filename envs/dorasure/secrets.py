"""The only secrets are the face-down tiles, and they are secret from everyone alike."""

from turncoat.compiler.language import entry
from turncoat.dorasure.content import Content
from turncoat.dorasure.rules.setup import deal_tiles
from turncoat.dorasure.state import HIDDEN, State, Tile


@entry
def conceal(state: State, content: Content, seat: int) -> None:
    for site in state.sites:
        if site.tile == Tile.FACE_DOWN:
            site.quest = HIDDEN
        if site.tile != Tile.SOLVED:
            site.reward = HIDDEN


@entry
def redeal(state: State, content: Content, seat: int) -> None:
    deal_tiles(state, content)
