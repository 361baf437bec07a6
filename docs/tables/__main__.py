"""Rewrite the manual's generated tables: `python -m docs.tables`.

A page marks one with the lines `<!-- generated: NAME -->` and `<!-- end -->`. Each module in this
folder has `TABLES`, a dictionary from such names to functions that return Markdown.
"""

import importlib
import re
from pathlib import Path

FOLDER = Path(__file__).parent
MARKED = re.compile(r"(<!-- generated: (\S+) -->\n).*?(<!-- end -->)", re.DOTALL)


def pages() -> list[Path]:
    return sorted(FOLDER.parent.rglob("*.md"))


def refreshed(page: Path) -> str:
    tables = {}
    for module in FOLDER.glob("[a-z]*.py"):
        tables |= importlib.import_module(f"docs.tables.{module.stem}").TABLES
    return MARKED.sub(lambda m: f"{m[1]}{tables[m[2]]().strip()}\n{m[3]}", page.read_text("utf-8"))


if __name__ == "__main__":
    for path in pages():
        path.write_text(refreshed(path), "utf-8")
