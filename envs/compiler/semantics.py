# mypy: disable-error-code="misc, untyped-decorator"
"""Numba's last pass, changed wherever its code would mean something other than Python's does.

What can be told from the types is refused with a `TypeError` as the rule is compiled. The rest is
checked as it runs: `arithmetic.py` has the numbers, and `numba_types.py` the indexes.
"""

import math
import operator
from typing import Any, NoReturn

from numba.core import cgutils, compiler, ir, lowering, types
from numba.core.compiler_machinery import register_pass
from numba.core.typed_passes import NativeLowering

from turncoat.compiler.arithmetic import Arithmetic
from turncoat.compiler.checks import fail_if, is_checked
from turncoat.compiler.language import MATH_FUNCTIONS
from turncoat.compiler.numba_types import ArrayType, RecordType, fits

_CHECKED_OPERATORS = ("add", "sub", "mul", "lshift", "rshift", "floordiv")
_TO_WHOLE = (int, round, math.floor, math.ceil, math.trunc)
_CAN_OVERFLOW = (math.exp, math.expm1, math.sinh, math.cosh)


def _is_whole(kind: Any) -> bool:
    return isinstance(kind, types.Integer | types.Boolean)


def _is_undefined(value: Any) -> bool:
    return isinstance(value, ir.Expr) and value.op in ("null", "undef")


