"""The tuner's command line."""

import argparse
import sys
from collections.abc import Sequence
from typing import Any

from turncoat.errors import InputError, exit_status
from turncoat.evaluation.tuning.request import Request
from turncoat.evaluation.tuning.run import tune
from turncoat.files.schema import validate


def parser() -> argparse.ArgumentParser:
    found = argparse.ArgumentParser(
        "python -m turncoat.evaluation.tuning",
        description="Tune a style of Dead of Winter's veteran by an evolution strategy.",
        argument_default=argparse.SUPPRESS,
    )
    found.add_argument("--out", required=True, help="The style file to write")
    again = found.add_mutually_exclusive_group().add_argument
    again("--resume", action="store_true", default=False, help="Go on with --out")
    again("--overwrite", action="store_true", default=False, help="Replace --out")
    for name, field in Request.model_fields.items():
        several = isinstance(field.default, list | dict)
        default = " ".join(field.default) if several else field.default
        found.add_argument(
            f"--{name.replace('_', '-')}",
            nargs="+" if several else None,
            help=f"{field.description}" + (f" (default: {default})" if default != "" else ""),
        )
    return found


def _run(given: dict[str, Any]) -> int:
    how = {flag: given.pop(flag) for flag in ("out", "resume", "overwrite")}
    if any("=" not in pair for pair in given.get("options", [])):
        raise InputError("--options takes KEY=VALUE, such as players=5")
    given["options"] = dict(pair.split("=", 1) for pair in given.get("options", []))
    tune(validate(Request, given, "tuning"), **how, report=lambda line: print(line, flush=True))
    return 0


def main(arguments: Sequence[str] | None = None) -> int:
    given = vars(parser().parse_args(arguments))
    return exit_status(lambda: _run(given), "stopped; add --resume to go on")


if __name__ == "__main__":
    sys.exit(main())
