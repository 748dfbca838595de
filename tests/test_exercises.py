import importlib
import math

import numpy as np
import pytest
import sympy as sp
from scipy import optimize, stats

import course_lib as cl
from course_lib.exercises import (
    lesson00,
    lesson01,
    lesson02,
    lesson03,
    lesson05,
    lesson06,
    lesson07,
    lesson08,
    lesson13,
)
from course_lib.exercises.checking import Exercise

EXERCISES = {
    f"{number:02}.{name}": value
    for number in range(14)
    for name, value in vars(importlib.import_module(f"course_lib.exercises.lesson{number:02}")).items()
    if isinstance(value, Exercise)
}
EACH = pytest.mark.parametrize("exercise", EXERCISES.values(), ids=list(EXERCISES))


def what_the_lessons_define():
    names = {name: sp.Symbol(name) for name in ("s", "w", "b", "y", "w2", "w3", "a1", "a2", "dl", "dm")}
    names |= {name: sp.Symbol(name, positive=True) for name in ("alpha", "beta", "n", "k", "tau", "t_ref")}
    drive = sp.Symbol("D", positive=True)
    rate = 1 / (names["t_ref"] + names["tau"] * sp.log(drive / (drive - 1)))
    formulas = {"sigma": cl.sigmoid.expr, "phi": cl.phi().form.textbook, "drive": drive, "rate": rate}
    return (
        names
        | formulas
        | {
            "np": np,
            "sp": sp,
            "cl": cl,
            "stats": stats,
            "brentq": optimize.brentq,
            "x": cl.x,
            "lam": cl.lam,
            "mu": cl.mu,
        }
    )


@EACH
def test_the_solution_passes(exercise):
    given, made = what_the_lessons_define(), {}
    exec(exercise.solution_code, given, made)
    (answer,) = made.values()
    assert exercise.check(answer).status == "correct", exercise.check(answer)
    assert exercise.solution_code in exercise.solution()._repr_markdown_() and exercise.hint().text


@EACH
def test_two_or_more_plausible_mistakes_are_rejected_by_name(exercise):
    assert len(exercise.judge.mistakes) >= 2
    for wrong, diagnosis in exercise.judge.mistakes:
        feedback = exercise.check(wrong)
        assert feedback.status == "wrong" and diagnosis in feedback.text, feedback


@EACH
def test_blanks_are_not_attempts_and_nonsense_is_survived(exercise):
    assert {exercise.check(blank).status for blank in (..., None, "", (..., ...))} == {"not attempted"}
    if starter := getattr(exercise.judge, "starter", None):
        assert exercise.check(starter).status == "not attempted"
    for nonsense in (object(), "<b>?", [1, "a"], lambda *_: 1 / 0, lambda *_: exit(), math.nan, {}):
        feedback = exercise.check(nonsense)
        assert feedback.status == "wrong" and "<b>" not in feedback._repr_markdown_(), nonsense


def test_names_match():
    assert all(key.endswith("." + exercise.name) for key, exercise in EXERCISES.items())


t, a, m = sp.symbols("t a m")


@pytest.mark.parametrize(
    "exercise, answer",
    [
        (lesson00.first_derivative, (1 - 2 * t) / sp.exp(t) ** 2),
        (lesson00.first_derivative, "e^(-2z) − 2z e^(-2z)"),
        (lesson00.first_derivative, sp.Eq(a, sp.Derivative(t * sp.exp(-2 * t), t))),
        (lesson00.first_derivative, lambda z: (1 - 2 * z) * math.exp(-2 * z)),
        (lesson03.softplus_slope, sp.exp(a * t) / (1 + sp.exp(a * t))),
        (lesson07.depth, -a / m * sp.exp(m * t) * sp.exp(-a * t)),
        (lesson07.depth, "-(λ/μ) e^((μ-λ)x)"),
        (lesson08.far_line, "(2 drive - 1)/(2 tau)"),
        (lesson02.cross_entropy, "s - y"),
        (lesson02.cross_entropy, cl.sigmoid(t) - sp.Symbol("y")),
        (lesson02.second_derivative, sp.diff(cl.sigmoid.expr, cl.x, 2)),
        (lesson05.sigmoid_to_tanh, lambda w1, b1, w2, b2: (-w1 / 2, -b1 / 2, -w2 / 2, b2 + w2.sum(0) / 2)),
        (lesson13.silu_depth, "-e^x"),
        (lesson05.reach, 2.94),
        (lesson05.reach, "ln 19"),
        (lesson03.ramp, np.array([3.0, -3.0])),
        (lesson03.ramp, "(3, -3)"),
        (lesson03.dead_unit, " (C) "),
        (lesson01.xor_feature, max),
        (lesson02.both_tails, lambda z: math.exp(-abs(z)) / (1 + math.exp(-abs(z))) ** 2),
        (lesson03.entrywise, lambda z: z * (z > 0)),
    ],
)
def test_any_equivalent_answer_passes(exercise, answer):
    assert exercise.check(answer).status == "correct", exercise.check(answer)


@pytest.mark.parametrize(
    "exercise, answer, words",
    [
        (lesson00.first_derivative, "(2x - 1) exp(-2x)", ["sign is reversed", "At x = 1"]),
        (lesson00.first_derivative, "3(1 - 2x) exp(-2x)", ["3 times", "chain rule"]),
        (lesson00.first_derivative, "a b x", ["too many symbols"]),
        (
            lesson06.no_overflow,
            lambda z, a, b: (1 - np.exp(-a * z)) * cl.sigmoid(b * z),
            ["overflows", "z = [-400.]"],
        ),
        (lesson03.entrywise, lambda z: z[99], ["IndexError"]),
        (lesson03.entrywise, lambda z: np.maximum(z, 0).T, ["instead of"]),
        (lesson05.reach, 3, ["close"]),
        (lesson03.ramp, 3, ["2 numbers"]),
    ],
)
def test_usual_slips_are_named(exercise, answer, words):
    feedback = exercise.check(answer)
    assert feedback.status == "wrong" and all(word in repr(feedback) for word in words), feedback


def test_a_function_that_changes_its_input_cannot_spoil_later_checks():
    def vandal(z):
        z[:] = 0
        return z

    assert [lesson03.entrywise.check(f).status for f in (vandal, vandal, cl.relu)] == [
        "wrong",
        "wrong",
        "correct",
    ]
