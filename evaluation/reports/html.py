"""The HTML report: one file, with no script and nothing fetched."""

import base64
from pathlib import Path

import jinja2

from turncoat.evaluation.reports.plots import plots
from turncoat.evaluation.reports.tables import headline, tables
from turncoat.evaluation.results import Results


def page(results: Results) -> str:
    source = Path(__file__).with_name("report.html").read_text("utf-8")
    template = jinja2.Template(
        source, autoescape=True, trim_blocks=True, undefined=jinja2.StrictUndefined
    )
    images = {key: base64.b64encode(svg).decode() for key, svg in plots(results).items()}
    return template.render(
        results=results, headline=headline(results), tables=tables(results), images=images
    )
