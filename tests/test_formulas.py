import json
import random
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import mpmath
import numpy as np
import pytest
import sympy as sp
from mpmath import exp, log

import course_lib as cl
from course_lib.maths.formulas import as_text, parse

pytestmark = pytest.mark.filterwarnings("error")
ROWS = json.loads((Path(__file__).parent / "reference/formulas.json").read_text(encoding="utf-8"))
Z = np.array([-1.7, -0.4, 0.6, 2.3])
sigmoid = 1 / (1 + np.exp(-Z))


@pytest.mark.parametrize("row", ROWS, ids=[repr(row["text"]) for row in ROWS])
def test_reference_rows(row):
    if "refused_because" in row:
        with pytest.raises(ValueError):
            cl.Activation(row["text"])
    else:
        z, *expected = np.transpose(row["x_value_derivative"])
        found = cl.Activation(row["text"], **row["parameters"]).value_and_derivative(z)
        np.testing.assert_allclose(found, expected, 1e-9, 1e-12)


SPELLINGS = [
    (sigmoid, ["σ(x)", "Sigmoid (X)", r"\frac{1}{1+e^{-x}}", r"$\sigma\left(x\right)$", "1÷(1+e⁻ˣ)", "y = 1/(1+E**-x);",
               "lambda z: 1/(1+np.exp(-z))", "f(t) = torch.sigmoid(t)", "１／（１＋ｅ＾－ｘ）", "1/[1 + exp^{-x}]",
               "\ufeff1/(1\u00a0+\u00a0e^–x)\r\n", r"\dfrac{e^{x}}{1+\frac{1}{e^{-x}}}", "(1+e^-x)^-1", "`expit(x)`"]),
    (Z * sigmoid, ["xσ(x)", "x sigmoid x", "xsigmoid(x)", "x×sigmoid(x)", r"x \cdot \sigma(x)", "F.silu(x)", "𝑥·σ(𝑥)"]),
    (np.maximum(Z, 0), ["max(0,x)", "max{0, x}", r"\max\{0,x\}", "(x>0)*x", "np.where(x > 0, x, 0)", "(x+|x|)/2",
                        "0 if x ≤ 0 else x", "Piecewise((x, x > 0), (0, True))", "x step(x)",
                        "x if 0 < x < 99 else 0"]),
    (np.clip(Z, 0, 1), ["np.clip(x, 0, 1)", "min(max(x,0),1)", "relu(x) - relu(x-1)"]),
    (np.tanh(Z) ** 2, ["tanh^2(x)", "tanh²x", "tanh(x)²", "(tanh x)^2", "pow(tanh(x), 2)"]),
    (np.tanh(2 * Z), ["tanh 2x", "tanh(2 x)", "tanh(x*2.)", r"\tanh{2x}", "tanh(2e0x)"]),
    (Z / 2, ["½x", ".5x", "(1/2)x", "5e-1*x", r"\frac{1}{2}x", "x/2."]),
    (Z * np.exp(Z), ["xe^x", "x e^x", "xexp(x)", "e^x x", "x*math.e**x"]),
    (Z / np.sqrt(1 + Z**2), ["x/√(1+x²)", r"x/\sqrt{1+x^2}", "x(1+x^2)^-0.5"]),
    (np.abs(np.abs(Z) - 1), ["||x|-1|", "abs(abs(x)-1)"]),
    (Z + 1 + np.pi, ["x + 1 + pi", "max(x + 1 + pi, -9, -e)"]),
    (cl.psi()(Z), ["psi(x)", "ψ(x)", "psi(x, 2, 3.5)", r"\psi(x)"]),
    (np.tanh(Z), ["phi(x)", "φ(2x, 1)", "ϕ(x)"]),
    (cl.gelu(Z), ["x Φ(x)", "xΦ(x)", r"x\Phi(x)", "gelu(x)"]),
    (Z * np.clip(Z + 3, 0, 6) / 6, ["x*relu6(x+3)/6"]),
    (-(Z**2), ["-x^2", "−x²", "-x x"]),
]  # fmt: skip


@pytest.mark.parametrize(
    "text, expected",
    [(text, values) for values, texts in SPELLINGS for text in texts],
    ids=lambda v: v if isinstance(v, str) else "",
)
def test_ways_of_writing_one_formula(text, expected):
    np.testing.assert_allclose(cl.Activation(text)(Z), expected, 1e-12, 1e-15)


