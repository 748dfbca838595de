"""What the website and the slides share in the browser: templates, scripts, styles and pictures."""

import shutil
import subprocess
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ..recording.lessons import Lesson, recordings_in
from ..recording.recorder import Recording

HERE = Path(__file__).parent
PACKAGES = HERE / "node_modules"
STATIC = "_static"  # where Sphinx puts such files, and so where the decks expect them too
_FROM_NPM = {
    "katex": ["LICENSE", "dist/katex.min.js", "dist/katex.min.css", "dist/fonts/*.woff2"],
    "reveal.js": ["LICENSE", "dist/reveal.js", "dist/reveal.css", "dist/plugin/notes.js"],
}
_TEMPLATES = Environment(
    loader=FileSystemLoader(HERE / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}


def install() -> None:
    """Fetch the packages of package.json, unless that has been done."""
    wanted = (HERE / "package.json").read_bytes()
    stamp = PACKAGES / ".installed"
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    npm = shutil.which("npm")
    if npm is None:
        raise FileNotFoundError("KaTeX and reveal.js come from npm. Install Node.js, and try again.")
    print("Fetching KaTeX and reveal.js with npm, once.", flush=True)
    options = ["--no-package-lock", "--ignore-scripts", "--no-audit", "--no-fund"]
    if subprocess.call([npm, "install", *options], cwd=HERE):
        raise OSError("npm failed; the reason is above. Run this command again to retry.")
    stamp.write_bytes(wanted)


def render(template: str, **values: Any) -> str:
    return _TEMPLATES.get_template(template).render(**values)


def figure(recording: Recording, headline: str, root: str, run_link: str = "") -> str:
    """A recording as HTML, for a page from which `root` leads to the top folder."""
    pictures = f"{root}{STATIC}/pictures/"
    return render("figure.html", **recording, headline=headline, pictures=pictures, run_link=run_link)


def copy_static_files(lessons: list[Lesson], folder: Path) -> None:
    static = folder / STATIC
    shutil.copytree(HERE / "static", static, dirs_exist_ok=True)
    for package, patterns in _FROM_NPM.items():
        for file in (file for pattern in patterns for file in (PACKAGES / package).glob(pattern)):
            target = static / file.relative_to(PACKAGES)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, target)
    (static / "pictures").mkdir()
    for lesson in lessons:
        recordings = [recording for cell in lesson.notebook.cells for recording in recordings_in(cell)]
        for name in {panel["file"] for recording in recordings for panel in recording["panels"]}:
            shutil.copyfile(lesson.pictures / name, static / "pictures" / name)
