import numpy as np
import pytest

import course_lib as cl

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize("drive", [1.2, 1.5, 2, 3, 10])
@pytest.mark.parametrize("tau, refractory", [(20, 2), (10, 0), (35, 5)])
def test_simulated_rate_is_within_one_percent(drive, tau, refractory):
    formula = 1000 / (refractory + tau * np.log(drive / (drive - 1)))
    assert cl.lif_rate(drive, tau, refractory) == pytest.approx(formula)
    assert cl.simulate_lif(drive, tau, refractory, step=0.005).rate == pytest.approx(formula, rel=0.01)


def test_silence_up_to_the_threshold():
    assert cl.lif_rate([-1, 0, 1]).tolist() == [0, 0, 0] and cl.simulate_lif(1.0).rate == 0


def test_the_hat_balances_excitation_and_inhibition():
    hat = cl.mexican_hat(np.linspace(-20, 20, 4001))
    assert hat.sum() == pytest.approx(0, abs=1e-9) and hat[2000] == pytest.approx(0.5 / np.sqrt(2 * np.pi))


def test_a_fit_recovers_known_parameters():
    z = np.linspace(-3, 3, 50)
    fit = cl.fit_curve(lambda z, height, lam: height * cl.phi(lam)(z), z, 1.5 * np.tanh(2 * z), [1, 1])
    assert fit.parameters == pytest.approx([1.5, 4]) and fit.error < 1e-7


@pytest.mark.parametrize(
    "call", [lambda: cl.simulate_lif(2, step=0), lambda: cl.simulate_lif(2, duration=1e12),
             lambda: cl.lif_rate(2, tau=-1), lambda: cl.mexican_hat(0, 2, 1)],
)  # fmt: skip
def test_impossible_settings(call):
    with pytest.raises(ValueError):
        call()
