"""Write a deck of slides for each lesson, and every figure as SVG."""

import sys
from pathlib import Path

from .. import web
from ..building import build, parser_for
from ..recording.lessons import Lesson
from .files import write_decks, write_figures


def write_slides(lessons: list[Lesson], folder: Path) -> None:
    web.copy_static_files(lessons, folder)
    write_decks(lessons, folder, root="")
    write_figures(lessons, folder / "figures")


if __name__ == "__main__":
    build("slides", parser_for("slides", __doc__).parse_args(sys.argv[1:]).folder, write_slides)
