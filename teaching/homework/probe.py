"""Turn an answer into plain numbers. This runs in the student's kernel, and so it knows no right answer."""

import contextlib
import html
import io
import json
import re
import sys
from typing import Any

import numpy as np
import sympy as sp
from IPython.display import display

from course_lib.exercises.checking import NotAttempted, Wrong, is_blank

from . import form

REPORT = "text/x-homework-answer"  # the type of the output that carries a report
Request = dict[str, Any]


def inputs_of(case: str) -> tuple[Any, ...]:
    """A case is Python, from the lecturer's own file."""
    return eval(f"({case},)", {"np": np})


def _value_at(formula: sp.Expr, point: float) -> float:
    value = formula.xreplace(dict.fromkeys(formula.free_symbols, sp.Float(point, 30))).evalf()
    return float(value) if value.is_real else np.nan


@np.errstate(all="ignore")
def observe(answer: Any, request: Request) -> list[Any]:
    """Numbers as they are, a formula's value at each point, or a function's result for each case."""
    if request["arguments"]:
        return [form.result_of(answer, request["arguments"], inputs_of(case)) for case in request["cases"]]
    if request["symbol"]:
        formula = form.as_formula(answer, request["symbol"])
        return [_value_at(formula, point) for point in request["at"]]
    return form.as_numbers(answer, len(request["gives"]))


def _findings(answer: Any, request: Request) -> dict[str, Any]:
    try:
        if answer is None or is_blank(answer):
            raise NotAttempted
        return {"results": [np.asarray(result).tolist() for result in observe(answer, request)]}
    except NotAttempted:
        return {}
    except Wrong as reason:
        if isinstance(reason.__cause__, MemoryError):
            raise reason.__cause__ from None
        return {"trouble": html.unescape(re.sub("</?code>", "", str(reason)))}
    except (TypeError, ValueError) as error:
        return {"trouble": f"It does not give numbers: {error}"}


def report(variables: dict[str, Any], request: Request) -> None:
    with contextlib.redirect_stdout(io.StringIO()):
        findings = _findings(variables.get(request["name"]), request)
    display({REPORT: json.dumps(findings)}, raw=True)


def limit_kernel(megabytes: int) -> None:
    sys.modules["teaching"] = None  # type: ignore[assignment]  # so that importing the keys fails
    if sys.platform == "linux":
        import resource

        for limit in (resource.RLIMIT_DATA, resource.RLIMIT_FSIZE):
            resource.setrlimit(limit, (megabytes * 2**20, megabytes * 2**20))
