"""The right answer to a part, and the verdict of the lessons' judges on what a student's kernel reported."""

import inspect
from collections.abc import Callable
from typing import Any

import numpy as np
import sympy as sp

import course_lib as cl
from course_lib.exercises.checking import Feedback, Wrong
from course_lib.exercises.judges import Formula, Function, Numbers
from course_lib.views.markup import literal

from .probe import Request, inputs_of, observe
from .problems import Part

FIGURES = 4


def request_for(part: Part) -> Request:
    """All that the student's kernel is told."""
    return {name: getattr(part, name) for name in ("name", "gives", "symbol", "at", "arguments", "cases")}


def answer_from(code: str, part: Part) -> Any:
    """Only for the lecturer's code: a solution, or a named mistake."""
    variables = {"np": np, "sp": sp, "cl": cl}
    exec(code, variables)
    return variables[part.name]


def results_from(code: str, part: Part) -> list[Any]:
    try:
        return observe(answer_from(code, part), request_for(part))
    except Exception as error:
        raise ValueError(f"The solution or a mistake of the part {part.name} fails: {error!r}") from error


def flat(results: list[Any]) -> np.ndarray:
    return np.concatenate([np.ravel(result) for result in results])


def resembles(values: np.ndarray, others: list[np.ndarray], part: Part) -> np.ndarray:
    """For each of the others, whether one answer might pass for both. This is wider than any judge's margin."""
    gap = 2 * 10.0 ** (1 - FIGURES) if part.gives else 1e-4
    found = np.array([other.shape == values.shape for other in others], dtype=bool)
    if found.any():
        comparable = np.array([other for other in others if other.shape == values.shape])
        found[found.copy()] = np.isclose(comparable, values, gap, 2e-7).all(axis=1)
    return found


def _replay(names: str, result_for: Callable[..., Any]) -> Callable[..., Any]:
    """The judges call a function, and match its arguments by name. The student's own is not in this process."""
    slots = [inspect.Parameter(name, inspect.Parameter.POSITIONAL_OR_KEYWORD) for name in names.split()]
    result_for.__signature__ = inspect.Signature(slots)  # type: ignore[attr-defined]
    return result_for


def _examine(part: Part, results: list[Any]) -> None:
    right = answer_from(part.solution, part)
    mistakes = [(answer_from(code, part), say) for code, say in part.wrong_solutions()]
    if part.arguments:
        cases = [inputs_of(case) for case in part.cases]
        by_case = dict(zip(map(repr, cases), results))
        function = _replay(part.arguments, lambda *inputs: by_case[repr(inputs)])
        Function(part.arguments, right, cases, mistakes).examine(function)
    elif part.symbol:
        by_point = dict(zip(part.at, results))
        formula = _replay(part.symbol, lambda point: by_point[point])
        points = np.array(part.at, dtype=float)
        Formula(part.symbol, right, mistakes, at={part.symbol: points}).examine(formula)
    else:
        judge = Numbers(tuple(right), mistakes, FIGURES)
        judge.examine(judge.read(results))


def results_in(report: dict[str, Any], part: Part) -> list[Any] | None:
    """A report comes from the student's kernel, so it may hold anything."""
    try:
        convert: Any = (lambda result: np.array(result, dtype=float)[()]) if part.arguments else float
        results = [convert(result) for result in report["results"]]
    except (KeyError, TypeError, ValueError, OverflowError):
        return None
    return results if len(results) == len(part.cases or part.at or part.gives) else None


def verdict(part: Part, report: dict[str, Any]) -> Feedback:
    if not report:
        return Feedback("not attempted", f"`{part.name}` was left blank, or never defined.")
    results = results_in(report, part)
    if results is None:
        trouble = str(report.get("trouble", "It could not be read."))
        return Feedback("wrong", f"Your answer could not be marked: {literal(trouble[:500])}")
    try:
        with np.errstate(all="ignore"):
            _examine(part, results)
    except Wrong as reason:
        return Feedback("wrong", str(reason))
    return Feedback("correct", "")
