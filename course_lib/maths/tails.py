"""Rewrite formulas so that their tails keep their digits and nothing overflows."""

import sympy as sp

from .program import Decay
from .symbols import x


def without_cancellation(slope: sp.Expr) -> sp.Expr:
    """Use tanh²u = 1 − 4d/(1 + d)² with d = e^(−2|u|): SymPy's 1 − tanh²u is 0 long before it should be."""

    def square(node: sp.Expr) -> sp.Expr:
        small = Decay(2 * sp.Abs(node.base.args[0]))
        return 1 - 4 * small / (1 + small) ** 2

    return slope.replace(lambda node: node.is_Pow and node.exp == 2 and node.base.func == sp.tanh, square)


def folded(right: sp.Expr, left: sp.Expr) -> sp.Expr:
    """`right` for x > 0 and `left` elsewhere, both written in |x|.

    Each side is then evaluated only where it is safe, and the two share their exponentials.
    """
    size = sp.Symbol("size", positive=True)
    sides = [_tidy(right.subs(x, size)), _tidy(left.subs(x, -size))]
    shared = sp.Mul(*(set(sp.Mul.make_args(sides[0])) & set(sp.Mul.make_args(sides[1]))))
    right, left = (side / shared for side in sides)
    return (shared * sp.Piecewise((right, x > 0), (left, True))).xreplace({size: sp.Abs(x)})


def _tidy(side: sp.Expr) -> sp.Expr:
    def decay(exponent: sp.Expr) -> sp.Expr:
        times, rest = (-exponent).as_coeff_Mul()
        return Decay(rest) ** times if times.is_Integer and times > 0 else Decay(-exponent)

    side = side.replace(sp.exp, decay)
    candidates = [sp.factor_terms(side)]
    if len(side.atoms(Decay)) == 1:  # factoring pays, and is quick, with one exponential
        candidates.append(sp.factor(side))
    return min(candidates, key=sp.count_ops)
