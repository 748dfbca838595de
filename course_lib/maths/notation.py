"""Respell mathematics, as people type or paste it, in Python's syntax. Nothing is evaluated here."""

import difflib
import re
import unicodedata
from collections.abc import Collection
from typing import NamedTuple

from .symbols import GREEK, keyword

_WORDS = {"if", "else", "and", "or", "True"}
_OPERAND_STARTS = ("number", "name", "function", "(")
_GREEK_FUNCTIONS = {"sigma": "sigmoid", "phi": "phi", "psi": "psi", "Φ": "normal_cdf", "Phi": "normal_cdf"}
_CONSTANTS = {"e": "e", "E": "e", "pi": "pi", "π": "pi"}
_CHARACTERS = str.maketrans(
    dict.fromkeys("−–—‐‑", "-")
    | dict.fromkeys("·⋅×∗•", "*")
    | dict.fromkeys("$`\u200b\ufeff\u2061\u2062", "")
    | {"÷": "/", "⁄": "/", "∕": "/", "≤": "<=", "≥": ">=", "√": " sqrt ", "∣": "|", "[": "(", "]": ")"}
)
_REWRITES = [
    (r"\\[()\[\],;:! ]|\\(?:left|right|big|Big)(?![a-z])", " "),
    (r"\\(?:cdot|times)", "*"),
    (r"\\(?:operatorname|mathrm|text)\{(\w+)\}", r" \1 "),
    (r"\\[lr]?vert", "|"),
    (r"\\([lg])eq?(?![a-z])", lambda match: "<=" if match[1] == "l" else ">="),
    (r"\\(?=[A-Za-z{}])", " "),
    (
        r"\b(?:(?:np|numpy|math|torch|nn|functional|F|tf|jnp|jax|sp|sympy|scipy|special|cl)\.)+(?=[A-Za-z])",
        "",
    ),
    (r"[\s;.]+$", ""),
]
_HEADER = re.compile(r"\s*(?:lambda\s+(\w)\s*:|[^\s()=<>]+\s*(?:\(\s*(\w)\s*\))?\s*:?=(?!=))")
_TOKEN = re.compile(r"(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?|[^\W\d]\w*|\*\*|[<>=]=|\S")
_FRACTION = re.compile(r"[dt]?frac\s*\{([^{}]*)\}\s*\{([^{}]*)\}")


class Token(NamedTuple):
    kind: str  # number, name, function, word, or the operator itself
    text: str


def _plain(text: str) -> str:
    text = re.sub("[⁰¹²³⁴-⁹⁺⁻⁽⁾ˣᶻⁿᵃᵇᵏ]+", r"^(\g<0>)", text)
    text = re.sub("[¼-¾⅐-⅞]", r"(\g<0>)", text)
    text = unicodedata.normalize("NFKC", text).translate(_CHARACTERS)
    for pattern, replacement in _REWRITES:
        text = re.sub(pattern, replacement, text)  # type: ignore[call-overload]
    return text


def _without_braces(text: str) -> str:
    """LaTeX groups become brackets, innermost first, and \\frac{a}{b} becomes ((a)/(b))."""
    while True:
        before = text
        text = _FRACTION.sub(r"((\1)/(\2))", text)
        if text == before:
            # Leave both groups of a \frac alone until neither has braces inside.
            text = re.sub(r"(frac\s*\{[^{}]*\}\s*(?=\{))|\{([^{}]*)\}", lambda m: m[1] or f"({m[2]})", text)
        if text == before:
            return text.replace("{", "(").replace("}", ")")


