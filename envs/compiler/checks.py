"""Raising from compiled code, where Python would."""

from typing import Any

from llvmlite import ir

_RARELY = [1, 1 << 20]


def is_checked(context: Any) -> bool:
    """Whether the rule at hand is being compiled with checks. `verified.py` decides."""
    return bool(context.error_model.raise_on_fp_zero_division)


def fail_if(context: Any, builder: Any, failed: Any, error: type[Exception], message: str) -> None:
    """Leave the rule with this error if `failed`. Its checks of one kind share their way out."""
    if not is_checked(context):
        return
    function = builder.function
    exits = vars(function).setdefault("exits", {})
    if (error, message) not in exits:
        exits[error, message] = function.append_basic_block("failed")
        rule = vars(function).get("rule", "a rule")
        leaving = ir.IRBuilder(exits[error, message])
        context.call_conv.return_user_exc(leaving, error, (f"{message} (in {rule})",))
    onward = function.insert_basic_block(function.blocks.index(builder.block) + 1)
    builder.cbranch(failed, exits[error, message], onward).set_weights(_RARELY)
    builder.position_at_end(onward)
