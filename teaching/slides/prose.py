"""Cut a lesson's Markdown into blocks, and turn it into HTML."""

from typing import NamedTuple

from markdown_it import MarkdownIt
from markupsafe import Markup
from mdit_py_plugins.dollarmath import dollarmath_plugin

_MARKDOWN = MarkdownIt().enable("table").use(dollarmath_plugin, double_inline=True)
_DISPLAYED = ("math_block", "table_open", "blockquote_open", "bullet_list_open", "ordered_list_open")


class Block(NamedTuple):
    text: str
    is_displayed: bool  # an equation, table, quotation or list, which can stand on a slide


def blocks(source: str) -> list[Block]:
    lines = source.splitlines()
    found: list[Block] = []
    for token in _MARKDOWN.parse(source):
        if token.level == 0 and token.map:
            start, end = token.map
            is_a_task = bool(found) and found[-1].text.startswith("**Try this") and "list" in token.type
            found.append(Block("\n".join(lines[start:end]), token.type in _DISPLAYED and not is_a_task))
    return found


def html(*texts: str) -> Markup:
    return Markup(_MARKDOWN.render("\n\n".join(texts)))


def inline_html(text: str) -> Markup:
    return Markup(_MARKDOWN.renderInline(text))
