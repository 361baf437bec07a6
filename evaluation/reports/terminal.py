"""Results and progress in the terminal. Every cell is plain text, never Rich markup."""

import contextlib
from collections.abc import Callable, Iterable, Iterator

from rich import box
from rich.console import Console
from rich.table import Table as Grid
from rich.text import Text

from turncoat.evaluation.reports.tables import ReportTable, headline, tables
from turncoat.evaluation.results import Results

_BRIEF = ("leaderboard", "win_rates", "differences", "forfeits")
_UNLIMITED_WIDTH = 10_000


def print_results(results: Results, *, brief: bool = False) -> None:
    """Print the results as tables. `brief` keeps win rates, differences and forfeits."""
    shown = [table for table in tables(results) if table.key in _BRIEF or not brief]
    print_tables(headline(results), shown)


def print_tables(heading: str, shown: Iterable[ReportTable]) -> None:
    console = Console()
    if not console.is_terminal:
        console.width = _UNLIMITED_WIDTH

    def text(words: str, style: str = "") -> Text:
        return Text(words.encode(console.encoding, "replace").decode(console.encoding), style)

    console.print(text(heading))
    for table in shown:
        console.print()
        console.print(text(table.title, "bold"))
        console.print(_grid(table, text))
        if table.note:
            console.print(text(table.note))


def _grid(table: ReportTable, text: Callable[[str], Text]) -> Grid:
    grid = Grid(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, header_style="dim")
    for place, column in enumerate(table.columns):
        grid.add_column(
            text(column),
            justify="left" if place < table.labels else "right",
            overflow="fold",
            no_wrap=column == "seed",
        )
    for row in table.rows:
        grid.add_row(*map(text, row))
    return grid


@contextlib.contextmanager
def progress_bar() -> Iterator[Callable[[int, int], None] | None]:
    """A `progress` for `evaluate` that draws on standard error, if that is a terminal."""
    console = Console(stderr=True)
    if not console.is_terminal:
        yield None
        return
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("Playing", total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
