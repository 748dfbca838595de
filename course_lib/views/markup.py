"""Typeset mathematics, and show a learner's text as text."""

from typing import Any

import sympy as sp


def typeset(*parts: Any) -> Any:
    """One line of mathematics: strings are LaTeX, and everything else is SymPy's to print."""
    from IPython.display import Math

    return Math(
        " ".join(part if isinstance(part, str) else sp.latex(part, ln_notation=True) for part in parts)
    )


def literal(text: object) -> str:
    """Safe in both HTML and Markdown: every sign becomes an entity, and MathJax skips <code>."""
    return "<code>" + "".join(c if c.isalnum() or c == " " else f"&#{ord(c)};" for c in str(text)) + "</code>"
