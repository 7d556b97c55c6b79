"""A run can be seen to cycle in fewer steps than the longest period that is looked for."""

import pytest

import descentlab


@pytest.mark.parametrize("steps", range(8, 15))
def test_a_short_cycle_has_a_verdict(steps):
    # Each clipped step is 1 long, so x goes from 0.5 to -0.5 and back.
    run = descentlab.run(formula="x^4", start=[0.5], eta=10, clip=0.1, steps=steps)
    assert "every 2 steps" in run.verdict
