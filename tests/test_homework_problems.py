"""The problems themselves: keys against independent truth, named mistakes, and each student's numbers."""

import json
import random
import re
from functools import cache

import mpmath as mp
import numpy as np
import pytest

pytest.importorskip("nbgrader")

import course_lib as cl
from teaching.homework import form, keys, probe, problems, variants
from teaching.homework.notebook import student_notebook

SETS = problems.set_names()
SECRET = b"a secret that only these tests use"


@cache
def dealt(name, size):
    return variants.draw(problems.load(name), [f"s{n:03}" for n in range(size)], SECRET, {})


def marked_parts(name, variant):
    return [part for part in problems.load(name).with_numbers(variant).parts.values() if not part.is_written]


def report_of(code, part):
    return {"results": keys.results_from(code, part)}


@pytest.mark.parametrize("name", SETS)
def test_a_set_has_every_kind_of_part(name):
    parts = problems.load(name).parts.values()
    assert {part.kind for part in parts} == {"derive", "implement", "experiment", "write"}
    assert sum(part.points for part in parts) == 25
    assert len({part.name for part in parts}) == len(parts)
    for part in parts:
        if part.is_written:
            assert sum(line["points"] for line in part.rubric) == part.points
        else:
            assert len(part.mistakes) >= 2 and part.why
            assert all(slip["change"] in part.solution for slip in part.mistakes), part.name
            assert "<<" not in "".join(part.cases), "a copied function is caught only if all share the cases"


@pytest.mark.slow
@pytest.mark.parametrize("name", SETS)
def test_the_key_is_right_and_each_mistake_is_named(name):
    for variant in list(dealt(name, 16).values())[::4]:
        for part in marked_parts(name, variant):
            report = report_of(part.solution, part)
            assert keys.verdict(part, report).status == "correct"
            if part.gives:
                rounded = [float(f"{number:.4g}") for number in report["results"]]
                assert keys.verdict(part, {"results": rounded}).status == "correct"
            for code, say in part.wrong_solutions():
                feedback = keys.verdict(part, report_of(code, part))
                assert feedback.status == "wrong" and say in feedback.text, (part.name, variant)


@pytest.mark.slow
@pytest.mark.parametrize("name", SETS)
def test_the_nearest_classmates_answer_earns_nothing(name):
    for parts in zip(*(marked_parts(name, variant) for variant in dealt(name, 16).values())):
        results = [keys.results_from(part.solution, part) for part in parts]
        values = [keys.flat(each) for each in results]
        pairs = [(i, j) for i in range(16) for j in range(16) if i != j and len(values[i]) == len(values[j])]
        pairs.sort(
            key=lambda pair: np.max(np.abs(values[pair[0]] - values[pair[1]]) / (abs(values[pair[0]]) + 1e-9))
        )
        for own, other in pairs[:4]:
            assert keys.verdict(parts[own], {"results": results[other]}).status == "wrong"


def crowded(step):
    """One problem, whose only number runs from 1 to 1.1."""
    slips = [{"change": "<<a>>", "to": "-1", "say": "No."}]
    part = problems.Part("a", "derive", 1, "?", "a = (<<a>>,)", mistakes=slips, gives=["a"])
    return problems.ProblemSet(
        "homework0", "", "", [problems.Problem("A", "", [part], {"a": [1, 1.1, step]})]
    )


def test_numbers_too_close_to_tell_apart_are_not_both_dealt():
    drawn = variants.draw(crowded(1e-5), map(str, range(25)), SECRET, {})
    assert np.diff(sorted(variant["A"]["a"] for variant in drawn.values())).min() > 0.002


@pytest.mark.slow
def test_running_out_of_numbers_is_an_error():
    with pytest.raises(ValueError, match="run out of numbers"):
        variants.draw(crowded(0.1), "abc", SECRET, {})


def test_a_slip_in_editing_a_set_is_named():
    with pytest.raises(ValueError, match="the part a fails"):
        keys.results_from("a = (", crowded(0.1).problems[0].parts[0])
    with pytest.raises(ValueError, match="without a problem called 'A'"):
        variants.draw(crowded(0.1), "ab", SECRET, {"a": {"An old title": {}}})


def test_numbers_follow_the_secret_and_outlast_a_late_arrival():
    first = variants.draw(crowded(1e-5), "bcd", SECRET, {})
    assert variants.draw(crowded(1e-5), "dcb", SECRET, {}) == first
    assert variants.draw(crowded(1e-5), "bcd", b"another secret", {}) != first
    later = variants.draw(crowded(1e-5), "abcd", SECRET, first)
    assert later.items() > first.items()


