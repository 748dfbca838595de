"""nbgrader's step that runs a notebook, with limits, an empty folder, and a bare environment."""

import math
import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import matplotlib
from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_output
from nbgrader.preprocessors import Execute
from traitlets import Integer

from ..kernels import despite_false_starts
from .keys import request_for
from .probe import REPORT
from .problems import load

STOPPED = "Stopped"  # the error in a cell that was left out
_HERE = Path(__file__).parent
_PROBE = "__import__('_marking.probe').probe"  # whatever names the student has used
_MOST_OUTPUT = 500_000  # characters for one cell
_SAFE_OUTPUTS = ("text/plain", "image/png", REPORT)


def _environment(folder: str) -> dict[str, str]:
    needed = {name: os.environ[name] for name in ("SYSTEMROOT", "LD_LIBRARY_PATH") if name in os.environ}
    homes = dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP", "MPLCONFIGDIR"), folder)
    paths = {"PATH": os.defpath, "PYTHONPATH": str(_HERE.parents[1])}
    # One thread each, and a stray %pip install fetches nothing.
    switches = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "PIP_NO_INDEX", "PYTHONUTF8"), "1")
    return needed | homes | paths | switches


def _furnish(folder: Path) -> None:
    (folder / "_marking").mkdir()
    for file in ("form.py", "probe.py"):
        shutil.copy(_HERE / file, folder / "_marking")
    # Or matplotlib would search the whole machine for fonts, once for every student.
    for fonts in Path(matplotlib.get_cachedir()).glob("fontlist-*.json"):
        shutil.copy(fonts, folder)


class Run(Execute):
    """A cell that hangs, or kills the kernel, is left out, and the notebook starts again without it."""

    seconds = Integer(20, help="The time for one cell").tag(config=True)
    total_seconds = Integer(120, help="The time for one submission").tag(config=True)
    megabytes = Integer(2000, help="The kernel's memory, on Linux").tag(config=True)

    def preprocess(self, nb: NotebookNode, resources: Any = None, km: Any = None) -> tuple[NotebookNode, Any]:
        self.parts = {part.name: part for part in load(resources["nbgrader"]["assignment"]).parts.values()}
        self.deadline = time.monotonic() + self.total_seconds
        self.left_out: dict[int, str] = {}
        self.interrupt_on_timeout = False  # an interrupt can be ignored
        self.shutdown_kernel = "immediate"
        self.record_timing = False
        self.store_widget_state = False
        while not self._runs_to_the_end(nb, resources) and time.monotonic() < self.deadline:
            pass
        if time.monotonic() >= self.deadline:
            nb.metadata.homework.notes.append(f"The notebook was stopped after {self.total_seconds} seconds.")
        for index, cause in self.left_out.items():
            nb.cells[index].outputs = [new_output("error", ename=STOPPED, evalue=cause, traceback=[cause])]
        return nb, resources

    def _runs_to_the_end(self, nb: NotebookNode, resources: Any) -> bool:
        self.running: int | None = None
        try:
            despite_false_starts(partial(super().preprocess, nb, resources))
            return True
        except (CellTimeoutError, DeadKernelError, MemoryError) as error:
            if self.running is None:  # no student's code has run, so the fault is not theirs
                raise
            causes = {CellTimeoutError: "ran out of time", DeadKernelError: "crashed the kernel"}
            cause = causes.get(type(error), "ran out of memory")
            self.left_out[self.running] = f"It {cause}."
            nb.metadata.homework.notes.append(f"{_place(nb, self.running)} {cause}, and was left out.")
            return False

    @contextmanager
    def setup_kernel(self, **_: Any) -> Iterator[None]:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            _furnish(Path(folder))
            quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
            with super().setup_kernel(cwd=folder, env=_environment(folder), **quiet):
                self.timeout = 300
                start = f"{_PROBE}.limit_kernel({self.megabytes})"
                if errors := _errors(self._outputs_of(start, 0)):
                    raise RuntimeError(f"The kernel cannot load the course: {errors[0].evalue}")
                yield

    def preprocess_cell(self, cell: NotebookNode, resources: Any, index: int) -> tuple[NotebookNode, Any]:
        seconds_left = self.deadline - time.monotonic()
        if cell.cell_type != "code" or index in self.left_out or seconds_left <= 0:
            return cell, resources
        code = cell.source
        if cell.id in self.parts:  # the check of form gives way to a report of the answer
            code = f"{_PROBE}.report(globals(), {request_for(self.parts[cell.id])})"
        self.running = index
        self.timeout = min(self.seconds, math.ceil(seconds_left))
        cell.outputs = self._outputs_of(code, index)
        if any(error.ename == "MemoryError" for error in _errors(cell.outputs)):
            raise MemoryError
        return cell, resources

    def on_cell_executed(self, **details: Any) -> None:
        """After `exit()`, the kernel ends a moment later. That must not be blamed on the next cell."""
        super().on_cell_executed(**details)
        if any(
            item.get("source") == "ask_exit"
            for item in details["execute_reply"]["content"].get("payload", [])
        ):
            raise DeadKernelError

    def _outputs_of(self, code: str, index: int) -> list[NotebookNode]:
        self.room = _MOST_OUTPUT
        kept = self.nb.cells[index]
        try:
            return self.execute_cell(new_code_cell(code), index).outputs
        finally:
            self.nb.cells[index] = kept  # nbclient puts the cell that it ran there

    def process_message(self, msg: dict[str, Any], cell: NotebookNode, cell_index: int) -> Any:
        """Keep only so much output, and only kinds that cannot act in the teacher's browser."""
        content = msg["content"]
        if msg["msg_type"] in ("stream", "display_data", "execute_result", "error"):
            content.pop("transient", None)
            if "data" in content:
                content["data"] = {
                    kind: data for kind, data in content["data"].items() if kind in _SAFE_OUTPUTS
                }
            self.room -= len(str(content))
            if self.room < 0:
                return None
        elif msg["msg_type"] != "status":
            return None
        return super().process_message(msg, cell, cell_index)


def _errors(outputs: list[NotebookNode]) -> list[NotebookNode]:
    return [output for output in outputs if output.output_type == "error"]


def _place(nb: NotebookNode, index: int) -> str:
    """A cell, in words: by the last question above it."""
    questions = [cell for cell in nb.cells[:index] if cell.id.endswith("-question")]
    return f"A cell of {questions[-1].source.split()[0].strip('*')}" if questions else "A cell above 1a"
