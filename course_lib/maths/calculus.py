"""Symbolic derivatives under the course's convention: at a kink, take the slope on the left."""

from functools import lru_cache

import sympy as sp
from sympy.core.relational import Relational

from .symbols import x

_CASES = {
    sp.Abs: lambda u: sp.Piecewise((u, u > 0), (-u, True)),
    sp.sign: lambda u: sp.Piecewise((1, u > 0), (-1, u < 0), (0, True)),
    sp.Heaviside: lambda u, middle: sp.Piecewise((1, u > 0), (0, u < 0), (middle, True)),
    sp.Max: lambda u, *rest: sp.Piecewise((u, u > sp.Max(*rest)), (sp.Max(*rest), True)),
    sp.Min: lambda u, *rest: sp.Piecewise((u, u < sp.Min(*rest)), (sp.Min(*rest), True)),
}


@lru_cache(maxsize=256)
def in_cases(expr: sp.Expr) -> sp.Expr:
    """The same function as a sum of flat `Piecewise` terms, with no |·|, max, min or sign left."""
    while expr.has(*_CASES):
        expr = expr.replace(lambda node: node.func in _CASES, lambda node: _CASES[node.func](*node.args))
    # Term by term: folding a whole sum of n hinges would make 2ⁿ cases.
    folded = sp.Add(*(sp.piecewise_fold(term) for term in sp.Add.make_args(expr)))
    return folded.replace(lambda node: node.is_Pow and node.base == 0, lambda _: sp.S.Zero)


def just_left(test: Relational) -> sp.Basic:
    """What `test` says a hair to the left of x."""
    if not test.has(x):
        return test
    if isinstance(test, sp.Eq | sp.Ne):
        return sp.S(isinstance(test, sp.Ne))
    gap = test.gts - test.lts
    trend = sp.diff(gap, x)
    if trend.is_number:
        return (test.weak if trend < 0 else test.strict).canonical
    return (gap > 0) | (sp.Eq(gap, 0, evaluate=False) & (trend < 0))


@lru_cache(maxsize=256)
def differentiate(expr: sp.Expr, symbol: sp.Symbol = x) -> sp.Expr:
    cases = in_cases(expr)
    if symbol == x:
        cases = cases.xreplace({test: just_left(test) for test in cases.atoms(Relational)})
    slope = sp.diff(cases, symbol)
    # SymPy writes (uᵖ)′ as p·uᵖ/u, which is 0/0 at u = 0.
    return sp.powsimp(slope, deep=True) if any(p.exp.free_symbols for p in slope.atoms(sp.Pow)) else slope


def branch_at(expr: sp.Expr, point: sp.Expr) -> sp.Expr:
    """The smooth formula that `expr` follows at `point`."""
    cases = in_cases(expr)
    return cases.xreplace({test: sp.S(bool(test.subs(x, point))) for test in cases.atoms(Relational)})