# Each truth below goes by another road than the key: a search, an integral, or PyTorch's own derivatives.
def numbers_of(name):
    """The lowest of every range, the highest, and two in between."""
    rng = random.Random(0)
    for share in (lambda: 0, lambda: 1, rng.random, rng.random):
        yield {
            problem.title: {
                letter: round(low + step * round(share() * (high - low) / step), 9)
                for letter, (low, high, step) in problem.numbers.items()
            }
            for problem in problems.load(name).problems
        }


def gradient_of(function, at, torch):
    at = torch.tensor(at, requires_grad=True)
    return torch.autograd.grad(function(at), at)[0].numpy()


def normal_mean(f, q):
    return mp.quad(lambda z: f(z * mp.sqrt(q)) * mp.npdf(z), [-12, 0, 12])


def softsign_truth(torch, c, k, n, m):
    curves = (lambda x: c * x / (k + abs(x)), lambda x: c * mp.tanh(x / k))

    def wait(curve):
        w, steps = mp.mpf(m * k), 0
        while curve(w) >= c / 2:
            w -= 0.1 * (curve(w + 1e-5) ** 2 - curve(w - 1e-5) ** 2) / 2e-5
            steps += 1
        return steps

    def faded(curve):
        return mp.findroot(
            lambda x: mp.diff(curve, x) - c / k / n, (0.1, 30), solver="bisect", tol=1e-20, maxsteps=200
        )

    return {"slope": lambda x: mp.diff(curves[0], x), "faded": map(faded, curves), "waits": map(wait, curves)}


def hinges_truth(torch, p, L, n):
    ends = np.linspace(0, L, n + 1)

    def weights(f):
        return np.linalg.solve(np.maximum(0, ends[1:, None] - ends[:-1]), f(ends[1:]) - f(0.0))

    x = np.linspace(0, L, 200 * n + 1)
    v = weights(lambda x: p * x**2)
    gap = np.maximum(0, x[:, None] - ends[:-1]) @ v - p * x**2
    return {"parabola": (v[-1], np.abs(gap).max()), "hinge_weights": weights}


def tied_truth(torch, s, y, alpha, beta):
    def loss(w):
        return (w * mp.tanh(s * w) - y) ** 2

    def tied(X, W):
        X = torch.tensor(X)
        leaky = torch.nn.LeakyReLU(alpha / beta)
        return gradient_of(lambda W: ((beta * leaky(X @ W) @ W.T - X) ** 2).sum(1).mean(), W, torch)

    best = mp.findroot(lambda w: w * mp.tanh(s * w) - y, 1)
    limit = (best, 2 / mp.diff(loss, best, 2))
    return {"gradient": lambda w: mp.diff(loss, w), "step_limit": limit, "tied_gradient": tied}


def psi(x, lam, mu, b=1):
    return (1 - mp.exp(-lam * x)) / (1 + b * mp.exp(-mu * x))


def near_and_far_truth(torch, c1, c2, lam, mu):
    def mismatch(lam, mu):
        _, first, second = mp.taylor(lambda x: psi(x, lam, mu), 0, 2)
        return first - c1, second - c2

    targets = {x: psi(x, lam, mu) for x in mp.linspace(0, 4, 201)}

    def mean_square(kappa):
        return mp.fsum((psi(x, kappa, kappa) - y) ** 2 for x, y in targets.items()) / 201

    kappa = mp.findroot(lambda kappa: mp.diff(mean_square, kappa), lam * 1.1, tol=1e-15)
    return {
        "parameters": mp.findroot(mismatch, (2, 3)),
        "log_size": lambda z: [mp.log(abs(psi(mp.mpf(x), lam, mu))) for x in z],
        "nearest_phi": (kappa, mp.sqrt(mean_square(kappa))),
    }


def late_gate_truth(torch, lam, b):
    def g(x):
        return psi(x, lam, 2 * lam, b)

    def descend(w):
        for _ in range(200):
            w -= 0.1 * mp.diff(lambda w: (g(w) - 0.5) ** 2, w)
        return w

    bottom = mp.findroot(lambda x: mp.diff(g, x), (-5, 0), solver="bisect", tol=1e-20, maxsteps=200)
    ends = (descend(bottom - 0.2), descend(bottom + 0.2))
    assert ends[0] < bottom - 0.2 and abs(g(ends[1]) - 0.5) < 0.05, "the story that the question tells"
    return {
        "left_tail": lambda x: g(x - 100) * mp.exp(100 * lam),
        "dip": (bottom, g(bottom)),
        "two_starts": ends,
    }


