"""What the players are trying to do: the objectives as checklists, and the crisis."""

from turncoat.core.guide import Objective
from turncoat.dead_of_winter.actions import Act
from turncoat.dead_of_winter.picture import art
from turncoat.dead_of_winter.rules.board import has, members
from turncoat.dead_of_winter.rules.crisis import current
from turncoat.dead_of_winter.state import State
from turncoat.dead_of_winter.text.narration import counted
from turncoat.dead_of_winter.text.narrator import WinterNarrator
from turncoat.dead_of_winter.vocabulary import SYMBOLS
from turncoat.drawing.scene import NARROW, SEAT_COLOURS, WHITE, Panel

LINE = 15
MAIN_LINES, OWN_LINES = 5, 8
"""The most that the wide table has room for. A panel's tip holds the whole list."""


def objective_panels(
    teller: WinterNarrator, view: State, reader: int | None, narrow: bool
) -> list[Panel]:
    seat = view.seat if reader is None else reader
    main, *own = teller.objectives(view, seat)
    panels = [_checklist(main, art.INK, narrow, MAIN_LINES, [Act.DONATE])]
    for objective in own:
        whose = f"Player {seat}'s" if reader is None else "Your"
        titled = objective._replace(title=f"{whose} {objective.title.lower()}")
        ink = art.BLOOD if view.seats[seat].secrets.betrayer else art.INK
        panels.append(_checklist(titled, ink, narrow, OWN_LINES, []))
    return panels


def _checklist(
    objective: Objective, ink: str, narrow: bool, lines: int, actions: list[int]
) -> Panel:
    panel = art.blank(objective.title, NARROW if narrow else art.SIDE_WIDTH)
    panel.label(12, 17, objective.title, 13, ink, bold=True, room=panel.width - 24)
    y = 37.0
    for number, (text, progress, met) in enumerate(objective.checks):
        left = 3 if narrow else lines - round((y - 37) / LINE)
        if left <= (number < len(objective.checks) - 1):
            panel.label(30, y, f"and {len(objective.checks) - number} more", 12, art.FAINT)
            y += LINE
            break
        panel.box(12, y - 6, 12, 12, art.ROT if met else WHITE, art.ROT if met else art.FAINT, 1, 3)
        if met:
            panel.path([(14.5, y), (17, y + 3), (21.5, y - 3)], None, WHITE, 1.8)
        panel.label(panel.width - 12, y, progress, 12, art.ROT if met else None, "end", True)
        y = panel.paragraph(30, y, text, panel.width - 104, min(left, 2 + narrow), 12) + 0.6
    y = panel.paragraph(12, y, objective.note, panel.width - 24, 2 + narrow, 11, art.FAINT)
    listed = (f"{text} ({progress})" for text, progress, _ in objective.checks)
    tip = "\n".join([objective.title, *listed, objective.note]).strip()
    return panel.finish(y + 1, art.SNOW, tip, actions)


def crisis_panel(teller: WinterNarrator, view: State, narrow: bool) -> Panel:
    words, width = teller.words, NARROW if narrow else art.SIDE_WIDTH
    panel = art.blank("Crisis", width)
    if view.round == 0:
        panel.label(12, 20, "The first crisis comes once the survivors are chosen.", 12, art.FAINT)
        return panel.finish(40, art.SNOW)
    record = current(view)
    symbols = teller.content.crisis_symbols[record.crisis]
    title = f"Crisis of round {view.round}: {words.crises[record.crisis]}"
    x = width - 20.0
    for symbol in (symbol for symbol in range(SYMBOLS) if has(symbols, symbol)):
        panel.glyph(art.SYMBOL_GLYPHS[symbol], x, 17, 16, art.SYMBOL_COLOURS[symbol])
        x -= 20
    panel.label(12, 17, title, 13, art.BLOOD, bold=True, room=x - 8)
    needs = f"Needs {words.symbols(symbols)} worth {members(view).bit_count()}."
    terms = f"{needs} If it fails: {words.outcome(record.crisis)}."
    y = panel.paragraph(12, 37, terms, width - 24, 5 if narrow else 3, 12)
    backs = [seat for seat in range(view.players) for _ in range(record.given[seat])]
    pitch = min(18, (width - 170) / max(len(backs), 1))
    for number, seat in enumerate(backs):
        panel.box(12 + pitch * number, y - 3, 16, 21, SEAT_COLOURS[seat], WHITE, 1, 3)
    given = f"{counted(len(backs), 'card')} on it, face down" if backs else "No cards on it yet"
    panel.label(12 + (pitch * len(backs) + 8) * bool(backs), y + 7, given, 11, art.FAINT)
    past = (teller.past_crisis(view, view.history[index], index) for index in range(view.round))
    tip = "\n".join([f"{title}. {terms}", *filter(None, past)])
    return panel.finish(y + 25, art.SNOW, tip, [Act.CONTRIBUTE])
