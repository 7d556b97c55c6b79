import pytest

from descentlab.experiment.data import DEFAULT_SETS, built_in, built_in_names, choose
from descentlab.experiment.fitting.framing import frame
from descentlab.mathematics.losses.fits import LineFit, Logistic

LINEAR = "line-fit", "logistic"


def fit(name, kind):
    sample = choose(built_in(name), kind)
    return Logistic(sample.u, sample.v, 0.01) if sample.labels else LineFit(sample.u, sample.v)


@pytest.mark.parametrize("kind", DEFAULT_SETS)
def test_every_set_has_a_title_a_credit_and_a_fit(kind):
    assert built_in_names(kind)[0] == DEFAULT_SETS[kind]
    for name in built_in_names(kind):
        assert built_in(name).title
        assert "CC0" in built_in(name).credit or "Made up" in built_in(name).credit
        assert fit(name, kind).f_star > 0


@pytest.mark.parametrize("kind", LINEAR)
def test_the_first_sets_are_gentle_valleys(kind):
    gentle = fit(DEFAULT_SETS[kind], kind)
    assert 10 < gentle.L / gentle.mu < 150
    assert frame(gentle).equal_scales


def test_penguins():
    assert [choose(built_in("penguins"), kind).left_out for kind in LINEAR] == [2, 11]
    assert choose(built_in("penguins"), "logistic").labels == ("female", "male")


def test_the_constant_feature_is_pl_but_not_strongly_convex():
    trough = fit("constant-feature", "line-fit")
    assert (trough.mu, trough.pl) == (0, 5)
