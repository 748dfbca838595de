"""Exercises for lesson 07."""

import math

import numpy as np

from ..maths.catalogue import psi, relu, tanh
from .checking import Exercise
from .judges import Choice, Formula, Function, Numbers

scaled_dip = Exercise(
    "scaled_dip",
    Numbers(
        (-math.log(2) / 3, -1 / 3),
        [
            ((-3 * math.log(2), -1 / 3), "Larger parameters squeeze the curve towards the origin."),
            ((-math.log(2) / 3, -1 / 9), "A sideways squeeze does not change any height."),
            ((-math.log(2), -1 / 3), "The shape is the same, but the scale is not."),
        ],
    ),
    r"Which of the solved cases has the same ratio $\mu/\lambda$?",
    "pair = (-sp.log(2) / 3, -sp.Rational(1, 3))",
    r"$\psi_{6,9}(x) = \psi_{2,3}(3x)$, so the dip is three times nearer to the origin, and just as deep.",
)

depth = Exercise(
    "depth",
    Formula(
        "-(lam/mu) exp((mu - lam) x)",
        [
            ("-exp((mu - lam) x)", "That is the far tail. At the dip there is a constant factor in front."),
            ("-(mu/lam) exp((mu - lam) x)", "The ratio is upside down."),
            (
                "(1 - exp(-lam x))/(1 + exp(-mu x))",
                r"That is $\psi$ anywhere. Use $h(x^*) = 0$ to remove the fraction.",
            ),
        ],
    ),
    r"Where a quotient $N/D$ has zero slope, $N'D = ND'$. So there, $N/D = N'/D'$.",
    "answer = sp.simplify(sp.diff(1 - sp.exp(-lam * x), x) / sp.diff(1 + sp.exp(-mu * x), x))",
    r"$\psi(x^*) = -\frac{\lambda}{\mu}e^{(\mu - \lambda)x^*}$. The exponential is below 1, so the dip is never "
    "deeper than $1/r$.",
)

who_is_right = Exercise(
    "who_is_right",
    Choice(
        "c",
        [
            ("a", "The sigmoid is monotonic, and its loss above has two minima."),
            (
                "b",
                "One example cannot show *always*. Set the explorer's target to −0.3, and count the minima.",
            ),
        ],
    ),
    "An example can show that something is possible, or that a guarantee is false. It cannot show a guarantee.",
    'letter = "c"',
    "The number of minima depends on the activation, the data and the loss together.",
)

never_falls = Exercise(
    "never_falls",
    Function(
        lambda g, z: (np.diff(g(z)) >= 0).all(),
        [(g, np.linspace(-3, 3, 7)) for g in (tanh, relu, psi())],
        [
            (lambda g, z: (np.diff(g(z)) > 0).all(), "A flat stretch is not a fall."),
            (lambda g, z: (np.diff(g(z)) >= 0).any(), "It must hold between *every* pair of neighbours."),
            (lambda g, z: (g(z) >= 0).all(), "That tests the sign of the values, not of their changes."),
        ],
    ),
    "`np.diff` gives the change from each entry to the next.",
    """
    def never_falls(g, z):
        return bool(np.all(np.diff(g(z)) >= 0))
    """,
    "A grid can reveal a dip, but it can also step over a narrow one. That is why we proved ψ's with algebra.",
)
