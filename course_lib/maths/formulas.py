"""Read a typed formula into SymPy. Python's parser finds the structure; the text is never run."""

import ast
import re
from collections.abc import Callable, Collection
from typing import Any

import sympy as sp
from sympy.logic.boolalg import Boolean
from sympy.printing.str import StrPrinter

from .budget import LARGEST_NUMBER, attempt, build
from .notation import respell
from .program import FUNCTIONS
from .symbols import exact, keyword, parameter, x

LONGEST = 300
TOO_INTRICATE = "The formula is too intricate to work with: it nests too many functions or cases."


def _sigmoid(u: sp.Expr) -> sp.Expr:
    return 1 / (1 + build(sp.exp, -u))


def _softplus(u: sp.Expr) -> sp.Expr:
    return sp.log(1 + build(sp.exp, u))


def _normal_cdf(u: sp.Expr) -> sp.Expr:
    return (1 + sp.erf(u / sp.sqrt(2))) / 2


def _elu(u: sp.Expr, alpha: sp.Expr = sp.S.One) -> sp.Expr:
    return sp.Piecewise((u, u > 0), (alpha * (build(sp.exp, u) - 1), True))


def _phi(u: sp.Expr, lam: sp.Expr = sp.S.One * 2) -> sp.Expr:
    return sp.tanh(lam * u / 2)


def _psi(u: sp.Expr, lam: sp.Expr = sp.S.One * 2, mu: sp.Expr = sp.S.Half * 7) -> sp.Expr:
    return (1 - build(sp.exp, -lam * u)) * _sigmoid(mu * u)


def _clip(u: sp.Expr, low: sp.Expr, high: sp.Expr) -> sp.Expr:
    return sp.Min(sp.Max(u, low), high)


def _leaky_relu(u: sp.Expr, slope: sp.Expr = sp.S.One / 100) -> sp.Expr:
    return sp.Piecewise((u, u > 0), (slope * u, True))


_ONE_ARGUMENT: dict[str, Callable[..., sp.Expr]] = {
    **{name: function for function, name in FUNCTIONS.items()},
    "abs": sp.Abs, "fabs": sp.Abs, "sgn": sp.sign, "ln": sp.log, "sqrt": sp.sqrt,
    "arctan": sp.atan, "arcsinh": sp.asinh, "arcsin": sp.asin, "arccos": sp.acos, "arctanh": sp.atanh,
    "sigmoid": _sigmoid, "logistic": _sigmoid, "expit": _sigmoid, "softplus": _softplus,
    "relu": lambda u: sp.Max(0, u),
    "silu": lambda u: u * _sigmoid(u),
    "swish": lambda u: u * _sigmoid(u),
    "mish": lambda u: u * sp.tanh(_softplus(u)),
    "gelu": lambda u: u * _normal_cdf(u),
    "normal_cdf": _normal_cdf,
    "relu6": lambda u: _clip(u, 0, 6),
    "softsign": lambda u: u / (1 + sp.Abs(u)),
    "step": lambda u: sp.Piecewise((1, u > 0), (0, True)),
    "sech": lambda u: 1 / sp.cosh(u),
    "square": lambda u: u**2,
    "expm1": lambda u: build(sp.exp, u) - 1,
    "log1p": lambda u: sp.log(1 + u),
    "log2": lambda u: sp.log(u) / sp.log(2),
    "log10": lambda u: sp.log(u) / sp.log(10),
}  # fmt: skip
_CALLS: dict[str, tuple[Callable[..., sp.Expr], Collection[int]]] = {
    **{name: (function, [1]) for name, function in _ONE_ARGUMENT.items()},
    **dict.fromkeys(("max", "maximum"), (sp.Max, range(2, 9))),
    **dict.fromkeys(("min", "minimum"), (sp.Min, range(2, 9))),
    **dict.fromkeys(("pow", "power"), (sp.Pow, [2])),
    **dict.fromkeys(("clip", "clamp"), (_clip, [3])),
    "leaky_relu": (_leaky_relu, [1, 2]),
    "elu": (_elu, [1, 2]),
    "phi": (_phi, [1, 2]),
    "psi": (_psi, [1, 3]),
    "where": (sp.Piecewise, [3]),
    "piecewise": (sp.Piecewise, range(1, 9)),
}
_OPERATORS: dict[type, Callable[..., sp.Expr]] = {
    ast.Add: sp.Add, ast.Sub: lambda a, b: a - b, ast.Mult: sp.Mul, ast.Div: lambda a, b: a / b, ast.Pow: sp.Pow,
    ast.USub: lambda a: -a, ast.UAdd: lambda a: a, ast.And: sp.And, ast.Or: sp.Or,
    ast.Gt: sp.Gt, ast.GtE: sp.Ge, ast.Lt: sp.Lt, ast.LtE: sp.Le, ast.Eq: sp.Eq,
}  # fmt: skip
_DECIMAL_COMMA = "A comma between digits looks like a decimal comma: write {0}.{1}, not {0},{1}."