@pytest.mark.parametrize(
    "text, name", [("ax", "a"), ("λx", "lam"), ("lambdax", "lambda"), ("β x", "beta"), ("beta*x", "β"), ("N x", "N"),
                   ("S(x)", "S"), ("I*x", "I"), ("slope*x", "slope"), ("a_1 x", "a_1"), ("gamma(x)", "gamma"),
                   ("is*x", "is")],
)  # fmt: skip
def test_parameter_names(text, name):
    np.testing.assert_allclose(cl.Activation(text, **{name: 3})(Z), 3 * Z)


@pytest.mark.parametrize(
    "text, cause",
    [(" \n", "Nothing"), ("tanh(x", "not closed"), ("x)", "never opened"), ("|x", "bar"), ("x +", "incomplete"),
     ("x if x > 0", "else"), ("sigmod(x)", "mean sigmoid"), ("selu(x)", "Unknown function"), ("sinc(x)", "Unknown"),
     ("a*x", "a has no value"), ("3", "does not depend"), ("g(z) = x", "heading"), ("2 3x", "operator is missing"),
     ("1/2x", "ambiguous"), ("x/2(1+x)", "ambiguous"), ("e^2x", "ambiguous"), ("e^-2x", "ambiguous"),
     ("x2", "ambiguous"),
     ("sin^-1(x)", "ambiguous"), ("tanh x/2", "brackets"), ("tanh", "brackets"), ("tanh()", "argument"),
     ("0,5*x", "0.5"), ("tanh(0,5x)", "0.5"), ("max(0,1x, x)", "0.1"), ("max(0,01*x)", "0.01"),
     ("log(x)", "every real x"), ("1/x", "x = 0"), ("1/(x-0.3)", "x = 0.3"), ("1/(x-pi)^2", "x = 3.14"),
     ("tan(x)", "every real x"), ("log(|x|)", "x = 0"), ("x^0.5", "every real x"), ("sin(x)/x", "x = 0"),
     ("asin(x)", "every real x"), ("x/0", "not defined"), ("sqrt(-1)*x", "not real"), ("x + (-8)^(1/3)", "not real"),
     ("9**9**9 * x", "too large"), ("x^1000", "too large"), ("1e999x", "too large"), ("((x^99)^99)^99", "too large"),
     ("exp(exp(exp(9)))x", "too large"), ("exp(1e9 ln(9))x", "too large"), ("x+" * 200 + "x", "limit is 300"),
     ("f(x)", "Unknown function"), ("x* + 1", "Two operators"), ("e^-x b", "ambiguous"), ("x sigm", "unfinished"),
     ("elu(x, 0,5)", "0.5"), ("psi(x,2)", "2 arguments"),
     ("x.real", "not a formula"), ("open('f')", "Unknown|not a formula"), ("x; 1", "not a formula"),
     ("x!", "not a formula"),
     ("x if x else 1", "comparison"), ("Piecewise(x)", "pairs"), ("Piecewise((x, x > 0))", "every real x")],
    ids=lambda value: value[:20],
)  # fmt: skip
def test_refusals_name_their_cause(text, cause):
    with pytest.raises(ValueError, match=cause):
        cl.Activation(text)


def test_parameters_are_checked_too():
    for text, parameters, cause in [
        ("x a^a^a", {"a": 99}, "too large"),
        ("x/(a + |x|)", {"a": -1}, "every real x"),
        ("x/a", {"a": 0}, "not defined"),
        ("2x", {"b": 1}, "no parameter called b"),
    ]:
        with pytest.raises(ValueError, match=cause):
            cl.Activation(text, **parameters)


