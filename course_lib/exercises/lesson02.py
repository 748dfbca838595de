"""Exercises for lesson 02."""

from collections.abc import Callable

import numpy as np

from ..maths.catalogue import sigmoid, tanh
from .checking import Exercise
from .judges import PROBES, Choice, Condition, Formula, Function, attempted

_S_IS_THE_SIGMOID = {"x": PROBES, "s": sigmoid(PROBES)}

second_derivative = Exercise(
    "second_derivative",
    Formula(
        "s (1 - s) (1 - 2s)",
        [
            ("1 - 2s", "That is the derivative in $s$. The chain rule needs another factor, $ds/dx$."),
            ("s (1 - s)^2", r"That is one term of the product rule. $1 - \sigma$ has a derivative too."),
        ],
        at=_S_IS_THE_SIGMOID,
    ),
    "Differentiate $s(1 - s)$ in $s$, then multiply by $ds/dx$, which you already know.",
    "answer = sp.diff(s * (1 - s), s) * s * (1 - s)",
    r"$\sigma'' = \sigma(1 - \sigma)(1 - 2\sigma)$. It is zero where $\sigma = 1/2$, so the slope peaks at $x = 0$.",
)

longer_wait = Exercise(
    "longer_wait",
    Choice(
        "c",
        [
            (
                "a",
                "That would be right if the speed were constant. But the slope is far smaller at 8 than at 6.",
            ),
            ("b", r"For large $x$, $\sigma'(x)$ is close to $e^{-x}$. What do two more units do to that?"),
            ("d", r"That is $e^4$. The gradient holds one factor of $\sigma'$, not two."),
        ],
    ),
    r"For large $x$ the denominator of $\sigma'$ is nearly 1. The wait is inversely proportional to what is left.",
    'letter = "c"',
    r"In the tail $\sigma' \approx e^{-x}$, so two more units multiply the wait by about $e^2 \approx 7.4$.",
)


def _rates_films(stars: Callable[[float], float]) -> str | None:
    values = np.array([float(attempted(stars, z)) for z in np.r_[-300, np.linspace(-3, 3, 21), 300]])
    if not np.allclose(values[[0, -1]], [1, 5], atol=0.02):
        return (
            f"At z = −300 and 300 it gives {round(values[0], 2):g} and {round(values[-1], 2):g}, not 1 and 5."
        )
    if not (np.diff(values) > 0).all():
        return "It is flat or falling somewhere between z = −3 and 3. It should keep rising, so that it has a gradient."
    return None


stars = Exercise(
    "stars",
    Condition(
        _rates_films,
        [
            (lambda z: 5 * sigmoid(z), "gives 0 and 5"),
            (lambda z: 1 + 4 * tanh(z), "gives -3 and 5"),
            (lambda z: np.clip(z, 1, 5), "flat"),
        ],
    ),
    "Stretch the sigmoid to the width of the range, then lift it.",
    """
    def stars(z):
        return 1 + 4 * cl.sigmoid(z)
    """,
    r"$1 + 4\sigma(z)$ and $3 + 2\tanh z$ both work. An exact 1 or 5 needs an infinite $z$, so such "
    r"targets saturate it.",
)

both_tails = Exercise(
    "both_tails",
    Function(
        sigmoid.derivative,
        [(np.array([z]),) for z in (1.0, -40.0, 40.0, -800.0, 800.0)],
        [
            (lambda z: np.exp(-z) / (1 + np.exp(-z)) ** 2, "The textbook form overflows on the far left."),
            (lambda z: np.exp(z) / (1 + np.exp(z)) ** 2, "That form overflows on the far right."),
        ],
        starter=lambda z: sigmoid(z) * (1 - sigmoid(z)),
        tails=True,
    ),
    r"`safe_sigmoid(40)` rounds to exactly 1. Can you write $1 - \sigma(z)$ without a subtraction?",
    """
    def sigmoid_slope(z):
        return cl.sigmoid(z) * cl.sigmoid(-z)
    """,
    r"Subtracting two nearly equal numbers leaves only their rounding. $1 - \sigma(z) = \sigma(-z)$ avoids it.",
)

cross_entropy = Exercise(
    "cross_entropy",
    Formula(
        "sigmoid(x) - y",
        [
            (
                "-y/sigmoid(x) + (1 - y)/(1 - sigmoid(x))",
                r"That is $dE/d\sigma$. Multiply by the chain rule's $\sigma'$.",
            ),
            (
                "(sigmoid(x) - y) sigmoid(x) (1 - sigmoid(x))",
                r"$\sigma'$ should cancel against the logarithms' denominators.",
            ),
        ],
        at=_S_IS_THE_SIGMOID,
    ),
    r"Differentiate in $\sigma$ first, put the result over one denominator, and multiply by $\sigma(1 - \sigma)$.",
    "answer = sigma - y",
    r"$dE/d\sigma = (\sigma - y)/(\sigma(1 - \sigma))$, so $\sigma'$ cancels and leaves $\sigma - y$. The worse the "
    "error, the larger the gradient. That rescues an output unit; hidden sigmoids still saturate.",
)
