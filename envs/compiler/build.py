# mypy: disable-error-code="misc, untyped-decorator"
"""From rules to object code."""

import builtins
import functools
import inspect
from enum import Enum
from types import CellType, FunctionType, ModuleType, SimpleNamespace
from typing import Any

import llvmlite.binding as llvm
from llvmlite import ir
from numba.core import cgutils, compiler, types
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys
from numba.core.typing.templates import AbstractTemplate
from numba.extending import lower_builtin

from turncoat.compiler import cache, primitives, semantics, sources, tuning
from turncoat.compiler.arguments import ARGUMENTS
from turncoat.compiler.language import MATH_FUNCTIONS
from turncoat.compiler.numba_types import POINTER, WORD, fits, numba_type
from turncoat.compiler.records import Record
from turncoat.compiler.sources import Function

_C_LIBRARY = {"memset", "memcpy", "memmove", "pow", "fmod", "exp2", "ldexp", *MATH_FUNCTIONS}


def _signature(function: Function) -> Any:
    parameters, result = sources.signature(function)
    typed = numba_type(result)(*map(numba_type, parameters))
    return typed.replace(pysig=inspect.signature(function))


@functools.cache
def _callee(function: Function) -> Any:
    """What stands for a rule inside another: a call to its symbol, which linking resolves."""
    typed = _signature(function)

    class Call(AbstractTemplate):
        key = function

        def generic(self, args: Any, keywords: Any) -> Any:
            wanted = dict(zip(typed.pysig.parameters, typed.args, strict=True))
            given = typed.pysig.bind(*args, **keywords).arguments
            matches = all(fits(self.context, kind, wanted[name]) for name, kind in given.items())
            return typed if matches else None

    @lower_builtin(function, types.VarArg(types.Any))
    def call(context: Any, builder: Any, _: Any, values: Any) -> Any:
        convention, result = context.call_conv, typed.return_type
        shape = convention.get_function_type(result, typed.args)
        target = cgutils.get_or_insert_function(builder.module, shape, sources.symbol(function))
        status, value = convention.call_function(builder, target, result, typed.args, values)
        with cgutils.if_unlikely(builder, status.is_error):
            convention.return_status_propagate(builder, status)
        return value

    return SimpleNamespace(_numba_type_=types.Function(Call))


def _translate(value: Any) -> Any:
    """A global as Numba should see it."""
    linkage = sources.linkage(value)
    if linkage:
        return getattr(primitives, value.__name__) if linkage == "primitive" else _callee(value)
    if isinstance(value, sources.Members):
        module = ModuleType(value.name)
        vars(module).update({name: _translate(item) for name, item in value.values.items()})
        return module
    if type(value) is tuple:
        return tuple(map(_translate, value))
    if inspect.isclass(value) and issubclass(value, Record):
        return numba_type(value)
    return value.value if isinstance(value, Enum) else value


class _Unoptimised(JITCodeLibrary):
    """Collects one rule's LLVM code, which Numba would otherwise optimise and link at once."""

    def __init__(self, function: Function) -> None:
        super().__init__(cpu_target.target_context.codegen(), function.__name__)
        self.function = function
        self.modules: list[Any] = []
        self.libraries: dict[Any, None] = {}

    def add_ir_module(self, module: Any) -> None:
        tuning.add_hints(module, self.function)
        super().add_ir_module(module)

    def add_llvm_module(self, module: Any) -> None:
        self.modules.append(module)

    def add_linking_library(self, library: Any) -> None:
        if library is not rtsys.library:
            self.libraries[library] = None


def _keep_only(module: Any, *names: str) -> None:
    """Hide every other definition, so that it can be inlined or dropped and clashes with none."""
    for item in (*module.functions, *module.global_variables):
        if not item.is_declaration and item.name not in names:
            item.linkage = "internal"


def _lower(function: Function, checked: bool) -> bytes:
    """One rule's LLVM bitcode."""
    scope = {name: _translate(value) for name, value in sources.references(function).items()}
    code = function.__code__
    cells = tuple(CellType(scope[name]) for name in code.co_freevars)
    scope |= {"__name__": function.__module__, "__builtins__": builtins}
    translated = FunctionType(code, scope, function.__name__, function.__defaults__, cells)

    flags = compiler.Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    flags.error_model, flags.boundscheck = "python" if checked else "numpy", checked
    library, typed = _Unoptimised(function), _signature(function)
    typing, target = cpu_target.typing_context, cpu_target.target_context
    result = compiler.compile_extra(
        typing,
        target,
        translated,
        typed.args,
        typed.return_type,
        flags,
        {},
        library,
        semantics.Pipeline,
    )

    module, *others = library.modules
    for other in (*others, *(linked._get_module_for_linking() for linked in library.libraries)):
        module.link_in(other, preserve=True)
    module.get_function(result.fndesc.llvm_func_name).name = sources.symbol(function)
    _keep_only(module, sources.symbol(function))
    tuning.tidy(module)
    return bytes(module.as_bitcode())


def _trampoline(entry: Function) -> Any:
    """A C function that calls an entry with the arguments in a frame (`arguments.py`)."""
    typed, module = _signature(entry), ir.Module()
    shape = cpu_target.target_context.call_conv.get_function_type(typed.return_type, typed.args)
    trampoline = ir.Function(
        module, ir.FunctionType(shape.return_type, [POINTER]), sources.trampoline(entry)
    )
    builder, arguments = ir.IRBuilder(trampoline.append_basic_block()), []
    for place, kind in enumerate(shape.args):
        word = builder.gep(trampoline.args[0], [WORD(8 * place)])
        if place < ARGUMENTS:
            arguments.append(builder.bitcast(word, kind))
        elif isinstance(kind, ir.IntType):
            whole = builder.load(builder.bitcast(word, WORD.as_pointer()))
            arguments.append(builder.trunc(whole, kind))
        else:
            arguments.append(builder.load(builder.bitcast(word, kind.as_pointer())))
    target = ir.Function(module, shape, sources.symbol(entry))
    builder.ret(builder.call(target, arguments, attrs=["noinline"]))
    return llvm.parse_assembly(str(module))


def object_code(entry: Function, checked: bool) -> bytes:
    """Machine code for an entry and the rules that it reaches. Other entries stay unresolved."""
    rules, entries = sources.reached(entry)
    with global_compiler_lock:
        module, *others = (
            llvm.parse_bitcode(cache.fetch(name, functools.partial(_lower, function, checked)))
            for name, function in {
                sources.file_name(rule, checked, "bc"): rule for rule in rules
            }.items()
        )
        for part in (*others, _trampoline(entry)):
            module.link_in(part)
        _keep_only(module, sources.symbol(entry), sources.trampoline(entry))
        tuning.optimise(module)

        # LLVM ends the process on a symbol that it cannot find, so look for those here.
        known = _C_LIBRARY | {sources.symbol(other) for other in entries}
        needed = {f.name for f in (*module.functions, *module.global_variables) if f.is_declaration}
        missing = sorted(name for name in needed - known if not name.startswith("llvm."))
        if missing:
            raise TypeError(f"{entry.__qualname__} needs Numba's runtime ({', '.join(missing)})")
        return tuning.emit(module)
