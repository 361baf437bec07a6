"""Turns rules into cached machine code.

Numba types and lowers each rule once, against its annotations. The rules that an entry reaches are
then linked and optimised together, once. `numba.njit` would optimise each function again inside
every caller, and its cache misses edits to the functions that a function calls.

    language.py     what a rule may use; `simd.py` adds the vector operations of networks
    records.py      the data that rules work on
    sources.py      what a rule is made of, and the fingerprint of all of it
    numba_types.py  records and arrays for Numba
    primitives.py   the compiled forms of the functions in `language.py` and `simd.py`
    semantics.py    keeps a rule's meaning that of Python, with `arithmetic.py` and `checks.py`
    verified.py     which code may leave those checks out
    build.py        rules to object code; the only way in to Numba, unused on a cached start
    tuning.py       what LLVM is told, and asked to do
    cache.py        object code on disk
    arguments.py    Python's values as an entry's arguments
    native.py       loading and calling
    thread_pool.py  calling one entry in several threads at once
"""
