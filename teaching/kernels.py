"""Kernels that start side by side can choose the same port, and then one of them dies before it has run a cell."""

from collections.abc import Callable

_RETRIES = 2


def despite_false_starts(run_notebook: Callable[[], object]) -> None:
    for _ in range(_RETRIES):
        try:
            run_notebook()
            return
        except RuntimeError as error:
            if "died before replying" not in str(error):  # jupyter_client has no class for this
                raise
    run_notebook()