def _split(word: str, called: bool, functions: Collection[str], known: set[str]) -> list[Token]:
    """The tokens in one run of letters: `tanh` is one, while `λx` and `xtanh` are two."""
    if word in _WORDS:
        return [Token("word", word)]
    if keyword(word) not in known:
        # A Greek letter is a function in σ(x) and a parameter in σx.
        if called and keyword(word) in _GREEK_FUNCTIONS:
            return [Token("function", _GREEK_FUNCTIONS[keyword(word)])]
        if word.lower() in functions and word.lower() not in GREEK:
            return [Token("function", word.lower())]
        if called and word in ("f", "g"):
            raise ValueError(f"Unknown function '{word}'. Write out its formula.")
    if keyword(word) in known | set(GREEK) or word in _CONSTANTS or len(word) == 1:
        return [
            Token("name", keyword(word) if keyword(word) in known else _CONSTANTS.get(word, keyword(word)))
        ]
    if re.fullmatch(r"[xz]\d+|e[xz]", word):
        raise ValueError(f"'{word}' is ambiguous: write {word[0]}^{word[1:]} or {word[0]}*{word[1:]}.")
    names = "|".join(sorted({*known, *GREEK, *GREEK.values(), "lambda", "pi", "π", "x", "z"}, key=len)[::-1])
    calls = "|".join(sorted({*functions, *_GREEK_FUNCTIONS}, key=len)[::-1])
    patterns = [f"({names})({names})?({names}|{calls}|e)", f"({calls})([xz])"]
    for pattern in patterns + [f"([a-zA-Z])({names})?([xz])"] * (not called or len(word) == 2):
        if match := re.fullmatch(pattern, word):
            parts = [part for part in match.groups() if part]
            return [t for part in parts for t in _split(part, called and part == parts[-1], functions, known)]
    if re.fullmatch(r"[^\W\d_](\d+|_\w+)", word):
        return [Token("name", word)]
    if called:
        close = difflib.get_close_matches(word.lower(), functions, 1)
        advice = (
            f"Did you mean {close[0]}?" if close else f"The known ones are {', '.join(sorted(functions))}."
        )
        raise ValueError(f"Unknown function '{word}'. {advice}")
    if begun := sorted((name for name in (*functions, *GREEK, "lambda") if name.startswith(word)), key=len):
        raise ValueError(f"'{word}' looks unfinished. Did you mean {begun[0]}?")
    return [Token("name", word)]


def _tokens(text: str, functions: Collection[str], known: set[str]) -> list[Token]:
    tokens: list[Token] = []
    bars = 0
    for match in _TOKEN.finditer(text):
        piece = "^" if match[0] == "**" else match[0]
        if match[1]:
            if tokens and tokens[-1].kind == "number":
                raise ValueError(f"An operator is missing between {tokens[-1].text} and {piece}.")
            tokens.append(Token("number", piece))
        elif piece[0].isalpha():
            tokens += _split(piece, text[match.end() :].lstrip().startswith("("), functions, known)
        elif piece == "|":
            closes = bars > 0 and tokens[-1].kind in ("number", "name", ")")
            bars += -1 if closes else 1
            tokens += [Token(")", ")")] if closes else [Token("function", "abs"), Token("(", "(")]
        elif piece in {*"+-*/^(),<>", "<=", ">=", "=="}:
            tokens.append(Token(piece, piece))
        else:
            raise ValueError(f"This is not a formula: '{piece}' cannot appear in one.")
    depths = [0]
    for token in tokens:
        depths.append(depths[-1] + (token.kind == "(") - (token.kind == ")"))
    if bars:
        raise ValueError("A bar | is not closed.")
    if min(depths) < 0 or depths[-1]:
        raise ValueError(
            "A bracket is closed but never opened." if min(depths) < 0 else "A bracket is not closed."
        )
    return tokens


def _operand_end(tokens: list[Token], start: int) -> int:
    """The index after the number, name, call or bracket at `start`, with its sign and its powers."""
    i, depth = start, 0
    while i < len(tokens):
        kind = tokens[i].kind
        depth += (kind == "(") - (kind == ")")
        i += 1
        if depth <= 0 and kind in ("number", "name", ")"):
            return _operand_end(tokens, i + 1) if _kind(tokens, i) == "^" else i
    return i


def _kind(tokens: list[Token], i: int) -> str:
    return tokens[i].kind if 0 <= i < len(tokens) else ""


