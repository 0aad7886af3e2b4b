"""Confinement, secrets, proof and replay, on desktops that the demo's one app cannot provide."""

import time
from itertools import product
from types import SimpleNamespace

import pytest
from PIL import Image

from macwright.agent import roles
from macwright.agent.decision import Decision
from macwright.agent.executor import resolve_target
from macwright.agent.guards import DENIED_SHORTCUTS, check_keys
from macwright.agent.model_input import build_prompt
from macwright.agent.observation import AgentObservation
from macwright.agent.redaction import Redactor
from macwright.agent.replay import Replay
from macwright.agent.run_context import RunContext
from macwright.agent.trace import Step, Trace, TraceStore
from macwright.agent.user_prompts import UserPrompts
from macwright.core.errors import ToolError
from macwright.core.pictures import encode_picture
from macwright.core.results import Result, truncate_result
from macwright.gui.keys import KEY_ALIASES, MODIFIER_ALIASES, parse_chord
from macwright.gui.observe.outline_format import parse_outline
from macwright.toolsets.desktop.results import ObservationResult
from tests.agent.conftest import KEY

FRAME = [0, 0, 500, 500]
PICTURE = encode_picture(Image.new("RGB", (5, 5)), 5, lossless=True)


class FakeApp:
    """Takes the place of `App`. It shows `windows` and `outline`, and answers every action with `answer`."""

    registry = SimpleNamespace(tools=list)

    def __init__(self, folder):
        self.folder = folder
        self.windows = [{"id": 7, "app": "Notes", "title": "Draft 1", "frame": FRAME}]
        self.outline = ""
        self.max_chars = 40_000
        self.answer = {"outcome": "confirmed"}
        self.actions = []
        self.questions = []

    def run(self, tool, arguments, approve):
        if tool.name == "desktop_list_apps":
            return Result({"apps": [{"app": each["app"], "windows": [each]} for each in self.windows]})
        if tool.name == "desktop_observe":
            data = {"window": self.windows[0], "outline": self.outline, "shows": FRAME}
            result = ObservationResult(data, PICTURE, elements=tuple(parse_outline(self.outline)))
            return truncate_result(result, self.max_chars)
        if tool.name == "get_scripting_tips":
            return Result({"recipes": [{"id": "notes_add", "effect": "outward"}]})
        if tool.name == "desktop_screenshot":
            return Result({"window": self.windows[-1]})
        self.actions.append(arguments)
        return Result(dict(self.answer))

    def context(self):
        prompts = UserPrompts(approve=lambda question: self.questions.append(question) or True)
        return RunContext(self, Trace(task="Go", apps=["Notes"]), TraceStore(self.folder), prompts)

    def take_step(self, context, action, *, meanwhile=lambda: None, **fields):
        decision = Decision(reasoning="", action=action, confidence=1, **fields)
        observation = context.apps.observe()
        meanwhile()
        with context.record_step(observation, time.monotonic()) as step:
            target = resolve_target(decision, observation)
            redacted = context.record_decision(step, decision, observation, target)
            context.act(step, redacted, observation, target)
        return step

    def replay(self, steps, proof=None):
        if proof:
            done = Decision(reasoning="", action="done", target=proof, confidence=1)
            steps = [*steps, Step(id="a/9", decision=done, outcome="confirmed")]
        self.actions = []
        context = self.context()
        with context.record_run():
            Replay(context, Trace(task="Go", status="done", steps=steps), 0).run()
        return context.trace.status


