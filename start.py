"""`python start.py` opens the course; `python start.py test` tests it. Other arguments are passed on."""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
HOME = ROOT / ".venv"
SCRIPTS = HOME / ("Scripts" if os.name == "nt" else "bin")
PYTHON = str(SCRIPTS / ("python.exe" if os.name == "nt" else "python"))


def install() -> None:
    stamp = HOME / "installed"  # written last, so that an interrupted install starts afresh
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    if stamp.exists() and stamp.read_text() == wanted and Path(PYTHON).exists():
        return
    print("Installing the course into .venv. This takes a few minutes, once.", flush=True)
    unfinished = HOME / "installing"
    venv.create(HOME, clear=unfinished.exists(), symlinks=os.name != "nt")
    unfinished.touch()
    for step in (["ensurepip"], ["pip", "install", "-r", "requirements.txt"]):
        if subprocess.call([PYTHON, "-m", *step], cwd=ROOT):
            sys.exit("The install failed; the reason is above. Run this command again to retry.")
    unfinished.unlink()
    stamp.write_text(wanted)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("The course needs Python 3.11 or later.")
    install()
    if arguments[:1] == ["test"]:
        command = ["pytest", "--nbval", *arguments[1:]]
    else:
        command = ["jupyterlab", "--LabApp.default_url=/lab/tree/notebooks/00_start_here.ipynb", *arguments]
    path = f"{SCRIPTS}{os.pathsep}{os.environ.get('PATH', '')}"
    child = subprocess.Popen([PYTHON, "-m", *command], cwd=ROOT, env={**os.environ, "PATH": path})
    while True:
        try:
            return child.wait()
        except KeyboardInterrupt:  # the child got Ctrl-C too, and may be asking whether to stop
            continue


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
