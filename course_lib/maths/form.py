"""What all members of a family share: the formula, its safe second form, and its compiled code."""

from dataclasses import dataclass
from functools import lru_cache

import sympy as sp

from .calculus import differentiate
from .kernel import Kernel
from .program import translate
from .symbols import x
from .tails import folded, without_cancellation

Outputs = tuple[sp.Symbol | None, ...]  # None asks for the value, a symbol for the derivative in it


@dataclass(frozen=True)
class Form:
    textbook: sp.Expr
    parameters: tuple[sp.Symbol, ...] = ()
    safe: tuple[
        sp.Expr, ...
    ] = ()  # an equal formula that cannot overflow, or one for x > 0 and one for x ≤ 0
    floors: tuple[
        tuple[sp.Symbol, sp.Expr], ...
    ] = ()  # (parameter, the earlier one or the 0 that it must exceed)
    rule: str = ""  # the floors in words

    @property
    def safest(self) -> sp.Expr:
        if len(self.safe) == 2:
            return sp.Piecewise((self.safe[0], x > 0), (self.safe[1], True))
        return self.safe[0] if self.safe else self.textbook


@lru_cache(maxsize=256)
def compiled(form: Form, outputs: Outputs) -> Kernel:
    def output(symbol: sp.Symbol | None) -> sp.Expr:
        sides = [
            side if symbol is None else without_cancellation(differentiate(side, symbol))
            for side in form.safe or (form.textbook,)
        ]
        return folded(*sides) if len(sides) == 2 else sides[0]

    return Kernel(translate([output(symbol) for symbol in outputs]), form.parameters)
