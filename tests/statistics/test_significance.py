import subprocess
import sys

import numpy as np
import pytest
from scipy import stats

from textcomp.statistics.significance import false_discovery_rates, ranks


@pytest.mark.parametrize("seed", range(5))
def test_ranks_and_q_values_are_scipys(seed):
    p = np.random.default_rng(seed).random(200).round(2) ** 3
    np.testing.assert_array_equal(ranks(p), stats.rankdata(p))
    np.testing.assert_allclose(false_discovery_rates(p), stats.false_discovery_control(p))
    padded = stats.false_discovery_control([*p, *[1] * 100])[:201]
    np.testing.assert_allclose(false_discovery_rates(np.append(p, np.nan), 300), padded)


def test_maps_and_trends_start_without_scipy_stats(examples):
    program = (
        "import sys, textcomp\n"
        "for name in 'trend', 'qiv', 'compare': getattr(textcomp, name)(sys.argv[1])\n"
        "sys.exit('scipy.stats' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program, examples / "letters"], check=True)