def _with_call_brackets(tokens: list[Token]) -> list[Token]:
    """`tanh 2x` becomes `tanh(2x)`, and `tanh^2(x)` becomes `tanh(x)^2`."""
    for i in reversed([i for i, token in enumerate(tokens) if token.kind == "function"]):
        name, power = tokens[i].text, []
        if _kind(tokens, i + 1) == "^":
            end = _operand_end(tokens, i + 2)
            power, tokens = tokens[i + 1 : end], tokens[: i + 1] + tokens[end:]
            if name != "exp" and not re.fullmatch(r"\^\(?\d+\)?", "".join(token.text for token in power)):
                raise ValueError(f"A power straight after {name} is ambiguous: write {name}(x)^n.")
            if name == "exp":
                tokens, power = tokens[: i + 1] + power[1:] + tokens[i + 1 :], []
        if _kind(tokens, i + 1) != "(":
            end = i + 1
            while _kind(tokens, end) in ("number", "name") or (
                end == i + 1 and _kind(tokens, end) == "function"
            ):
                end = _operand_end(tokens, end)
            if (
                end == i + 1
                or _kind(tokens, end) in ("/", "(")
                or (name == "sqrt" and end > _operand_end(tokens, i + 1))
            ):
                raise ValueError(f"Put the argument of {name} in brackets, as in {name}(x).")
            tokens = [*tokens[: i + 1], Token("(", "("), *tokens[i + 1 : end], Token(")", ")"), *tokens[end:]]
        end = i + 1
        depth = 0
        while (depth := depth + (tokens[end].kind == "(") - (tokens[end].kind == ")")) > 0:
            end += 1
        tokens = tokens[: end + 1] + power + tokens[end + 1 :]
    return tokens


def _refuse_ambiguity(tokens: list[Token]) -> None:
    """1/2x and e^2x each have two readings, and people disagree about which is meant."""
    for i, token in enumerate(tokens):
        if (token.kind, _kind(tokens, i + 1)) == ("*", "+"):
            raise ValueError("Two operators stand side by side: '* +'.")
        end = _operand_end(tokens, i + 1)
        if token.kind not in ("/", "^") or _kind(tokens, end) not in _OPERAND_STARTS:
            continue
        before, last, after = tokens[i - 1], tokens[end - 1], tokens[end]
        base = "(…)" if before.kind == ")" else before.text
        first = "".join(t.text for t in tokens[i + 1 : end])
        second = "".join(t.text for t in tokens[end : _operand_end(tokens, end)])
        if token.kind == "/":
            readings = f"({base}/{first}) {second} or {base}/({first} {second})"
            raise ValueError(f"'{base}/{first} {second}' is ambiguous: write {readings}.")
        exponent_has_ended = (
            last.kind == ")"
            or after.kind == "function"
            or after.text == "e"
            or before.text in ("x", "z")
            or (last.text in ("x", "z") and after.text in ("(", last.text))
        )
        if not exponent_has_ended:
            advice = f"put the exponent in brackets, as in {base}^({first} {second})"
            raise ValueError(f"'{base}^{first} {second}' is ambiguous: {advice}.")


def respell(text: str, functions: Collection[str], parameters: Collection[str]) -> tuple[str, str | None]:
    """`text` as a Python expression, and the variable that a heading such as `g(z) =` names."""
    text, variable = _plain(text), None
    if header := _HEADER.match(text):
        text, variable = text[header.end() :], header[1] or header[2]
    if not text.strip():
        raise ValueError("Nothing was typed. Try a formula such as x * sigmoid(x).")
    known = {*parameters, *([variable] if variable else [])}
    tokens = _with_call_brackets(_tokens(_without_braces(text), functions, known))
    _refuse_ambiguity(tokens)
    pieces = []
    for i, token in enumerate(tokens):
        if _kind(tokens, i - 1) in ("number", "name", ")") and token.kind in _OPERAND_STARTS:
            pieces.append("*")
        # The underscore keeps a parameter called `in` or `is` from being read as Python's keyword.
        pieces.append("**" if token.kind == "^" else token.text + "_" * (token.kind == "name"))
    return " ".join(pieces), variable
