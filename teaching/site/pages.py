"""Write the sources that Sphinx reads. They are laid out like the repository, so that its links still hold."""

import re
import shutil
from copy import deepcopy
from pathlib import Path
from typing import Any

from nbformat.v4 import new_markdown_cell, new_output

from course_lib.notebook_files import encode, exercise_in

from .. import outline, web
from ..recording.lessons import Lesson, recordings_in
from ..recording.recorder import RECORDING
from .launching import launch_links

ROOT = Path(__file__).parents[2]
_LOCAL_LINK = re.compile(r"\]\((?!\w+:)([^)#]+)")
_GITHUBS_MATHEMATICS = re.compile(r"\$`(.+?)`\$")
_ANCHOR = re.compile(r"\.ipynb#[^)]+")


def write_sources(lessons: list[Lesson], folder: Path, repository: str | None) -> None:
    (folder / "notebooks").mkdir(parents=True)
    for lesson in lessons:
        (folder / "notebooks" / lesson.path.name).write_bytes(encode(_lesson_page(lesson, repository)))
    manual = _copy_manual(folder)
    (folder / "index.md").write_text(_front_page(lessons, manual), encoding="utf-8")


def _copy_manual(folder: Path) -> list[str]:
    """Copy the README, the manual and what they link to, but for the lessons. Returns the pages' names."""
    files = [ROOT / "README.md"]
    pages = []
    for file in files:  # the list grows as links are found
        name = file.relative_to(ROOT)
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        if file.suffix != ".md":
            shutil.copyfile(file, folder / name)
            continue
        text = file.read_text(encoding="utf-8")
        (folder / name).write_text(_GITHUBS_MATHEMATICS.sub(r"$\1$", text), encoding="utf-8")
        pages.append(name.with_suffix("").as_posix())
        wanted = dict.fromkeys([*_linked_files(text, file.parent), *sorted(ROOT.glob("docs/*.md"))])
        files += [other for other in wanted if other not in files]
    return pages


def _linked_files(text: str, folder: Path) -> list[Path]:
    """In the order of their last mentions, since the README ends with its table of pages."""
    paths = [(folder / link).resolve() for link in _LOCAL_LINK.findall(text)]
    ours = [
        path for path in paths if path.is_file() and path.is_relative_to(ROOT) and path.suffix != ".ipynb"
    ]
    return [path for place, path in enumerate(ours, 1) if path not in ours[place:]]


def _front_page(lessons: list[Lesson], manual: list[str]) -> str:
    """The README's first words, a plot to play with, and a card for each lesson."""
    title, *paragraphs = (ROOT / "README.md").read_text(encoding="utf-8").split("\n\n")
    introduction = next(paragraph for paragraph in paragraphs if not paragraph.startswith("!["))
    headline, recording = _showpiece(lessons[0])
    return web.render(
        "front_page.md",
        title=title,
        introduction=introduction,
        headline=headline,
        figure=web.figure(recording, headline, root=""),
        parts=outline.parts(lessons),
        thumbnails={lesson.path: _thumbnail(lesson) for lesson in lessons},
        first=lessons[0],
        manual=manual,
    )


def _showpiece(lesson: Lesson) -> tuple[str, Any]:
    """The lesson's first live plot, or else its first picture, with the headline."""
    cells = lesson.notebook.cells
    figures = [(cell.metadata.get("headline", ""), each) for cell in cells for each in recordings_in(cell)]
    return max(figures, key=lambda figure: bool(figure[1]["controls"]), default=("", None))


def _thumbnail(lesson: Lesson) -> str:
    _, recording = _showpiece(lesson)
    if recording is None:
        return ""
    first_panel = recording["frames"][recording["start"]]["panels"][0]
    return f"{web.STATIC}/pictures/{recording['panels'][first_panel]['file']}"


def _lesson_page(lesson: Lesson, repository: str | None) -> Any:
    links = launch_links(lesson.path.name, repository)
    run_link = next(iter(links.values()), "../README.html")
    page = deepcopy(lesson.notebook)
    page.metadata.language_info["pygments_lexer"] = "ipython3"
    cells = []
    for cell in page.cells:
        cells.append(cell)
        if cell.cell_type == "markdown":
            cell.source = _ANCHOR.sub(lambda anchor: anchor[0].lower(), cell.source)  # as Sphinx spells them
        elif exercise := exercise_in(lesson.path.name, cell):
            cell.outputs = []  # "Not attempted", with advice that needs a kernel
            cells.append(new_markdown_cell(web.render("help.md", exercise=exercise)))
        elif cell.cell_type == "code":
            cell.outputs = [_for_the_web(output, cell, run_link) for output in cell.outputs]

    title, _, rest = cells[0].source.partition("\n")
    buttons = web.render("buttons.html", links=links, lesson=lesson.path)
    cells[0].source = f"{title}\n\n{buttons}\n{rest}"
    page.cells = cells
    return page


def _for_the_web(output: Any, cell: Any, run_link: str) -> Any:
    if RECORDING not in output.get("data", {}):
        return output
    html = web.figure(output.data[RECORDING], cell.metadata.get("headline", ""), "../", run_link)
    return new_output("display_data", {"text/html": html})
