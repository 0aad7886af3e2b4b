"""Confinement, secrets, proof and replay, on desktops that the demo's one app cannot stand for."""

import time
from types import SimpleNamespace

import pytest
from PIL import Image

from macwright.agent import model_input
from macwright.agent.decision import Decision
from macwright.agent.executor import target_of
from macwright.agent.observation import AgentObservation, parse_outline
from macwright.agent.redaction import Redactor
from macwright.agent.replay import Replay
from macwright.agent.run_context import RunContext
from macwright.agent.trace import Step, Trace, Traces
from macwright.agent.user_prompts import UserPrompts
from macwright.core.pictures import encode_picture
from macwright.core.results import Result
from tests.agent.conftest import KEY

FRAME = [0, 0, 500, 500]
PICTURE = encode_picture(Image.new("RGB", (5, 5)), 5, lossless=True)


class Tools:
    """Stands in for the app. Every action gets `answer`."""

    registry = SimpleNamespace(tools=list)

    def __init__(self, folder):
        self.windows = [{"id": 7, "app": "Notes", "title": "Draft 1", "frame": FRAME}]
        self.outline, self.answer = "", {"outcome": "confirmed"}
        self.actions, self.questions, self.folder = [], [], folder

    def run(self, tool, arguments, approve):
        if tool == "desktop_list_apps":
            return Result({"apps": [{"app": each["app"], "windows": [each]} for each in self.windows]})
        if tool == "desktop_observe":
            return Result({"window": self.windows[0], "outline": self.outline, "shows": FRAME}, PICTURE)
        if tool == "get_scripting_tips":
            return Result({"recipes": [{"id": "notes_add", "effect": "outward"}]})
        self.actions.append(arguments)
        return Result(dict(self.answer))

    def session(self):
        person = UserPrompts(lambda question: self.questions.append(question) or True, lambda _question: None)
        return RunContext(
            self, Trace(task="Go", apps=["Notes"]), Traces(self.folder), person, lambda _step: None
        )

    def take(self, session, action, *, meanwhile=lambda: None, **fields):
        decision, sight = Decision(reasoning="", action=action, confidence=1, **fields), session.desk.look()
        meanwhile()
        with session.step(sight, time.monotonic()) as step:
            aim = target_of(decision, sight)
            session.act(step, session.note(step, decision, sight, aim), sight, aim)
        return step

    def replay(self, steps, proof=None):
        done = Decision(reasoning="", action="done", target=proof, confidence=1)
        steps = steps + [Step(id="a/9", decision=done, outcome="confirmed")] * bool(proof)
        session, self.actions = self.session(), []
        with session.conducted():
            Replay(session, Trace(task="Go", status="done", steps=steps), 0).run()
        return session.trace.status


