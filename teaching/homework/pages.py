"""Pages that need no script and no other file: Markdown becomes HTML, and LaTeX becomes MathML."""

import re
from pathlib import Path
from typing import Any

import jinja2
import mistune
from latex2mathml.converter import convert
from markupsafe import Markup


def _mathml(latex: str, display: str) -> str:
    spaced = re.sub(r"\\(ln|sin) (?=[a-z\\])", r"\\\1\\,", latex)  # TeX would add this space itself
    return convert(spaced, display=display)


class _WithMathML(mistune.HTMLRenderer):
    def inline_math(self, text: str) -> str:
        return _mathml(text, "inline")

    def block_math(self, text: str) -> str:
        return _mathml(text, "block")


# Only the lecturer's and the judges' words go through this. The judges quote a student through `literal`.
_markdown = mistune.create_markdown(renderer=_WithMathML(escape=False), plugins=["math"])
_templates = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    trim_blocks=True,
    undefined=jinja2.StrictUndefined,
)
_templates.filters["markdown"] = lambda text: Markup(_markdown(text))
_templates.filters["marks"] = lambda number: f"{number:g}"


def page(template: str, **values: Any) -> bytes:
    return _templates.get_template(f"{template}.html").render(values).encode()
