"""One colour and one dash pattern for each activation, throughout the course."""

import re
from collections.abc import Sequence
from typing import Any

INK, GREY, FAINT = "#222222", "#777777", "#dddddd"
CLASS_COLOURS = ("#0072B2", "#E69F00")
DASHES: tuple[Any, ...] = ("-", (0, (5, 2)), (0, (1, 1.3)), (0, (6, 1.5, 1.5, 1.5)), (0, (3, 1, 1, 1, 1, 1)))

# The first seven are Okabe and Ito's colours, which stay distinct under the common kinds of colour blindness.
_ACTIVATIONS = {
    "ψ": ("#D55E00", 0), "tanh": ("#0072B2", 1), "relu": ("#009E73", 3), "sigmoid": ("#CC79A7", 0),
    "φ": ("#56B4E9", 0), "softplus": ("#E69F00", 2), "identity": ("#000000", 2), "leaky relu": ("#117733", 1),
    "elu": ("#999933", 4), "gelu": ("#332288", 2), "silu": ("#882255", 1), "mish": ("#44AA99", 4),
    "sparsifying logistic": ("#882255", 2),
}  # fmt: skip
_NAMED = re.compile(rf"(?:rescaled |learnable |rectified )?({'|'.join(_ACTIVATIONS)})(?!\w|\([^\d])")
_OTHERS = ("#332288", "#AA4499", "#44AA99", "#999933", "#882255")
CURVE_COLOURS = sorted({*_OTHERS, *(colour for colour, _ in _ACTIVATIONS.values())} - {"#000000"})


def pen(label: str, taken: Sequence[tuple[str, Any]]) -> tuple[str, Any]:
    """The colour and dashes for a curve: its activation's if the label begins with one, and not yet `taken`."""
    if match := _NAMED.match(label.lower()):
        colour, own = _ACTIVATIONS[match[1]]
        order = [own, *(i for i in range(len(DASHES)) if i != own)]
        dashes = order[sum(used == colour for used, _ in taken) % len(DASHES)]
    else:
        dashes = sum(used in _OTHERS for used, _ in taken) % len(DASHES)
        colour = _OTHERS[dashes]
    return colour, DASHES[dashes]