@pytest.fixture
def app(tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    return FakeApp(tmp_path)


def test_keys_for_a_window_that_has_closed_go_to_no_other_with_its_id_in_the_title(app):
    assert app.take_step(app.context(), "key", text="enter").outcome == "confirmed"
    assert app.actions.pop()["app"] == "Notes"
    step = app.take_step(app.context(), "key", text="enter", meanwhile=lambda: app.windows.pop())
    assert (step.outcome, app.actions) == ("failed", [])


@pytest.mark.parametrize(
    ("was_running", "questions"), [(True, ["Let the model see and use Sticky Notes?"]), (False, [])]
)
def test_a_launch_approves_no_similarly_named_app_that_was_there_already(app, was_running, questions):
    window = {"id": 8, "app": "Sticky Notes", "frame": FRAME}
    app.windows = [window] if was_running else []
    app.answer["window"] = window
    app.context().apps.ensure_window()
    assert app.questions == questions


def test_the_title_of_another_apps_window_is_redacted(app):
    app.answer["opened"] = [{"app": "Mail", "title": "Your test results"}, *app.windows]
    step = app.take_step(app.context(), "key", text="enter")
    assert step.result["opened"] == [{"app": "Mail"}, *app.windows]


@pytest.mark.parametrize("keys", ["ctrl+F3", "control+arrow_up", "tab ctrl+alt+delete", "cmd+shift+3"])
def test_shortcuts_that_leave_the_app_are_refused(app, keys):
    assert (app.take_step(app.context(), "key", text=keys).outcome, app.actions) == ("failed", [])


@pytest.mark.parametrize("keys", ["cmd+alt+delete", "command+option+backspace", "cmd+alt+f2", "cmd+up"])
def test_cmd_counts_as_ctrl_where_it_presses_ctrl(monkeypatch, keys):
    monkeypatch.setattr("sys.platform", "darwin")
    check_keys(keys, AgentObservation())
    monkeypatch.setattr("sys.platform", "linux")
    with pytest.raises(ToolError, match="beyond the app"):
        check_keys(keys, AgentObservation())


def spellings(name):
    """Every way to write a key or a modifier that the driver takes. On a Mac, `meta` is `cmd`."""
    meanings = {name, "meta"} if name == "cmd" else {name}
    aliases = [alias for alias, meaning in (MODIFIER_ALIASES | KEY_ALIASES).items() if meaning in meanings]
    if name in KEY_ALIASES:
        aliases += [f"{prefix}{alias}" for alias in aliases for prefix in ("arrow", "arrow_")]
    return [*aliases, *map(str.upper, aliases)] or [name]


@pytest.mark.parametrize("shortcut", DENIED_SHORTCUTS)
def test_a_denied_shortcut_is_refused_in_every_spelling_that_the_driver_takes(shortcut):
    for names in product(*map(spellings, shortcut.split("+"))):
        written = "+".join(names)
        assert parse_chord(written).key == parse_chord(shortcut).key
        with pytest.raises(ToolError, match="beyond the app"):
            check_keys(written, AgentObservation())


def test_an_outline_that_was_cut_to_fit_is_cut_for_the_model_too(app):
    app.outline = "\n".join(f'e{number} button "Row {number}"' for number in range(500))
    app.max_chars = 2_000
    observation = app.context().apps.observe()
    assert 1_000 < len(observation.outline) < 2_000
    assert app.outline.startswith(observation.outline + "\n")
    assert observation.notes == ["Parts of the window were not read."]


@pytest.mark.parametrize("keys", ["h u n t e r", "hunter", "shift+h"])
def test_a_password_given_as_keys_is_neither_pressed_nor_kept(app, keys):
    app.outline = 'e1 password "PIN" focused'
    step = app.take_step(app.context(), "key", text=keys)
    assert (step.decision.text, app.actions) == ("[password]", [])
    assert app.take_step(app.context(), "key", text="cmd+a backspace shift+tab").outcome == "confirmed"


def test_a_password_that_the_app_reveals_is_in_no_prompt_picture_or_trace(app):
    context = app.context()
    app.outline = 'e1 password "PIN"'
    with context.record_run():
        assert app.take_step(context, "type", ref="e1", text='c0rrect "horse"').picture
        app.outline = r'e1 field "PIN" ="c0rrect \"horse\""'
        app.answer |= {"changed": [app.outline], "result": {"id": KEY}}
        assert app.take_step(context, "key", text="tab").picture is None
    prompt = context.redactor.redact(build_prompt(context.trace, [], context.apps.observe(), ""))
    for text in (prompt, next(app.folder.rglob("trace.json")).read_text()):
        assert "horse" not in text
        assert KEY not in text


def test_a_key_that_an_outline_cuts_in_two_is_still_hidden():
    cut = f"a {KEY[:-2]}… [40 more] …{KEY[3:]} b"
    assert Redactor({"OPENAI_API_KEY": KEY}).redact(cut) == "a [API key] [40 more] [API key] b"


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
    assert AgentObservation(elements=parse_outline(f'e1 field ="{shown}"')).has_text(quote) == is_proof


@pytest.mark.parametrize(
    ("outcome", "quote", "is_proof"),
    [("confirmed", 'Say "hi"', True), ("confirmed", "notes_add", False), ("unconfirmed", "Say", False)],
)
def test_what_a_recipe_proves(app, outcome, quote, is_proof):
    context = app.context()
    app.answer = {"outcome": outcome, "recipe": "notes_add", "result": ['Say "hi"']}
    app.take_step(context, "recipe", target="notes_add")
    assert context.trace.last_recipe_returned(quote) == is_proof


def test_a_replay_checks_proof_on_the_screen_at_any_time_and_after_a_recipe(app):
    app.answer["recipe"] = "notes_add"
    steps = [app.take_step(app.context(), "recipe", target="notes_add")]
    assert app.replay(steps, "Saved at 10:31 today") == "different"
    app.outline = 'e1 "Saved at 9:05 today"'
    assert app.replay(steps, "Saved at 10:31 today") == "done"


def test_a_replay_is_not_done_if_a_step_is_no_longer_confirmed(app):
    recipe = app.take_step(app.context(), "recipe", target="notes_add")
    keys = app.take_step(app.context(), "key", text="enter")
    app.answer["outcome"] = "unconfirmed"
    assert [app.replay([recipe]), app.replay([keys]), app.replay([keys], "Draft")] == [
        "different",
        "unconfirmed",
        "done",
    ]


def test_a_replay_types_into_the_focus_only_if_that_is_the_same_field(app):
    app.outline = 'e1 field "Search" focused\ne2 field "Message"'
    steps = [app.take_step(app.context(), "type", text="my ex")]
    assert app.replay(steps) == "done"
    app.outline = 'e1 field "Search"\ne2 field "Message" focused'
    assert (app.replay(steps), app.actions) == ("different", [])


def test_a_replay_does_not_guess_between_windows_with_similar_titles(app):
    steps = [app.take_step(app.context(), "key", text="cmd+a backspace")]
    app.windows[:] = [app.windows[0] | {"title": "Draft 2"}]
    assert app.replay(steps) == "done"
    app.windows.append(app.windows[0] | {"id": 8, "title": "Draft 3"})
    assert (app.replay(steps), app.actions) == ("different", [])


def test_the_outline_of_a_window_that_opened_is_not_passed_on(app):
    app.answer |= {"opened": [{"app": "Mail", "title": "Inbox"}], "outline": 'e9 "Your test results"'}
    assert "test results" not in app.take_step(app.context(), "key", text="enter").model_dump_json()


def test_nothing_is_dropped_on_another_apps_window(app):
    app.outline = 'e1 image "Photo" @0,0,50,50'
    drag = {"ref": "e1", "to_normalized_x": 0.5, "to_normalized_y": 0.5}
    assert app.take_step(app.context(), "drag", **drag).outcome == "confirmed"
    assert app.actions.pop() == {"ref": "e1", "to_point": [250, 250]}
    app.windows.append({"id": 8, "app": "Mail", "title": "Floating", "frame": FRAME})
    step = app.take_step(app.context(), "drag", **drag)
    assert step.result["code"] == "denied"
    assert not any("to_point" in action for action in app.actions)


def test_a_replayed_drag_finds_both_its_ends_again(app):
    app.outline = 'e1 item "Milk"\ne2 item "Eggs"'
    step = app.take_step(app.context(), "drag", ref="e1", to_ref="e2", text="After")
    app.outline = 'e5 item "Eggs"\ne6 item "Milk"'
    assert (app.replay([step]), app.actions) == ("done", [{"ref": "e6", "to_ref": "e5", "drop": "after"}])
    app.outline = 'e6 item "Milk"'
    assert (app.replay([step]), app.actions) == ("different", [])


@pytest.mark.parametrize("action", ["click", "hover"])
def test_the_services_item_of_a_context_menu_is_refused(app, action):
    app.outline = f'e1 {roles.MENU_ITEM} "Services"'
    assert (app.take_step(app.context(), action, ref="e1").outcome, app.actions) == ("failed", [])


def test_a_reading_goes_on_from_its_cursor_and_proves_nothing_after_an_action(app):
    context = app.context()
    app.answer = {"text": "Part one", "next_cursor": "c2"}
    app.take_step(context, "read", text="A1:B900")
    app.answer = {"text": "| Total | 84 |"}
    app.take_step(context, "read", text="More")
    assert [(each["range"], each.get("cursor")) for each in app.actions] == [
        ("A1:B900", None),
        ("A1:B900", "c2"),
    ]
    assert context.trace.has_just_read("Part one")
    app.answer = {"outcome": "confirmed"}
    app.take_step(context, "key", text="delete")
    assert not context.trace.has_just_read("84")
    assert "| Total | 84 |" in build_prompt(context.trace, [], context.apps.observe(), "")


@pytest.mark.parametrize("words", ["Some words of a long page", "一个很长的网页上的一些文字"])
def test_a_prompt_for_a_small_context_keeps_the_controls_and_says_what_it_left_out(app, words):
    context = app.context()
    app.answer["changed"] = [words] * 40
    for _ in range(30):
        app.take_step(context, "key", text="down")
    app.outline = "\n".join([*(f'e{number} "{words}"' for number in range(1, 500)), 'e500 button "OK"'])
    prompt = build_prompt(context.trace, [], context.apps.observe(), "", max_bytes=6000)
    assert 5000 < len(prompt.encode()) <= 6000
    assert all(part in prompt for part in ('e500 button "OK"', "lines did not fit", "30. key"))
