"""The tuner's command line."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from turncoat.errors import InputError
from turncoat.evaluation.tuning.request import Request
from turncoat.evaluation.tuning.run import tune
from turncoat.files.schema import validate


def parser() -> argparse.ArgumentParser:
    found = argparse.ArgumentParser(
        "python -m turncoat.evaluation.tuning",
        description="Tune a style of Dead of Winter's veteran by an evolution strategy.",
        argument_default=argparse.SUPPRESS,
    )
    found.add_argument("--out", type=Path, required=True, help="The style file to write")
    found.add_argument("--resume", action="store_true", default=False, help="Go on with --out")
    for name, field in Request.model_fields.items():
        several = isinstance(field.default, list | dict)
        default = " ".join(field.default) if several else field.default
        found.add_argument(
            f"--{name.replace('_', '-')}",
            nargs="+" if several else None,
            help=f"{field.description}" + (f" (default: {default})" if default != "" else ""),
        )
    return found


def main(arguments: Sequence[str] | None = None) -> int:
    given = vars(parser().parse_args(arguments))
    out, resume = given.pop("out"), given.pop("resume")
    try:
        if any("=" not in pair for pair in given.get("options", [])):
            raise InputError("--options takes KEY=VALUE, such as players=5")
        given["options"] = dict(pair.split("=", 1) for pair in given.get("options", []))
        tune(validate(Request, given, "tuning"), out, resume, lambda line: print(line, flush=True))
    except (InputError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("stopped; add --resume to go on", file=sys.stderr)
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main())