@pytest.fixture
def tools(tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    return Tools(tmp_path)


def test_keys_for_a_window_that_has_closed_go_to_no_other_with_its_id_in_the_title(tools):
    assert tools.take(tools.session(), "key", text="enter").outcome == "confirmed"
    assert tools.actions.pop()["app"] == "Notes"
    step = tools.take(tools.session(), "key", text="enter", meanwhile=lambda: tools.windows.pop())
    assert (step.outcome, tools.actions) == ("failed", [])


@pytest.mark.parametrize(
    ("was_running", "questions"), [(True, ["Let the model see and use Sticky Notes?"]), (False, [])]
)
def test_a_launch_approves_no_like_named_app_that_was_there_already(tools, was_running, questions):
    window = {"id": 8, "app": "Sticky Notes", "frame": FRAME}
    tools.windows, tools.answer = [window] * was_running, {"window": window}
    tools.session().desk.prepare()
    assert tools.questions == questions


def test_the_title_of_another_apps_window_is_not_told(tools):
    tools.answer["opened"] = [{"app": "Mail", "title": "Your test results"}, *tools.windows]
    step = tools.take(tools.session(), "key", text="enter")
    assert step.result["opened"] == [{"app": "Mail"}, *tools.windows]


@pytest.mark.parametrize("keys", ["ctrl+F3", "control+arrow_up", "tab ctrl+alt+delete", "cmd+shift+3"])
def test_shortcuts_that_leave_the_app(tools, keys):
    assert (tools.take(tools.session(), "key", text=keys).outcome, tools.actions) == ("failed", [])


@pytest.mark.parametrize("keys", ["h u n t e r", "hunter", "shift+h"])
def test_a_password_given_as_keys_is_neither_pressed_nor_kept(tools, keys):
    tools.outline = 'e1 password "PIN" focused'
    step = tools.take(tools.session(), "key", text=keys)
    assert (step.decision.text, tools.actions) == ("[password]", [])
    assert tools.take(tools.session(), "key", text="cmd+a backspace shift+tab").outcome == "confirmed"


def test_a_password_that_the_app_reveals_is_in_no_prompt_picture_or_trace(tools):
    session, tools.outline = tools.session(), 'e1 password "PIN"'
    with session.conducted():
        assert tools.take(session, "type", ref="e1", text='c0rrect "horse"').picture
        tools.outline = r'e1 field "PIN" ="c0rrect \"horse\""'
        tools.answer |= {"changed": [tools.outline], "result": {"id": KEY}}
        assert tools.take(session, "key", text="tab").picture is None
    told = session.secrets.hide(model_input.message(session.trace, [], session.desk.look(), ""))
    for text in (told, next(tools.folder.rglob("trace.json")).read_text()):
        assert "horse" not in text
        assert KEY not in text


def test_a_key_that_an_outline_cuts_in_two_is_still_hidden():
    cut = f"a {KEY[:-2]}… [40 more] …{KEY[3:]} b"
    assert Redactor({"OPENAI_API_KEY": KEY}).hide(cut) == "a [API key] [40 more] [API key] b"


@pytest.mark.parametrize(
    ("shown", "quote", "is_proof"),
    [
        *((shown, "84", False) for shown in ("184", "1.84", "84.5", "-84", "84,000", "10:84")),
        *((shown, "84", True) for shown in ("84", "It is 84.", "INV-84", "83, 84, 85")),
        ("Done.", ".", False),
        ("Done.", "field", False),
        ("Done.", 'e1 field ="Done."', True),
        ("👍", "👍", True),
    ],
)
def test_what_counts_as_a_quote(shown, quote, is_proof):
    assert AgentObservation({}, parse_outline(f'e1 field ="{shown}"')).has_text(quote) == is_proof


@pytest.mark.parametrize(
    ("outcome", "quote", "is_proof"),
    [("confirmed", 'Say "hi"', True), ("confirmed", "notes_add", False), ("unconfirmed", "Say", False)],
)
def test_what_a_recipe_proves(tools, outcome, quote, is_proof):
    session, tools.answer = (
        tools.session(),
        {"outcome": outcome, "recipe": "notes_add", "result": ['Say "hi"']},
    )
    tools.take(session, "recipe", target="notes_add")
    assert session.trace.last_recipe_says(quote) == is_proof


def test_a_replay_checks_proof_on_the_screen_at_any_time_and_after_a_recipe(tools):
    tools.answer["recipe"] = "notes_add"
    steps = [tools.take(tools.session(), "recipe", target="notes_add")]
    assert tools.replay(steps, "Saved at 10:31 today") == "different"
    tools.outline = 'e1 "Saved at 9:05 today"'
    assert tools.replay(steps, "Saved at 10:31 today") == "done"


def test_a_replay_is_not_done_if_a_step_is_no_longer_confirmed(tools):
    recipe = tools.take(tools.session(), "recipe", target="notes_add")
    keys = tools.take(tools.session(), "key", text="enter")
    tools.answer["outcome"] = "unconfirmed"
    assert [tools.replay([recipe]), tools.replay([keys]), tools.replay([keys], "Draft")] == [
        "different",
        "unconfirmed",
        "done",
    ]


def test_a_replay_types_into_the_focus_only_if_that_is_the_same_field(tools):
    tools.outline = 'e1 field "Search" focused\ne2 field "Message"'
    steps = [tools.take(tools.session(), "type", text="my ex")]
    assert tools.replay(steps) == "done"
    tools.outline = 'e1 field "Search"\ne2 field "Message" focused'
    assert (tools.replay(steps), tools.actions) == ("different", [])


def test_a_replay_does_not_guess_between_like_named_windows(tools):
    steps = [tools.take(tools.session(), "key", text="cmd+a backspace")]
    tools.windows[:] = [tools.windows[0] | {"title": "Draft 2"}]
    assert tools.replay(steps) == "done"
    tools.windows.append(tools.windows[0] | {"id": 8, "title": "Draft 3"})
    assert (tools.replay(steps), tools.actions) == ("different", [])
