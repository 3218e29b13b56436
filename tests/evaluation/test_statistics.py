import math
from statistics import NormalDist

import pytest

from evaluation.statistics import (
    kappa,
    paired_difference,
    pearson,
    rate,
    reaches,
    sign_test,
    spearman,
    weighted_kappa,
    wilson,
)


@pytest.mark.parametrize(
    ("count", "of", "interval"),
    [
        (81, 263, (0.2553, 0.3662)),
        (15, 148, (0.0624, 0.1605)),
        (0, 20, (0, 0.1611)),
        (1, 29, (0.0061, 0.1718)),
    ],
)
def test_wilson_intervals_are_those_of_newcombes_examples(count, of, interval):
    # Newcombe (1998), Statistics in Medicine 17:857, method 3, as widely reproduced.
    assert wilson(count, of) == pytest.approx(interval, abs=5e-5)


def test_the_exact_test_gives_the_published_value_for_armitage_and_berrys_cultures():
    # statsdirect.com/help/chi_square_tests/mat.htm: 12 and 2 discordant pairs.
    assert sign_test(12, 2) == sign_test(2, 12) == pytest.approx(0.0129, abs=5e-5)


def test_no_change_is_no_evidence_and_many_changes_do_not_overflow():
    assert sign_test(0, 0) == sign_test(7, 7) == 1
    assert sign_test(2550, 2450) == pytest.approx(2 * NormalDist().cdf(-99 / 5000**0.5), abs=1e-4)


def test_kappa_and_its_interval_are_those_of_the_statpsych_manual():
    # dgbonett.github.io/statpsych/reference/ci.kappa.html
    table = {("0", "0"): 31, ("0", "1"): 12, ("1", "0"): 4, ("1", "1"): 58}
    found = kappa([pair for pair, count in table.items() for _ in range(count)])
    expected = (0.6756757, 0.5317210, 0.8196303)
    assert (found.value, found.low, found.high) == pytest.approx(expected, abs=1e-6)


def test_a_constant_answer_has_a_kappa_of_zero_and_no_correlation():
    assert kappa([("pass", "pass")] * 3 + [("fail", "pass")]).value == 0
    assert kappa([("pass", "pass")] * 3) is None
    assert pearson([1, 2, 3], [5, 5, 5]) is None


def test_correlations_are_those_of_the_scipy_manual():
    found = pearson([1, 2, 3, 4, 5, 6, 7], [10, 9, 2.5, 6, 4, 3, 2])
    assert found.value == pytest.approx(-0.828503883588428)
    # The manual gives the 90% interval; ours is wider by the ratio of the two quantiles.
    published = math.atanh(-0.3460237473272273) - math.atanh(-0.9644331982722841)
    wider = NormalDist().inv_cdf(0.975) / NormalDist().inv_cdf(0.95)
    assert math.atanh(found.high) - math.atanh(found.low) == pytest.approx(published * wider)
    assert spearman([1, 2, 3, 4, 5], [5, 6, 7, 8, 7]).value == pytest.approx(0.8207826816681233)


def test_a_rate_rounds_half_up_and_leaves_out_what_is_unknown():
    assert rate([True, None, *[False] * 15]).percent == 6.3
    assert rate([None]).percent is None


def test_a_gate_goes_by_the_reported_figure_but_one_miss_never_reaches_100():
    assert reaches(rate([True] * 13 + [False] * 3), 81.3)
    assert not reaches(rate([True] * 2999 + [False]), 100)
    assert reaches(rate([True]), 100)


def test_the_paired_interval_of_passes_is_agresti_and_mins():
    # 86 rose and 150 fell of 1,600: with half a row added to each cell, -64/1602 ± 1.96 × 0.00956.
    found = paired_difference([100] * 86 + [-100] * 150 + [0] * 1364, binary=True)
    assert (found.value, found.low, found.high) == pytest.approx((-4, -5.868, -2.122), abs=0.002)


def test_the_paired_interval_of_scores_is_students():
    # Student's sleep data.
    found = paired_difference([1.2, 2.4, 1.3, 1.3, 0, 1, 1.8, 0.8, 4.6, 1.4], binary=False)
    assert (found.value, found.low, found.high) == pytest.approx((1.58, 0.7001, 2.4599), abs=1e-3)


def test_weighted_kappa_is_the_one_that_a_table_of_marks_gives():
    ours, theirs = [1, 2, 3, 4, 4, 2, 5], [2, 2, 4, 4, 3, 1, 3]
    found = sum((a - b) ** 2 for a, b in zip(ours, theirs, strict=True))
    by_chance = sum((a - b) ** 2 for a in ours for b in theirs) / len(ours)
    assert weighted_kappa(ours, theirs).value == pytest.approx(1 - found / by_chance)
    assert weighted_kappa([3, 3], [3, 3]) is None
