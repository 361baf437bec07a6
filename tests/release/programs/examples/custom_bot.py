"""A bot is one method: `turncoat eval dorasure examples/custom_bot.py:Cautious random`."""

import random

import turncoat


class Cautious:
    """Plays DORASURE at random, except that it rests when hurt and always defends."""

    def act(self, view: turncoat.View) -> int:
        names = {view.game.action_names[action]: action for action in view.legal_actions}
        wounds = view.observation[view.game.observation_fields["heroes[0].wounds"].slice]
        if "rest" in names and wounds > 0:
            return names["rest"]
        if "defend_0" in names:
            return max(view.legal_actions)
        return random.choice(view.legal_actions)
