import mpmath
import numpy as np
import pytest
from scipy import stats

import course_lib as cl

pytestmark = pytest.mark.filterwarnings("error")


def test_hoyer_by_hand_and_at_any_scale():
    table = np.array([[0, 0, 0, 5], [-2, 2, 2, 2], [3, 4, 0, 0], [0, 0, 0, 0]])
    for scale in (1, 1e-200, 1e200):
        np.testing.assert_allclose(cl.hoyer(table * scale), [1, 0, 0.6, 1], atol=1e-12)
    np.testing.assert_allclose(cl.hoyer(table.T, axis=0), cl.hoyer(table))


def test_silent_share():
    assert cl.silent_share([[0, -0.1], [0.5, -2]], [0, 0.1, 1]).tolist() == [0.25, 0.5, 0.75]
    with pytest.raises(ValueError, match="NaN"):
        cl.silent_share([0, np.nan])


def test_codes_are_measured_from_rest():
    x = np.random.default_rng(0).normal(size=(5, 2))
    plain, rescaled = (cl.codes(cl.MLP([2, 4, 2], act), x) for act in (cl.psi(), cl.psi().rescaled()))
    np.testing.assert_allclose(rescaled, 2 * plain, atol=1e-6)


def test_dead_is_not_saturated():
    x = np.array([[-1.0], [1.0]])
    rectifier, squasher = cl.MLP([1, 2, 2], cl.relu), cl.MLP([1, 2, 2], cl.tanh)
    rectifier.weights[0][:], rectifier.biases[0][:], squasher.weights[0][:] = 1, [0, -2], [50, 0.5]
    (first,), (second,) = cl.unit_health(rectifier, x), cl.unit_health(squasher, x)
    assert (first.dead.tolist(), first.saturated) == ([False, True], 0)
    assert (second.dead.tolist(), second.saturated) == ([False, False], 0.5)


def test_the_sparsifying_logistic_follows_its_recurrence_without_overflow():
    z = np.random.default_rng(0).normal(size=(30, 1)) * np.geomspace(1, 900, 30)[:, None]
    zeta, expected = mpmath.mpf(1), []
    for value in z[:, 0]:
        new = 0.1 * mpmath.exp(2 * value)
        zeta = new + 0.9 * zeta
        expected.append(float(new / zeta))
    unit = cl.SparsifyingLogistic(0.1, 2)
    np.testing.assert_allclose(
        np.vstack([unit.observe(z[:7]), unit.observe(z[7:])])[:, 0], expected, 1e-9, 1e-300
    )
    np.testing.assert_array_equal(unit(z), unit(z[::-1])[::-1])  # frozen, so order no longer matters


def test_intervals_against_scipy():
    sample = np.random.default_rng(0).normal(size=7)
    assert cl.interval(sample)[1:] == pytest.approx(stats.ttest_1samp(sample, 0).confidence_interval())
    assert np.isnan(cl.interval([1.0]).low)
