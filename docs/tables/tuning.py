"""The tuner's flags, from its schema."""

from docs.tables._markdown import markdown
from turncoat.evaluation.tuning.request import Request


def flags() -> str:
    rows = []
    for name, field in Request.model_fields.items():
        default = (
            " ".join(field.default) if isinstance(field.default, list | dict) else field.default
        )
        rows.append(
            (
                f"`--{name.replace('_', '-')}`",
                f"`{default}`" if default != "" else "",
                field.description,
            )
        )
    return markdown(("Flag", "Default", "Meaning"), rows)


TABLES = {"tuner": flags}
