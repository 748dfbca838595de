"""Decide what goes on each slide of a lesson, and what goes into its speaker notes.

A cell with the tag `slide` gets one, under the `headline` in its metadata. The opening question, each
"predict" exercise and the summary get theirs unasked.
"""

import re
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from course_lib.exercises.judges import Choice, Numbers
from course_lib.notebook_files import exercise_in

from .. import outline, web
from ..recording.lessons import Lesson, recordings_in
from .prose import blocks, html, inline_html

_SUMMARY = re.compile(
    r"^## (?P<heading>What you learned)\n(?P<text>.*?)(?=^## |\Z)", re.MULTILINE | re.DOTALL
)
_PREDICT = re.compile(r"^\*\*(Exercise [\d.]+) · predict[^*]*\*\* *", re.MULTILINE)
_LESSON_LINK = re.compile(r"\]\((\d\d_\w+)\.ipynb[^)]*\)")


@dataclass
class Slide:
    kind: str  # title, figure, text or poll
    headline: str
    body: Markup
    answer: Markup = Markup()  # shown on the next step
    prose: list[str] = field(default_factory=list)

    @property
    def notes(self) -> Markup:
        return html(*self.prose)


def slides_of(lesson: Lesson, root: str) -> list[Slide]:
    """Prose straight after a slide's cell explains that slide. Other prose leads up to the next one."""
    lead, question = outline.opening(lesson)
    opening = Markup('<p class="lead">{}</p><p class="question">{}</p>')
    slides = [Slide("title", lesson.title, opening.format(inline_html(lead), inline_html(question)))]
    summary: list[Slide] = []
    waiting: list[str] = []
    explains_last_slide = True
    cells = lesson.notebook.cells
    for cell, following in zip(cells, [*cells[1:], None]):
        text = _LESSON_LINK.sub(r"](\1.html)", cell.source) if cell.cell_type == "markdown" else ""
        if found := _SUMMARY.search(text):
            summary = _summary(found["heading"], found["text"])
            text = text.replace(found[0], "")
        prose, *poll = _PREDICT.split(text)
        if prose.startswith("## "):
            explains_last_slide = False

        if "slide" in cell.metadata.get("tags", []):
            slide = _from_code(cell, root) if cell.cell_type == "code" else _from_markdown(cell, prose)
            slide.prose = [*waiting, prose]
            slides.append(slide)
            waiting, explains_last_slide = [], True
        elif prose:
            practises_last_slide = prose.startswith("**Exercise") and not waiting
            (slides[-1].prose if explains_last_slide or practises_last_slide else waiting).append(prose)
            explains_last_slide = False

        if poll:
            name, wording = poll
            slide = _poll(name, wording, exercise_in(lesson.path.name, following))
            slide.prose = [*waiting, *slide.prose]
            slides.append(slide)
            waiting = []
    slides += summary
    slides[-1].prose += waiting
    return slides


def _from_markdown(cell: Any, text: str) -> Slide:
    displayed = [block.text for block in blocks(text) if block.is_displayed]
    chosen = [displayed[place] for place in cell.metadata.get("blocks", range(len(displayed)))]
    return Slide("text", _headline(cell), html(*chosen))


def _from_code(cell: Any, root: str) -> Slide:
    """Its pictures if it has any, or else its other outputs, or else the code itself."""
    headline = _headline(cell)
    if recordings := recordings_in(cell):
        figures = [Markup(web.figure(recording, headline, root)) for recording in recordings]
        return Slide("figure", headline, Markup().join(figures))
    outputs = Markup().join(map(_as_html, cell.outputs))
    needs_its_code = not outputs or "with-code" in cell.metadata["tags"]
    return Slide("text", headline, _code(cell.source) + outputs if needs_its_code else outputs)


def _headline(cell: Any) -> str:
    if "headline" not in cell.metadata:
        raise ValueError(f"A cell is tagged `slide`, but has no `headline`. It begins {cell.source[:50]!r}.")
    return str(cell.metadata["headline"])


def _as_html(output: Any) -> Markup:
    data = output.get("data", {})
    if "text/latex" in data:
        return Markup('<div class="math">{}</div>').format(data["text/latex"].strip().strip("$"))
    if "text/markdown" in data:
        return html(data["text/markdown"])
    if "text/html" in data:
        return Markup(data["text/html"])
    return Markup("<pre>{}</pre>").format(output.get("text") or data["text/plain"])


def _code(source: str) -> Markup:
    colours = HtmlFormatter(style="a11y-high-contrast-light", noclasses=True, nobackground=True)
    return Markup(highlight(source, PythonLexer(), colours))


def _poll(name: str, wording: str, exercise: Any) -> Slide:
    match exercise.judge:
        case Choice(expected=letter):
            answer = f"**The answer is ({letter}).** "
        case Numbers(expected=numbers):
            answer = f"**The answer is {' and '.join(map(_number, np.atleast_1d(numbers)))}.** "
        case _:
            answer = f"```\n{exercise.solution_code}\n```\n\n"
    slide = Slide("poll", f"{name}: what do you predict?", html(wording), html(answer + exercise.why))
    slide.prose = [f"The working: `{exercise.solution_code}`"] if isinstance(exercise.judge, Numbers) else []
    return slide


def _number(value: float) -> str:
    digits = f"{value:.3g}" if abs(value) < 100 else f"{value:,.0f}"
    return digits.replace("-", "−")


def _summary(heading: str, text: str) -> list[Slide]:
    displayed = [block.text for block in blocks(text) if block.is_displayed]
    return [Slide("text", heading, html(block), prose=[text]) for block in displayed]
