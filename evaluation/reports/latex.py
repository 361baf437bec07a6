"""The report as LaTeX tables, to `\\input` into a paper that loads `booktabs`."""

from collections.abc import Iterable

from turncoat.evaluation.reports.tables import ReportTable, headline, tables
from turncoat.evaluation.results import Results

_ESCAPES = str.maketrans(
    {
        **{mark: f"\\{mark}" for mark in "#$%&_{}"},
        # After the end of a row, a star or a bracket would be read as its argument.
        **{mark: f"{{{mark}}}" for mark in "*[]"},
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "`": r"\textasciigrave{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        '"': r"\texttt{\char34}",
    }
)


def latex(results: Results) -> str:
    parts = [_table(table, headline(results)) for table in tables(results)]
    return "\n\n".join(["% These tables need \\usepackage{booktabs}.", *parts]) + "\n"


def _text(words: str) -> str:
    return words.translate(_ESCAPES).replace("--", "-{}-").replace("--", "-{}-")


def _row(cells: Iterable[str]) -> str:
    return " & ".join(map(_text, cells)) + r" \\"


def _table(table: ReportTable, conditions: str) -> str:
    caption = f"{table.title} ({conditions}). {table.note}".strip()
    alignment = "l" * table.labels + "r" * (len(table.columns) - table.labels)
    lines = [
        r"\begin{table}[ht]",
        r"\centering",
        rf"\caption{{{_text(caption)}}}",
        rf"\begin{{tabular}}{{{alignment}}}",
        r"\toprule",
        _row(table.columns),
        r"\midrule",
        *map(_row, table.rows),
        r"\bottomrule",
        r"\end{tabular}",
        r"\end{table}",
    ]
    return "\n".join(lines)
