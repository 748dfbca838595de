"""Checks of form: whether an answer can be marked, not whether it is right."""

import sys
from collections.abc import Callable
from typing import Any

import numpy as np
import sympy as sp

from course_lib.exercises import checking, judges

_LIBRARIES = ("course_lib.core", "course_lib.lab", "course_lib.analysis", "autograd.core", "torch", "sklearn")


def as_numbers(answer: Any, count: int) -> list[float]:
    numbers = judges.Numbers((0,) * count, []).read(answer)
    if len(numbers) != count or not all(number.is_number and number.is_real for number in numbers):
        raise checking.Wrong(f"Give {count} numbers, with no symbols or units.")
    return [float(number) for number in numbers]


def as_formula(answer: Any, symbol: str) -> sp.Expr:
    formula = judges.Formula(symbol, "", []).read(answer)
    if not isinstance(formula, sp.Expr) or {str(used) for used in formula.free_symbols} - {symbol}:
        raise checking.Wrong(f"Give text or SymPy, with your numbers in it and no symbol but {symbol}.")
    return formula


def in_latex(formula: sp.Expr) -> str:
    """SymPy reads 1.72 as 43/25, which nobody would recognise."""
    decimals = {number: sp.Float(number, 7) for number in formula.atoms(sp.Rational) if number.q > 2}
    return sp.latex(formula.xreplace(decimals), ln_notation=True)


def result_of(function: Any, arguments: str, inputs: tuple[Any, ...]) -> np.ndarray:
    modules = set()  # whose code runs during the call
    sys.setprofile(lambda frame, *_: modules.add(str(frame.f_globals.get("__name__"))))
    try:
        result = judges.call(function, **dict(zip(arguments.split(), inputs)))
    finally:
        sys.setprofile(None)
    if any(module.startswith(_LIBRARIES) for module in modules):
        raise checking.Wrong("It calls a library's own function. Write this one yourself, with NumPy.")
    return np.asarray(result, dtype=float)


def _check(answer: Any, describe: Callable[[], str]) -> checking.Feedback:
    try:
        if checking.is_blank(answer):
            raise checking.NotAttempted
        return checking.Feedback("ready to hand in", f"{describe()} This checks only its form.")
    except checking.NotAttempted:
        return checking.Feedback("not attempted", "Replace the three dots with your answer.")
    except checking.Wrong as reason:
        return checking.Feedback("wrong", str(reason))


def check_numbers(answer: Any, count: int) -> checking.Feedback:
    return _check(answer, lambda: f"It reads as {', '.join(f'{n:.6g}' for n in as_numbers(answer, count))}.")


def check_formula(answer: Any, symbol: str) -> checking.Feedback:
    return _check(answer, lambda: f"It reads as ${in_latex(as_formula(answer, symbol))}$.")


def check_function(answer: Any, arguments: str, *inputs: Any, shape: tuple[int, ...]) -> checking.Feedback:
    def describe() -> str:
        found = result_of(answer, arguments, inputs).shape
        if found != shape:
            raise checking.Wrong(f"For this example, the result should have the shape {shape}, not {found}.")
        return "It runs, and its result has the right shape."

    return _check(answer, describe)
