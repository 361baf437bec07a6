"""Set up a position of DORASURE, script its dice, and play it."""

import functools

import turncoat
from turncoat.compiler.language import clear
from turncoat.compiler.native import call
from turncoat.core.dice import script
from turncoat.core.events import Log
from turncoat.dorasure.board import Board
from turncoat.dorasure.rules.flow import run
from turncoat.dorasure.state import Question, Reward, Step, Tile, push

# Rolled after the scripted dice: the next hero's move, which disturbs nothing.
QUIET = (3, 3, 3, 3)


@functools.cache
def game_of(heroes, **options):
    return turncoat.Game("dorasure", heroes=heroes, **options)


def totalling(total, dice):
    """Faces for a check of `dice` dice with this total, using extra dice only where it must."""
    if total < 0:
        return [1] * -total + [2] * (dice + total)
    if total <= dice:
        return [4] * total + [2] * (dice - total)
    return [4] * (dice - 1) + [6] * (total - dice) + [2]


class Scene:
    """A game whose heroes are attributes, such as `scene.ninja`, and whose hexes have names.

    The shipped map, with rows A to G and columns from 1:

        A  - f . ^ f . f -
        B   . 3 f . . 5 . ^
        C  V . . 4 . f . V
        D   = f . f . . = f
        E  = . 1 . f 2 . =
        F   = . f . . f = ^
        G  T = = = B = = -
    """

    def __init__(self, *heroes, content=None, **options):
        self.game = game_of(heroes, **options)
        if content:
            self.game = turncoat.Game("dorasure", content, heroes=heroes, **options)
        self.state = self.game.new(seed=0)
        self.record = self.state.record
        self.board = Board.parse(self.game.pack.map.rows)
        self.hexes = {self.board.name(place): place for place in range(len(self.board.symbols))}
        self.record.gauge = self.record.dragon_actions = 0
        for name, hero in zip(heroes, self.record.heroes, strict=False):
            setattr(self, name, hero)
            sheet = self.game.pack.heroes[name]
            hero.life, hero.resource = sheet.life, sheet.resource

    def put(self, **places):
        for name, place in places.items():
            getattr(self, name).place = self.hexes[place]
        return self

    def where(self, hero):
        return self.board.name(hero.place)

    def penniless(self, *heroes):
        """Take away all resources, so that nobody is asked to boost or defend."""
        for hero in heroes or self.record.heroes:
            hero.resource = hero.gold = 0
        return self

    def quest(self, name, reward=Reward.WEAPON, tile=Tile.FACE_UP):
        """Lay a quest on site 1, which borders D2, D3, E2, E4, F2 and F3."""
        site = self.record.sites[0]
        site.quest, site.reward, site.tile = list(self.game.pack.quests).index(name), reward, tile
        return site

    def start(self, step, *faces, seat=0):
        """Forget all that is pending, and play on from a step in a seat's turn."""
        record = self.record
        for part in (record.steps, record.check, record.move_dice):
            clear(part)
        record.step_count, record.question, record.turn = 0, Question.NONE, seat
        if step != Step.BEGIN_TURN:
            push(record, Step.END_TURN)
        push(record, step)
        self._with_dice(faces, lambda: call(run, record, self.game.content, Log()))
        return self

    def turn(self, *faces, seat=0):
        return self.start(Step.BEGIN_TURN, *faces, seat=seat)

    def battle(self, *faces, seat=0):
        self.record.battle = True
        return self.turn(*faces, seat=seat)

    def do(self, action, *faces):
        """Take an action by its name, or move to a hex by its name."""
        name = f"move_to_{self.hexes[action]}" if action in self.hexes else action
        self._with_dice(faces, lambda: self.state.step(self.game.action_names.index(name)))
        return self

    def challenge(self, *faces):
        """Let the first hero challenge site 1 from where it stands."""
        return self.start(Step.ACT).do("challenge_1", *faces)

    @property
    def legal(self):
        names = [self.game.action_names[action] for action in self.state.legal_actions()]
        hexes = {f"move_to_{place}": name for name, place in self.hexes.items()}
        return {hexes.get(name, name) for name in names}

    @property
    def asked(self):
        return self.record.seat, Question(self.record.question).name.lower()

    @property
    def lives(self):
        return [hero.life for hero in self.record.heroes][: self.game.players]

    def _with_dice(self, faces, play):
        script(self.record.dice, *faces, *QUIET)
        play()
        left = self.record.dice.scripted
        assert left <= len(QUIET), "some scripted dice were not rolled"
        moved = sum(face > 0 for face in self.record.move_dice)
        assert len(QUIET) - left in (0, moved), "more dice were rolled than were scripted"