class _Reader:
    def __init__(self, text: str, names: dict[str, sp.Expr]) -> None:
        self.names = names
        self.comma = re.search(r"(\d+),(\d+)", text)

    def refuse(self, reason: str) -> ValueError:
        return ValueError(_DECIMAL_COMMA.format(*self.comma.groups()) if self.comma else reason)

    def number(self, node: ast.expr) -> sp.Expr:
        match node:
            case ast.Constant(value=int(value) | float(value)):
                if value > LARGEST_NUMBER:
                    raise ValueError(
                        f"A number in the formula is too large: the limit is {LARGEST_NUMBER:g}."
                    )
                return exact(value)
            case ast.Name(id=name):
                return self.names.get(name[:-1], parameter(name[:-1]))
            case ast.UnaryOp(op, operand):
                return _OPERATORS[type(op)](self.number(operand))
            case ast.BinOp(left, op, right):
                first, second = self.number(left), self.number(right)
                if isinstance(op, ast.Pow) and first == sp.E:
                    return build(sp.exp, second)
                return build(_OPERATORS[type(op)], first, second)
            case ast.IfExp(test, body, orelse) | ast.Call(ast.Name("where"), [test, body, orelse]):
                return sp.Piecewise((self.number(body), self.truth(test)), (self.number(orelse), True))
            case ast.Compare() | ast.BoolOp():
                return sp.Piecewise((1, self.truth(node)), (0, True))
            case ast.Call(ast.Name("piecewise"), cases, []):
                pairs = [case.elts for case in cases if isinstance(case, ast.Tuple) and len(case.elts) == 2]
                if not pairs or len(pairs) < len(cases):
                    raise ValueError("Piecewise takes (value, condition) pairs.")
                return sp.Piecewise(*((self.number(value), self.truth(test)) for value, test in pairs))
            case ast.Call(ast.Name(name), arguments, []) if name in _CALLS:
                function, counts = _CALLS[name]
                if len(arguments) not in counts or (self.comma and len(arguments) - 1 in counts):
                    raise self.refuse(f"{name} cannot take {len(arguments)} arguments.")
                return build(function, *map(self.number, arguments))
        raise self.refuse("This is not a formula: look for a stray comma, operator or empty bracket.")

    def truth(self, node: ast.expr) -> Boolean:
        match node:
            case ast.Constant(value=True):
                return sp.true
            case ast.BoolOp(op, values):
                return _OPERATORS[type(op)](*map(self.truth, values))
            case ast.Compare(left, ops, rest):
                sides = [self.number(side) for side in (left, *rest)]
                return sp.And(*(_OPERATORS[type(op)](a, b) for op, a, b in zip(ops, sides, sides[1:])))
        raise ValueError("A condition needs a comparison, such as x > 0.")


def parse(text: str, parameters: Collection[str] = ()) -> sp.Expr:
    """The formula in `text`, in the symbol `x`. Any other name becomes a real parameter."""
    if len(text) > 10 * LONGEST or len(text.strip()) > LONGEST:
        raise ValueError(f"The formula has {len(text)} characters; the limit is {LONGEST}.")
    source, variable = respell(text, _CALLS, parameters)
    used = [name for name in ("x", "z", "X") if re.search(rf"\b{name}_\b", source) and name not in parameters]
    names = {name: value for name, value in (("e", sp.E), ("pi", sp.pi)) if name not in parameters}
    reader = _Reader(text, names | {variable or [*used, "x"][0]: x})
    if variable not in (None, "x") and "x" in used:
        raise ValueError(f"The heading names the input {variable}, but the formula uses x.")
    try:
        tree = ast.parse(source, mode="eval")
    except SyntaxError:
        hint = "an 'if' needs an 'else'" if " if " in source else "an operator lacks something to act on"
        raise reader.refuse(f"The formula is incomplete: {hint}.") from None
    expr = attempt(lambda: reader.number(tree.body), 400_000)
    if expr is None:
        raise ValueError(TOO_INTRICATE)
    return expr


def adopt(expr: sp.Expr, parameters: Collection[str]) -> sp.Expr:
    """`expr` in the course's own symbols: a foreign x would differentiate silently to zero."""
    loose = {symbol.name for symbol in expr.free_symbols if keyword(symbol) not in parameters}
    variable = next((name for name in ("x", "z", "t", "u") if name in loose), None)
    return expr.xreplace({s: x if s.name == variable else parameter(s.name) for s in expr.free_symbols})


class _Printer(StrPrinter):
    def _print_Piecewise(self, expr: Any) -> str:
        *cases, (last, _) = expr.args
        tests = "".join(f"{self._print(value)} if {self._print(test)} else " for value, test in cases)
        return f"({tests}{self._print(last)})"

    def _print_And(self, expr: Any) -> str:
        return f"({f' {expr.func.__name__.lower()} '.join(map(self._print, expr.args))})"

    _print_Or = _print_And

    def _print_ITE(self, expr: Any) -> str:
        return self._print(expr.to_nnf())

    def _print_Relational(self, expr: Any) -> str:
        left, right = map(self._print, expr.args)
        return (
            f"({left} < {right} or {left} > {right})"
            if expr.rel_op == "!="
            else f"{left} {expr.rel_op} {right}"
        )


def as_text(expr: sp.Expr) -> str:
    """Text that `parse` reads back as the same formula."""
    return _Printer({"full_prec": False}).doprint(expr)
