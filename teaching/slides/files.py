"""Write the decks, and the lessons' figures as SVG."""

import re
import shutil
import unicodedata
from pathlib import Path

from .. import outline, web
from ..recording.lessons import Lesson, recordings_in
from .deck import slides_of


def write_decks(lessons: list[Lesson], folder: Path, root: str) -> None:
    """`root` leads from `folder` to the one that holds the static files."""
    folder.mkdir(exist_ok=True)
    static = root + web.STATIC
    for lesson in lessons:
        deck = web.render("deck.html", title=lesson.title, slides=slides_of(lesson, root), static=static)
        (folder / f"{lesson.path.stem}.html").write_text(deck, encoding="utf-8")
    index = web.render("decks.html", parts=outline.parts(lessons), static=static)
    (folder / "index.html").write_text(index, encoding="utf-8")


def write_figures(lessons: list[Lesson], folder: Path) -> None:
    """A folder for each lesson. A figure is numbered, and named after the start of its headline."""
    for lesson in lessons:
        cells = lesson.notebook.cells
        figures = [(cell, each["svg"]) for cell in cells for each in recordings_in(cell) if "svg" in each]
        (folder / lesson.path.stem).mkdir(parents=True)
        for number, (cell, svg) in enumerate(figures, 1):
            plain = unicodedata.normalize("NFKC", cell.metadata.get("headline", "")).lower()
            name = "_".join([f"{number:02}", *re.findall(r"\w+", plain)[:6]])
            shutil.copyfile(lesson.pictures / svg, folder / lesson.path.stem / f"{name}.svg")
