"""The committed lessons, with a recording in place of each picture. Recordings are kept for the next build."""

import base64
import hashlib
import io
import json
import os
import shutil
from dataclasses import dataclass
from multiprocessing.pool import ThreadPool
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import nbformat
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbformat.v4 import new_code_cell, new_notebook
from PIL import Image

import course_lib
from course_lib.notebook_files import decode, execute
from course_lib.originals import original
from course_lib.whole_files import write_whole

from ..kernels import despite_false_starts
from .panels import store
from .recorder import RECORDING, Recording

CACHE = Path(__file__).parents[2] / ".recordings_cache"
_MOST_KERNELS = 4
_LISTEN = """
from teaching.recording.recorder import Recorder as _Recorder
_recorder = _Recorder({folder!r})
_recorder.listen()
"""


@dataclass
class Lesson:
    path: Path
    notebook: Any
    pictures: Path  # the folder that holds the files which its recordings name
    failure: str = ""  # why it did not run. It then has its stored pictures, which stand still

    @property
    def title(self) -> str:
        return str(self.notebook.cells[0].source.splitlines()[0].removeprefix("# "))


def recordings_in(cell: Any) -> list[Recording]:
    return [
        output.data[RECORDING] for output in cell.get("outputs", []) if RECORDING in output.get("data", {})
    ]


def record_all(paths: list[Path]) -> list[Lesson]:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # each kernel gets one core
    # The threads only wait for their kernels. Unlike an executor's, they end with the program on Ctrl-C.
    with ThreadPool(min(os.process_cpu_count() or 1, _MOST_KERNELS)) as pool:
        return pool.map(record, paths, chunksize=1)


def record(path: Path) -> Lesson:
    notebook = decode(original(path))
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    folder = CACHE / path.stem / _fingerprint(cells)
    saved = folder / "outputs.json"  # written last, so that an interrupted recording starts afresh
    if not saved.exists():
        # One write, so that the threads' lines do not run together.
        print(f"Running {path.name} to record its pictures.\n", end="", flush=True)
        shutil.rmtree(folder.parent, ignore_errors=True)
        folder.mkdir(parents=True)
        try:
            outputs = _run(cells, folder)
        except (CellExecutionError, DeadKernelError) as error:
            failure = (
                f"{error.ename}: {error.evalue}" if isinstance(error, CellExecutionError) else str(error)
            )
            _keep_stored_pictures(cells, folder)
            return Lesson(path, notebook, folder, failure)
        write_whole(saved, json.dumps(outputs).encode())
    for cell, outputs in zip(cells, json.loads(saved.read_text(encoding="utf-8"))):
        cell.outputs = nbformat.from_dict(outputs)
    return Lesson(path, notebook, folder)


def _settings(cell: Any) -> dict[str, Any]:
    return {name: cell.metadata[name] for name in ("stops", "pictures") if name in cell.metadata}


def _fingerprint(cells: list[Any]) -> str:
    """Of all that a recording depends on. Prose and headlines can change without a new run."""
    digest = hashlib.sha256(json.dumps([[cell.source, _settings(cell)] for cell in cells]).encode())
    for package in (Path(course_lib.__file__).parent, Path(__file__).parent):
        for file in sorted(package.rglob("*")):
            if file.is_file() and file.suffix != ".pyc":
                digest.update(file.read_bytes())
    return digest.hexdigest()[:12]


def _run(cells: list[Any], folder: Path) -> list[list[Any]]:
    """Each cell's outputs. Text is taken from the same run as the pictures, so that their digits agree."""
    copies = [new_code_cell(cell.source) for cell in cells]
    script = [new_code_cell(_LISTEN.format(folder=str(folder)))]
    for cell, copy in zip(cells, copies):
        script += [new_code_cell(f"_recorder.settings = {_settings(cell)!r}"), copy]
    notebook = new_notebook()
    notebook.cells = script
    with TemporaryDirectory() as scratch:
        despite_false_starts(lambda: execute(notebook, Path(scratch)))
    # A finished progress bar leaves an empty output behind.
    return [[output for output in copy.outputs if output.get("data") != {}] for copy in copies]


def _keep_stored_pictures(cells: list[Any], folder: Path) -> None:
    for output in (output for cell in cells for output in cell.outputs):
        if "image/png" in output.get("data", {}):
            png = base64.b64decode(output.data.pop("image/png"))
            shown = output.metadata.pop("image/png")
            across, down = Image.open(io.BytesIO(png)).size
            panel = {"file": store(png, ".png", folder), "alt": shown["alt"], "width": shown["width"]}
            panel["height"] = round(shown["width"] * down / across)
            frame = {"at": [], "panels": [0], "note": ""}
            output.data[RECORDING] = {
                "kind": "still",
                "controls": [],
                "start": 0,
                "frames": [frame],
                "panels": [panel],
            }
