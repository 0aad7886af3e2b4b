"""A quick run of the trial that `benchmarks.recipients` runs at length."""

from tests.toolsets.messages.recipients.trial import run_trial


def test_no_message_reaches_the_wrong_person_and_few_are_refused(tmp_path):
    tally = run_trial(tmp_path, range(25))
    assert tally.wrong == []
    assert len(tally.needless) <= 0.03 * tally.cases.total(), tally.needless
    assert set(tally.sent) == {"name", "chat id", "address", "group"}
