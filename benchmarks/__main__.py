"""Time every feature beside its rival, and print Markdown tables. Needs Linux, Chromium and the dev extras."""

import argparse
import os
import sys
from collections.abc import Callable, Iterator
from itertools import chain

from .timing import Row

SECTIONS = (
    "sliders",
    "simulations",
    "training",
    "evaluation",
    "responses",
    "lessons",
    "memory",
    "model",
    "website",
)


def _section(name: str) -> Iterator[Row]:
    if name in ("sliders", "simulations"):
        from . import in_browser
        from .lab import running_lab

        with running_lab() as lab:
            yield from (
                in_browser.sliders(lab)
                if name == "sliders"
                else chain(in_browser.simulations(lab), in_browser.playground(lab))
            )
    elif name in ("training", "evaluation"):
        from . import numerics

        yield from getattr(numerics, name)()
    elif name == "model":
        from .language_model import first_logits

        yield from first_logits()
    elif name == "website":
        from .website import website

        yield from website()
    else:
        from . import in_kernel

        responses: list[Callable[[], Iterator[Row]]] = [
            in_kernel.start_up,
            in_kernel.first_calls,
            in_kernel.exercises,
        ]
        for measure in responses if name == "responses" else [getattr(in_kernel, name)]:
            yield from measure()


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=SECTIONS, default=SECTIONS)
    sections = parser.parse_args().only
    # Before NumPy loads. Each would slow one side only: a forced core type slows NumPy and not PyTorch, and
    # without cached bytecode a checkout is compiled at every import, while installed packages are not.
    for variable in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE", "PYTHONDONTWRITEBYTECODE"):
        os.environ.pop(variable, None)
    os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1", MKL_NUM_THREADS="1")
    short = 0
    for name in sections:
        print(f"\n### {name.capitalize()}\n\n| What | Here | Beside | Result | Goal |\n|:--|--:|--:|--:|:--|")
        for *cells, holds in _section(name):
            short += holds is False
            print("|", " | ".join(map(str, cells)) + " **missed**" * (holds is False), "|", flush=True)
    print(f"\nRows that miss their goal: {short}.")
    return int(short > 0)


if __name__ == "__main__":
    sys.exit(main())
