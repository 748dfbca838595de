"""The lessons as files: find them, fill in their solutions, run them, and store their outputs."""

import importlib
import re
import subprocess
from collections.abc import Callable
from copy import deepcopy
from pathlib import Path
from typing import Any

import nbformat

from course_saving import WIDGET_VIEW

from .whole_files import write_whole

_PACKAGE = Path(__file__).parent
_CHECK = re.compile(r"^ex\.(\w+)\.check\((\w+)\)\Z", re.MULTILINE)


def lessons_folder() -> Path:
    """Inside the package when it came from a wheel, and beside it in a checkout."""
    return _PACKAGE / "lessons" if (_PACKAGE / "lessons").is_dir() else _PACKAGE.parent / "notebooks"


def lesson_paths() -> list[Path]:
    """JupyterLab's duplicates, such as 02_sigmoid-Copy1, are not among them."""
    return sorted(path for path in lessons_folder().glob("*.ipynb") if re.fullmatch(r"\d\d_\w+", path.stem))


def decode(data: bytes) -> Any:
    try:
        return nbformat.reads(data.decode("utf-8-sig"), as_version=4)
    except (ValueError, AssertionError, AttributeError, nbformat.ValidationError):
        raise ValueError("it is not a notebook") from None


def encode(notebook: Any) -> bytes:
    return str(nbformat.writes(notebook) + "\n").encode()


def read(path: Path) -> Any:
    return decode(path.read_bytes())


def exercise_in(name: str, cell: Any) -> Any:
    """The exercise that this cell of the lesson `name` checks, or None."""
    if cell.cell_type == "code" and (check := _CHECK.search(cell.source)):
        return getattr(importlib.import_module(f"course_lib.exercises.lesson{name[:2]}"), check[1])
    return None


def with_solutions(name: str, notebook: Any) -> Any:
    """Replaces each exercise's answer by its solution, and removes that cell's stale output."""
    for cell in notebook.cells:
        if (exercise := exercise_in(name, cell)) and (check := _CHECK.search(cell.source)):
            answer = re.search(rf"^(def {check[2]}\(|{check[2]} =)", cell.source, re.MULTILINE)
            preamble = cell.source[: answer.start() if answer else check.start()]
            cell.source = f"{preamble}{exercise.solution_code}\n\n{check[0]}"
            cell.outputs, cell.execution_count = [], None
    return notebook


def execute(notebook: Any, folder: Path | None = None, before_each: Callable[..., None] | None = None) -> Any:
    """Run every cell, with `folder` as the working directory."""
    from nbclient import NotebookClient

    client = NotebookClient(
        notebook,
        resources={"metadata": {"path": folder}},
        on_cell_start=before_each,
        timeout=None,
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
    )
    # If execute() started the kernel and it died at once, nbclient would print a traceback when Python exits.
    # What goes to DEVNULL is the kernel's own log. What cells print is in their outputs.
    with client.setup_kernel(cleanup_kc=False, stderr=subprocess.DEVNULL):
        return client.execute()


def refresh(path: Path) -> None:
    """Run a notebook and store its outputs, with pictures in place of widgets."""
    from jupyter_client.kernelspec import NoSuchKernel
    from nbclient.exceptions import CellExecutionError, DeadKernelError

    before = path.read_bytes()
    notebook = decode(before)
    metadata = deepcopy(notebook.metadata)  # running would add this machine's versions
    started: list[int] = []
    try:
        execute(notebook, path.resolve().parent, lambda cell, cell_index: started.append(cell_index))
    except CellExecutionError:
        # The exception itself has no name for an error that arose while an output was being shown.
        *_, failure = (output for output in notebook.cells[started[-1]].outputs if "ename" in output)
        raise ValueError(f"cell {started[-1] + 1} raised {failure.ename}: {failure.evalue}") from None
    except (DeadKernelError, NoSuchKernel) as error:
        raise ValueError(str(error)) from None
    notebook.metadata = metadata
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = [output for output in cell.outputs if _without_its_widget(output)]
    write_whole(path, encode(notebook), replacing=before)


def _without_its_widget(output: Any) -> bool:
    """Drops the output's widget, which died with the kernel. Returns whether anything is left to show."""
    if "data" not in output:
        return True
    had_widget = output.data.pop(WIDGET_VIEW, None)
    return "image/png" in output.data if had_widget else bool(output.data)
