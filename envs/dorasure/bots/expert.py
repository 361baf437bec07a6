"""The strongest rule-based play."""

from turncoat.core.engine import Mask
from turncoat.core.rules import entry
from turncoat.dorasure.bots.greedy import greedy
from turncoat.dorasure.content import Content
from turncoat.dorasure.state import State


@entry
def expert(view: State, content: Content, mask: Mask) -> int:
    return greedy(view, content, mask)
