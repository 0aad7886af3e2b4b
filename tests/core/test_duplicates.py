from macwright.core.duplicates import DuplicateGuard
from macwright.core.state import StateStore


def test_a_send_is_remembered_under_each_of_its_keys_until_it_is_erased(home):
    state = StateStore(home / "state.db")
    DuplicateGuard(state, ["phone", "email"]).record("confirmed")
    assert DuplicateGuard(state, ["other", "email"]).earlier() == "confirmed"
    assert DuplicateGuard(state, ["other"]).earlier() is None
    DuplicateGuard(state, ["phone", "email"]).record(None)
    assert DuplicateGuard(state, ["email"]).earlier() is None


def test_the_value_that_the_first_release_stored_still_counts(home):
    state = StateStore(home / "state.db")
    state.set("key", True, 600)
    assert DuplicateGuard(state, ["key"]).earlier() == "unconfirmed"
