"""Write activations.md and the pictures beside it, from the library: `python docs/make_sheet.py`."""

import math
from pathlib import Path

import numpy as np
import sympy as sp

import course_lib as cl
from course_lib.views.canvas import Canvas
from course_lib.views.chart import Picture
from course_lib.views.style import pen

HERE = Path(__file__).parent
_HEAD = """# The activations on one page

`python docs/make_sheet.py` writes this page from the library. Families are shown at their default
parameters. A range is given by its bounds. At a kink, the derivative is the slope on the left.

{pictures}

| Name | Formula | Derivative | Range | Gain |
|:--|:--|:--|:--|--:|
"""


def as_latex(expr: sp.Expr) -> str:
    """With short decimals, and without \\operatorname, which GitHub refuses."""
    rounded = expr.xreplace({number: number.evalf(5) for number in expr.atoms(sp.Float)})
    return str(sp.latex(rounded, ln_notation=True)).replace(r"\operatorname", r"\mathrm")


def groups() -> list[list[str]]:
    """The built-ins' names, in even rows of four at most."""
    names = list(cl.catalogue())
    return [row.tolist() for row in np.array_split(names, math.ceil(len(names) / 4))]


def panel(act: cl.Activation) -> cl.Chart:
    z = np.linspace(-4, 4, 401)
    colour, _ = pen(act.name, [])
    chart = cl.Chart(title=act.family, xlim=(-4, 4), ylim=(-1.9, 2.2))
    chart.guide(z, act.derivative(z), "slope")
    return chart.line(z, act(z), color=colour)


def page() -> str:
    rows = []
    ranges = {}
    for name, act in cl.catalogue().items():
        call = ", ".join(f"{key}={value:g}" for key, value in act.parameters.items())
        # GitHub's $`…`$ keeps Markdown away from the backslashes.
        formulas = [f"$`{as_latex(expr)}`$" for expr in (act.expr, act.derivative_expr)]
        bounds = ranges[name] = " to ".join(map(str, cl.analyse(act).range))
        cells = [f"`{name}({call})`" if call else f"`{name}`", *formulas, bounds, f"{cl.gain(act):.3f}"]
        rows.append(f"| {' | '.join(cells)} |\n")
    pictures = []
    for number, names in enumerate(groups(), start=1):
        findings = "; ".join(f"{name} spans {ranges[name]}" for name in names)
        pictures.append(f"![Values and slopes: {findings}](pictures/sheet{number}.png)")
    return _HEAD.format(pictures="\n".join(pictures)) + "".join(rows)


def save(picture: Picture, name: str) -> None:
    canvas = Canvas()
    canvas.draw(picture)
    (HERE / "pictures" / name).write_bytes(canvas.png(compact=True))


def main() -> None:
    (HERE / "activations.md").write_text(page(), encoding="utf-8")
    for number, names in enumerate(groups(), start=1):
        charts = [panel(cl.catalogue()[name]) for name in names]
        save(Picture(charts, height=1.15), f"sheet{number}.png")


if __name__ == "__main__":
    main()