def test_deep_nesting_is_refused_and_does_not_hang():
    with pytest.raises(ValueError, match="intricate"):
        cl.Activation("abs(1-" * 30 + "x" + ")" * 30)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize(
    "text, z, value, slope",
    [("exp(x)/sqrt(1+exp(2x))", 400, 1, 0), ("ln(1+e^x)", 1e5, 1e5, 1), ("ln(sigmoid(x))", -2e4, -2e4, 1),
     ("x/sqrt(1+x^2)", 1e30, 1, 0), ("tanh(exp(exp(x)))", 50, 1, 0), ("e^x - e^x sigmoid(x)", 800, 1, 0),
     ("(1+e^x)^0.3/e^(0.3x)", 900, 1, 0), ("sinh(x)/cosh(x)", -9e4, -1, 0),
     ("sqrt(x) if x > 1 else x", -4, -4, 1), ("x if x > 0 else exp(x)", 1e30, 1e30, 1), ("erf(exp(x))", 2e4, 1, 0)],
)  # fmt: skip
def test_an_overflow_on_the_way_does_no_harm(text, z, value, slope, dtype):
    found = cl.Activation(text).value_and_derivative(np.array([0.5, z], dtype))
    np.testing.assert_allclose([part[1] for part in found], [value, slope], 1e-6, 1e-12)


@pytest.mark.parametrize(
    "text, z, slope",
    [("max(0,x)", 0, 0), ("|x|", 0, -1), ("min(x,0)", 0, 1), ("relu(-x)", 0, -1), ("x if x >= 0 else 0", 0, 0),
     ("clip(x,0,6)", 6, 1), ("max(x, x^3)", 1, 1), ("max(x, x^3)", 0, 0), ("relu(x)^1.5", 0, 0), ("x|x|", 0, 0)],
)  # fmt: skip
def test_a_kink_takes_the_slope_on_its_left(text, z, slope):
    act = cl.Activation(text)
    assert act.derivative(z) == slope == act.derivative_expr.subs(cl.x, z)


def generated(rng, depth):
    if not depth:
        return rng.choice([cl.x, cl.x, 2 * cl.x - 1, -cl.x / 3, sp.Rational(3, 2), sp.pi])
    a, b = generated(rng, depth - 1), generated(rng, depth - 1)
    return rng.choice([
        lambda: a + b, lambda: a - b, lambda: a * b, lambda: a / (1 + b**2), lambda: sp.tanh(a), lambda: sp.sin(a),
        lambda: sp.exp(-(a**2)), lambda: sp.log(1 + sp.exp(a)), lambda: sp.sqrt(1 + a**2), lambda: sp.Abs(a),
        lambda: sp.Max(a, b), lambda: sp.erf(a), lambda: sp.Piecewise((a, cl.x > 1), (b, True)),
    ])()  # fmt: skip


@pytest.mark.parametrize("seed", range(80))
def test_generated_formulas_survive_printing_and_parsing(seed):
    expr = generated(random.Random(seed), 2 + seed % 2) + cl.x / 7
    act = cl.Activation(as_text(expr))
    assert sp.simplify(parse(as_text(act.expr)).subs(cl.x, 0.37) - expr.subs(cl.x, 0.37)) == pytest.approx(
        0, abs=1e-12
    )
    step = sp.Rational(1, 10**12)
    for z, value, slope in zip(Z, *act.value_and_derivative(Z)):
        here, before = (expr.subs(cl.x, sp.Rational(z) - shift).evalf(50) for shift in (0, step))
        assert (value, slope) == pytest.approx(
            (float(here), float((here - before) / step)), rel=1e-8, abs=1e-9
        )


def test_a_typed_formula_works_in_another_process():
    act = cl.Activation("max(a x, x)", a=0.25)
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        assert pool.submit(act, [-4, 2]).result().tolist() == [-1, 2]


@pytest.mark.parametrize(
    "text, truth, points",
    [
        ("ln(1+exp(exp(x)))", lambda z: log(1 + exp(exp(z))), [8, 13, 20, 30, 50, 300]),
        ("ln(1+x^2 exp(exp(x)))", lambda z: log(1 + z**2 * exp(exp(z))), [8, 25, 50]),
        ("ln(1+exp(sinh(x)))", lambda z: log(1 + exp(mpmath.sinh(z))), [8, 25, 50]),
        ("exp(x^2+atan(x))/(1+exp(x^2))", lambda z: exp(z**2 + mpmath.atan(z)) / (1 + exp(z**2)), [1e5, 1e9]),
    ],
)
def test_a_huge_exponent_keeps_its_small_terms(text, truth, points):
    value, slope = cl.Activation(text).value_and_derivative(points)
    with mpmath.workdps(300):
        assert value == pytest.approx([float(truth(mpmath.mpf(z))) for z in points], rel=1e-9)
        assert slope == pytest.approx([float(mpmath.diff(truth, z)) for z in points], rel=1e-9)
