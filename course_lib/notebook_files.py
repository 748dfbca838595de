"""The lessons as files: copy them, fill in their solutions, and refresh their stored outputs."""

import importlib
import re
from pathlib import Path
from typing import Any

import nbformat

_PACKAGE = Path(__file__).parent
_CHECK = re.compile(r"^ex\.(\w+)\.check\((\w+)\)\Z", re.MULTILINE)
_WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


def lesson_paths() -> list[Path]:
    """Inside the package when it came from a wheel, and beside it in a checkout."""
    folder = _PACKAGE / "lessons" if (_PACKAGE / "lessons").is_dir() else _PACKAGE.parent / "notebooks"
    return sorted(folder.glob("[0-9][0-9]_*.ipynb"))


def read(path: Path) -> Any:
    return nbformat.read(path, as_version=4)


def with_solutions(path: Path) -> Any:
    """The lesson with each exercise's answer replaced by its solution, and that cell's stale output removed."""
    notebook = read(path)
    questions = importlib.import_module(f"course_lib.exercises.lesson{path.name[:2]}")
    for cell in notebook.cells:
        if cell.cell_type == "code" and (check := _CHECK.search(cell.source)):
            answer = re.search(rf"^(def {check[2]}\(|{check[2]} =)", cell.source, re.MULTILINE)
            preamble = cell.source[: answer.start() if answer else check.start()]
            cell.source = f"{preamble}{getattr(questions, check[1]).solution_code}\n\n{check[0]}"
            cell.outputs, cell.execution_count = [], None
    return notebook


def copy_lessons(folder: Path, solutions: bool = False) -> tuple[list[Path], list[Path]]:
    """Returns the files written, and those left alone because they already exist."""
    folder.mkdir(parents=True, exist_ok=True)
    written, kept = [], []
    for path in lesson_paths():
        text = nbformat.writes(with_solutions(path) if solutions else read(path))
        try:
            with (folder / path.name).open("x", encoding="utf-8") as file:
                file.write(text + "\n")
            written.append(folder / path.name)
        except FileExistsError:
            kept.append(folder / path.name)
    return written, kept


def execute(notebook: Any) -> Any:
    from nbclient import NotebookClient

    return NotebookClient(
        notebook, timeout=600, record_timing=False, store_widget_state=False, coalesce_streams=True
    ).execute()


def refresh(path: Path) -> None:
    """Run a lesson and store its outputs, with pictures in place of widgets. A failure leaves the file as it was."""
    notebook = execute(read(path))
    notebook.metadata = {"kernelspec": notebook.metadata.kernelspec, "language_info": {"name": "python"}}
    for cell in notebook.cells:
        for output in list(cell.get("outputs", [])):
            data = output.get("data", {})
            if data.pop(_WIDGET_VIEW, None) and "image/png" not in data:  # a progress bar
                cell.outputs.remove(output)
    nbformat.write(notebook, path)