def bucket_truth(torch, tau, reset, rest):
    def voltages(drives):
        V = [0]
        for D in drives:
            reached = V[-1] * (1 - 2 / tau) + D * 2 / tau
            V.append(reset if reached >= 1 else reached)
        return V[1:]

    return {
        "rate": lambda D: 1000 / (rest + mp.quad(lambda V: tau / (D - V), [reset, 1])),
        "voltages": voltages,
    }


def smoothing_truth(torch, K, eps, c):
    def loss(x):
        total = mp.exp(x) + K - 1
        return -(1 - eps) * mp.log(mp.exp(x) / total) - eps * mp.log(1 / total)

    def smoothed(scores, labels):
        scores, labels = torch.tensor(scores), torch.tensor(labels)
        spread = eps * scores.shape[1] / (scores.shape[1] - 1)  # PyTorch gives the right class a share too
        entropy = torch.nn.functional.cross_entropy(scores, labels, label_smoothing=spread)
        return (entropy + c * (scores.logsumexp(1) ** 2).mean()).item()

    best = mp.findroot(lambda x: mp.diff(loss, x), (0, 20), solver="bisect", tol=1e-20, maxsteps=200)
    return {"pull": lambda x: mp.diff(loss, x), "best_lead": (best, loss(best)), "smoothed_loss": smoothed}


def depth_truth(torch, gain, s, tanh_gain):
    def next_q(q):
        return gain**2 * normal_mean(lambda z: max(z, 0) ** 4, q) + s**2

    q = 1
    for _ in range(30):
        q = tanh_gain**2 * normal_mean(lambda z: mp.tanh(z) ** 2, q) + s**2
    return {
        "next_q": next_q,
        "steady": [mp.findroot(lambda q: next_q(q) - q, start, tol=1e-15) for start in (0.01, 10)],
        "deep_tanh": (q, tanh_gain**2 * normal_mean(lambda z: mp.sech(z) ** 4, q)),
    }


def sparser_truth(torch, rest, floor, lam, mu, n):
    from scipy.stats import ttest_rel

    def in_use(responses):
        d = torch.nn.functional.softshrink(torch.tensor(responses) - rest, floor)
        counts = ((d.norm(1, dim=1) / d.norm(2, dim=1)) ** 2).nan_to_num(0)
        return counts.numpy()

    def hoyer(mu):
        z = cl.load_data("digits").validation.x[:n].astype(float)
        a = (1 - np.exp(-lam * z)) / (1 + np.exp(-mu * z))
        return (8 - np.linalg.norm(a, 1, axis=1) / np.linalg.norm(a, axis=1)) / 7

    interval = ttest_rel(hoyer(mu), hoyer(lam)).confidence_interval()
    assert interval.low > 0, "the story that the question tells"
    return {"units_in_use": in_use, "sparser_by": interval}


def cap_truth(torch, c, K, T):
    def shares(z, T):
        return torch.softmax(c * torch.tanh(z / c) / T, 0)

    def backward(z, by_p):
        return gradient_of(lambda z: shares(z, T) @ torch.tensor(by_p), z, torch)

    far = torch.tensor([1e3] + [-1e3] * (K - 1), dtype=torch.float64)
    return {"extremes": (shares(far, 1)[0], shares(-far, 1)[0]), "capped_backward": backward}


def normalisation_truth(torch, n, s, gain, eps, blocks, beta):
    def norm(z, eps=0.0):
        return torch.nn.functional.rms_norm(z, z.shape[-1:], eps=eps)

    def total(h):
        for _ in range(blocks):
            h = h + beta * norm(h) * torch.sigmoid(norm(h)[[3, 0, 1, 2]])
        return h.sum()

    def backward(z, by_a):
        return gradient_of(lambda z: (gain * norm(z, eps) * torch.tensor(by_a)).sum(), z, torch)

    h = np.array([1, -2, 0.5, 3])
    return {
        "outlier_slope": lambda x: gradient_of(
            lambda z: norm(z)[0], np.array([x] + [s] * (n - 1), float), torch
        )[0],
        "rms_backward": backward,
        "stream": (total(torch.tensor(h)), np.linalg.norm(gradient_of(total, h, torch))),
    }


