"""Typeset mathematics, and show a learner's text as text."""

from typing import Any

import sympy as sp


def typeset(*parts: Any) -> Any:
    """One line of mathematics: strings are LaTeX, and everything else is SymPy's to print."""
    from IPython.display import Math

    pieces = [part if isinstance(part, str) else sp.latex(part, ln_notation=True) for part in parts]
    return Math(" ".join(pieces))


def literal(text: object) -> str:
    """Safe in both HTML and Markdown: every sign becomes an entity, and MathJax skips <code>."""
    characters = [c if c.isalnum() or c == " " else f"&#{ord(c)};" for c in str(text)]
    return f"<code>{''.join(characters)}</code>"


def alert(heading: str, text: object) -> str:
    """HTML with the role that asks a screen reader to speak it at once."""
    return f'<div role="alert"><b>{heading}</b> {literal(text)}</div>'