class _Lower(lowering.Lower):
    @property
    def _arithmetic(self) -> Arithmetic:
        return Arithmetic(self.context, self.builder)

    def _refuse(self, why: str) -> NoReturn:
        raise TypeError(f"{self.loc.filename}, line {self.loc.line}: {why}")

    def _load_as(self, variable: Any, kind: Any) -> Any:
        value = self.loadvar(variable.name)
        return self.context.cast(self.builder, value, self.typeof(variable.name), kind)

    def pre_lower(self) -> None:
        super().pre_lower()
        self.function.rule = self.fndesc.qualname
        names = self._maybe_unset() if is_checked(self.context) else []
        self._unset = {name: cgutils.alloca_once(self.builder, cgutils.bool_t) for name in names}

    def _maybe_unset(self) -> list[str]:
        """The variables that some path leaves without a value. Numba would read them as 0."""
        steps = [step for block in self.blocks.values() for step in block.find_insts(ir.Assign)]
        names = [step.target.name for step in steps if _is_undefined(step.value)]
        for name in names:
            for step in steps:
                copies = isinstance(step.value, ir.Var) and step.value.name == name
                if copies and step.target.name not in names:
                    names.append(step.target.name)
        return names

    def lower_inst(self, step: Any) -> None:
        if isinstance(step, ir.Assign):
            self._check_type(self.typeof(step.target.name))
        elif isinstance(step, ir.SetAttr):
            self._check_fit(step.value, self.fndesc.calltypes[step].args[1], stored=True)
        if self._unset and not isinstance(step, ir.Del):
            self._track_unset(step)
        super().lower_inst(step)

    def _track_unset(self, step: Any) -> None:
        builder, flags = self.builder, self._unset
        value = step.value if isinstance(step, ir.Assign) else step
        if isinstance(value, ir.Var):
            unset = builder.load(flags[value.name]) if value.name in flags else cgutils.false_bit
        else:
            unset = cgutils.bool_t(_is_undefined(value))
            for used in value.list_vars() if isinstance(value, ir.Inst) else ():
                if used.name in flags:
                    message = f"{used.unversioned_name} has no value yet"
                    failed = builder.load(flags[used.name])
                    fail_if(self.context, builder, failed, UnboundLocalError, message)
        if isinstance(step, ir.Assign) and step.target.name in flags:
            builder.store(unset, flags[step.target.name])

    def _check_type(self, kind: Any) -> None:
        """Python would work in a NumPy number's own few bits, and in any number for its own."""
        if isinstance(kind, types.Array) and kind.dtype not in (types.int64, types.float64):
            self._refuse(f"a NumPy table in a rule should hold int64 or float64, not {kind.dtype}")
        if isinstance(kind, types.Integer) and types.unliteral(kind) != types.int64:
            self._refuse(f"whole numbers in a rule are signed and have 64 bits, unlike this {kind}")

    def _check_fit(self, variable: Any, wanted: Any, stored: bool = False) -> None:
        given = types.unliteral(self.typeof(variable.name))
        if not fits(self.context.typing_context, given, wanted, stored):
            self._refuse(f"this gives {given} where {wanted} is wanted; convert it")

    def lower_expr(self, result: Any, expression: Any) -> Any:
        if expression.op == "cast":
            self._check_fit(expression.value, result)
        elif expression.op == "unary":
            kind = self.typeof(expression.value.name)
            if expression.fn is operator.invert and isinstance(kind, types.Boolean):
                self._refuse("~ makes -1 or -2 of a bool; write not")
            if expression.fn is operator.neg and isinstance(kind, types.Integer):
                self._arithmetic.check_negation(self._load_as(expression.value, types.int64))
        return super().lower_expr(result, expression)

    def lower_binop(self, result: Any, expression: Any, operation: Any) -> Any:
        sides, name = (expression.lhs, expression.rhs), operation.__name__
        kinds = [self.typeof(side.name) for side in sides]
        numbers = all(isinstance(kind, types.Number | types.Boolean) for kind in kinds)
        if name in ("is_", "is_not") and isinstance(kinds[0], RecordType | ArrayType):
            self._refuse("records and arrays have no identity in a rule; compare their indexes")
        if numbers and kinds.count(types.float32) == 1:
            self._refuse("NumPy and Numba mix float32 with other numbers differently; convert one")

        ours = name == "pow" or (is_checked(self.context) and name in _CHECKED_OPERATORS)
        if ours and all(map(_is_whole, kinds)):
            values = [self._load_as(side, types.int64) for side in sides]
            if name != "floordiv":
                value = getattr(self._arithmetic, name)(*values)
                return self.context.cast(self.builder, value, types.int64, result)
            self._arithmetic.check_quotient(*values)
        elif numbers and name == "pow":
            value = self._arithmetic.float_pow(*(self._load_as(s, types.float64) for s in sides))
            return self.context.cast(self.builder, value, types.float64, result)
        return super().lower_binop(result, expression, operation)

    def lower_call(self, result: Any, call: Any) -> Any:
        callee = self.typeof(call.func.name)
        function = callee.typing_key if isinstance(callee, types.Function) else None
        function = callee.instance_type if isinstance(callee, types.NumberClass) else function
        name, kinds = getattr(function, "__name__", ""), [self.typeof(a.name) for a in call.args]
        from_math = getattr(math, name, self) is function
        if (from_math and name not in MATH_FUNCTIONS) or function in (pow, sum):
            self._refuse(f"a rule cannot use {name}(); `language.py` lists what it can")
        if function is round and len(kinds) + len(call.kws) > 1:
            self._refuse("round in a rule takes no number of digits")

        if function in (min, max) and len(kinds) > 1 and isinstance(result, types.Number):
            values = [self._load_as(argument, result) for argument in call.args]
            return self._arithmetic.extreme("<" if function is min else ">", values)
        if function in _TO_WHOLE and kinds and isinstance(kinds[0], types.Float):
            self._arithmetic.check_whole(self._load_as(call.args[0], types.float64))
        elif function in _TO_WHOLE and kinds and _is_whole(kinds[0]):
            whole = self._load_as(call.args[0], types.int64)
            return self.context.cast(self.builder, whole, types.int64, result)
        elif function is abs and isinstance(kinds[0], types.Integer):
            self._arithmetic.check_negation(self._load_as(call.args[0], types.int64))
        elif function is divmod and all(map(_is_whole, kinds)):
            self._arithmetic.check_quotient(*(self._load_as(a, types.int64) for a in call.args))

        value = super().lower_call(result, call)
        if from_math and is_checked(self.context) and isinstance(result, types.Float):
            arguments = [self._load_as(argument, types.float64) for argument in call.args]
            found = self.context.cast(self.builder, value, result, types.float64)
            self._arithmetic.check_result(found, arguments, function in _CAN_OVERFLOW)
        return value


@register_pass(mutates_CFG=True, analysis_only=False)
class _Lowering(NativeLowering):
    _name = "turncoat_lowering"
    lowering_class = _Lower


class Pipeline(compiler.CompilerBase):
    """Numba's usual passes, ending in ours."""

    def define_pipelines(self) -> list[Any]:
        manager = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        manager.passes = [
            (_Lowering if step is NativeLowering else step, words) for step, words in manager.passes
        ]
        manager.finalize()
        return [manager]
