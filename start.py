"""Install the course into .venv if need be, and run it.

python start.py [OPTION ...]            open your own copies of the lessons in JupyterLab
python start.py test [OPTION ...]       run the tests and the lessons
python start.py copy FOLDER             write clean lessons into a folder
python start.py solutions FOLDER        the same, with the solutions filled in
python start.py refresh [NOTEBOOK ...]  run notebooks and store their outputs
python start.py site FOLDER             build the website
python start.py slides FOLDER           write a deck for each lesson, and every figure as SVG
python start.py homework ...            hand out homework, mark it, or print an exam
"""

from __future__ import annotations  # so that an old Python gets as far as the message about its version

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
HOME = ROOT / ".venv"
OWN_COPIES = "my_lessons"
WINDOWS = os.name == "nt"
SCRIPTS = HOME / ("Scripts" if WINDOWS else "bin")
PYTHON = str(SCRIPTS / ("python.exe" if WINDOWS else "python"))
DEEPEST_ON_WINDOWS = 97  # characters; some of the installed files have long names, and paths end at 260

# Each command for teachers has a module that runs it, and an extra of pyproject.toml that holds its tools.
TEACHING = {
    "site": ("teaching.site", "publishing"),
    "slides": ("teaching.slides", "publishing"),
    "homework": ("teaching.homework", "homework"),
}


def environment_works() -> bool:
    """It stops working when the Python that made it is removed, or upgraded to another version."""
    try:
        return subprocess.run([PYTHON, "-I", "-c", "import pip"], capture_output=True).returncode == 0
    except OSError:
        return False


def fingerprint() -> str:
    """An install is out of date once the dependencies change or the folder moves."""
    return hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()


def install_step(*command: str) -> None:
    if subprocess.call([PYTHON, "-m", *command], cwd=ROOT):
        sys.exit(f"The install failed; the reason is above. {advice()}")


def install() -> None:
    stamp = HOME / "installed"  # written last, so that an interrupted install starts afresh
    unfinished = HOME / "installing"
    works = environment_works() and not unfinished.exists()
    if works and stamp.exists() and stamp.read_text() == fingerprint():
        return
    print("Installing the course into .venv. This takes a few minutes, once.", flush=True)
    if not works:  # a .venv that this script did not make is never cleared
        venv.create(HOME, clear=stamp.exists() or unfinished.exists(), symlinks=not WINDOWS)
    unfinished.touch()
    install_step("ensurepip")
    install_step("pip", "install", "-r", "requirements.txt")
    unfinished.unlink()
    stamp.write_text(fingerprint())


def install_extra(extra: str) -> None:
    stamp = HOME / f"installed-{extra}"
    if stamp.exists() and stamp.read_text() == fingerprint():
        return
    print(f"Installing the tools for {extra} into .venv, once.", flush=True)
    install_step("pip", "install", "--quiet", "-e", f".[{extra}]")
    stamp.write_text(fingerprint())


def advice() -> str:
    if WINDOWS and len(str(ROOT)) > DEEPEST_ON_WINDOWS:
        return r"This folder's path is too long for Windows. Move it to a shorter one, such as C:\course."
    return "Run this command again to retry."


def run(*command: str, folder: Path | None = ROOT) -> int:
    """Run a module in .venv. It gets this folder's path directly too, since macOS skips a hidden .pth file."""
    environment = dict(os.environ)
    for name, first in (("PATH", SCRIPTS), ("PYTHONPATH", ROOT)):
        environment[name] = os.pathsep.join(filter(None, [str(first), environment.get(name)]))
    child = subprocess.Popen([PYTHON, "-m", *command], cwd=folder, env=environment)
    while True:
        try:
            return child.wait()
        except KeyboardInterrupt:  # the child got Ctrl-C too, and may be asking whether to stop
            continue


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 13):  # noqa: UP036
        sys.exit("The course needs Python 3.13 or later. It is made for 3.15.")
    command = arguments[0] if arguments else ""
    if command in ("-h", "--help"):
        print(__doc__)
        return 0
    install()
    if command in ("copy", "solutions", "refresh"):
        return run("course_lib", *arguments, folder=None)  # paths mean what they mean where they were typed
    if command in TEACHING:
        module, extra = TEACHING[command]
        install_extra(extra)
        return run(module, *arguments[1:], folder=None)
    if command == "test":
        run("course_lib", "own", OWN_COPIES, "--answered-only")
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # each process gets one core
        return run("pytest", "--nbval", "--numprocesses=logical", "--maxprocesses=4", *arguments[1:])
    run("course_lib", "own", OWN_COPIES)
    return run("jupyterlab", f"--LabApp.default_url=/lab/tree/{OWN_COPIES}/00_start_here.ipynb", *arguments)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