def price_truth(torch, c, d, s, rho, A, low, high):
    def best(x, c):
        def cost(a):
            return (x - a) ** 2 + c * a + d * a**2

        return min([0, abs(mp.findroot(lambda a: mp.diff(cost, a), 1))], key=cost)

    price = mp.findroot(lambda c: mp.diff(lambda a: (rho * s - a) ** 2 + c * a + d * a**2, 0), 1)
    truth = torch.tensor([2.0] + [0.0] * 9, dtype=torch.float64).repeat(100)
    x = truth + A * torch.arange(1000, dtype=torch.float64).sin()
    reports = [rule for t in (low, high) for rule in ((x - t).relu(), torch.threshold(x, t, 0))]
    errors = [torch.nn.functional.mse_loss(report, truth) for report in reports]
    assert errors[0] < errors[1] and errors[2] > errors[3], "the story that the question tells"
    return {"response": lambda x: best(x, c), "silence": (price, best(s, price)), "errors": errors}


TRUTH = {
    "homework1": (softsign_truth, hinges_truth, tied_truth),
    "homework2": (near_and_far_truth, late_gate_truth, bucket_truth),
    "homework3": (smoothing_truth, depth_truth, sparser_truth),
    "homework4": (cap_truth, normalisation_truth, price_truth),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", SETS)
def test_the_keys_agree_with_independent_truth(name, torch):
    for variant in numbers_of(name):
        truth = {}
        for find, numbers in zip(TRUTH[name], variant.values()):
            truth |= find(torch, **numbers)
        for part in marked_parts(name, variant):
            if part.gives:
                results = [float(number) for number in truth[part.name]]
            elif part.symbol:
                results = [float(truth[part.name](point)) for point in part.at]
            else:
                results = [np.array(truth[part.name](*probe.inputs_of(case)), float) for case in part.cases]
            assert keys.flat(results) == pytest.approx(variants.key_values(part), 1e-6, 1e-9), part.name
            assert keys.verdict(part, {"results": results}).status == "correct", part.name


@pytest.mark.slow
@pytest.mark.parametrize("name", SETS)
def test_a_notebook_holds_only_questions_and_checks_of_form(name):
    variant = next(numbers_of(name))
    notebook = student_notebook(problems.load(name).with_numbers(variant), "s001", "Student 1")
    text = "\n".join(cell.source for cell in notebook.cells) + json.dumps(notebook.metadata)
    assert not re.search("<<|teaching|nbgrader|seed|secret", text.replace("seeds", ""))
    for part in marked_parts(name, variant):
        hidden = [part.solution, part.why, *part.cases, *(slip["say"] for slip in part.mistakes)]
        assert not [each for each in hidden if each in text]

    sources = {cell.id: cell.source for cell in notebook.cells}
    for part in marked_parts(name, variant):
        attempts = {sources[f"{part.name}-answer"]: "not attempted", part.solution: "ready to hand in"}
        for code, status in attempts.items():
            variables = {}
            exec(f"{sources['imports']}\n{sources['checks']}\n{code}", variables)
            assert eval(sources[part.name], variables).status == status


def test_a_check_of_form_refuses_what_cannot_be_marked():
    assert "2 numbers" in form.check_numbers((1, 2, 3), 2).text
    assert form.check_formula("c / (k + x)", "x").status == "wrong"
    assert "no symbol but w" in form.check_formula(cl.x**2, "w").text
    assert "shape (2,)" in form.check_function(lambda z: z.sum(), "z", np.ones(2), shape=(2,)).text


@pytest.mark.slow
def test_a_librarys_function_does_not_count_under_any_name():
    import autograd
    import autograd.numpy as anp

    curve = cl.psi(2, 3)
    for function in (curve, lambda z: curve(z), lambda z: cl.softmax(z), autograd.elementwise_grad(anp.tanh)):
        assert "Write this one yourself" in form.check_function(function, "z", np.ones(2), shape=(2,)).text
    assert (
        form.check_function(lambda z: anp.tanh(z), "z", np.ones(2), shape=(2,)).status == "ready to hand in"
    )


@pytest.mark.parametrize("results", [None, 3, "ab", [], [[1], [2]], [10**400, 1], [{}, {}], [np.nan, np.inf]])
def test_a_garbled_report_earns_nothing(results):
    part = marked_parts("homework1", next(numbers_of("homework1")))[1]
    assert keys.verdict(part, {"results": results}).status == "wrong"
