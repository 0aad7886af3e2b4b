"""What counts as a yes during a run."""

import pytest

from tests.agent.test_deciding import DONE, decide
from tests.test_api import async_no


@pytest.mark.parametrize("approve", [lambda _: "no", async_no])
def test_only_true_approves_an_app(do, approve):
    run = do(decide("open_app", target="wechat"), DONE, demo=True, approve=approve)
    assert run.status == "not_approved"
    assert "only True approves" in run.message
