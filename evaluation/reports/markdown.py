"""The report as Markdown, with tables as GitHub writes them."""

import html
import re
from collections.abc import Iterable

from turncoat.evaluation.reports.tables import ReportTable, headline, tables
from turncoat.evaluation.results import Results

# Marks of emphasis, links, tables and maths, and what would turn an address into a link.
_SPECIAL = re.compile(r"[\\`*_\[\]|~$#@]|:(?=//)|(?<=www)\.", re.IGNORECASE)


def markdown(results: Results) -> str:
    parts = ["# Turncoat evaluation", _text(headline(results))]
    for table in tables(results):
        parts += [f"## {_text(table.title)}", _table(table), _text(table.note)]
    return "\n\n".join(filter(None, parts)) + "\n"


def _text(words: str) -> str:
    return html.escape(_SPECIAL.sub(r"\\\g<0>", words), quote=False)


def _row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _table(table: ReportTable) -> str:
    rule = ["---" if place < table.labels else "---:" for place in range(len(table.columns))]
    rows = [_row(map(_text, row)) for row in table.rows]
    return "\n".join([_row(map(_text, table.columns)), _row(rule), *rows])
