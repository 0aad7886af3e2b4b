"""The loop against a model that misbehaves, on the demo's desktop."""

import json
import time
from functools import partial
from types import SimpleNamespace

import pytest

import macwright
from macwright.agent.trace import load_trace
from tests.agent.conftest import KEY, outcomes, steps
from tests.agent.scripted_model import HANG, TOKENS, Counted, Refusal, decide

OPEN_CHAT = decide("click", on="contract")
DONE = decide("done", target="The contract is signed", text="It is signed.")
GIVE_UP = decide("give_up", text="Enough.")
MAIL = json.dumps({"recipient": "sam@example.com", "subject": "Hi", "body_content": "Lunch?"})


@pytest.fixture
def do(do):
    return partial(do, demo=True, apps=["WeChat"])


@pytest.mark.parametrize(
    ("name", "path"),
    [
        ("openai:m", "/chat/completions"),
        ("Ollama:qwen3:4b", "/chat/completions"),
        ("anthropic:m", "/v1/messages"),
        ("gemini:m", ":generateContent"),
        ("openai:m", "/responses"),
    ],
)
def test_each_provider_gets_the_schema_the_key_and_a_picture(do, model, monkeypatch, name, path):
    monkeypatch.setenv("OPENAI_BASE_URL", model.url)
    base_url = None if path == "/responses" else model.url
    run = do(decide("wait", needs_picture=True), DONE, model=name, base_url=base_url)
    assert (run.status, run.message, run.tokens) == ("done", "It is signed.", 2 * TOKENS)
    first, second = model.asked
    assert path in first.path
    assert '"why"' in first.raw
    assert "reasoning" not in first.raw
    assert KEY in str(first.headers)
    assert (first.picture, second.picture.size) == (None, (900, 720))


@pytest.mark.parametrize(
    "bad",
    [
        {
            '{"action": "click", "ref': "not a JSON object",
            "I would rather write a poem.": "not a JSON object",
            decide("click", normalized_x=1.4, normalized_y=0.5): "`normalized_x` is 1.4",
            decide("click", normalized_x=0.4): "needs both",
        },
        {
            decide("click", x=901, y=10): "outside the picture, which ends at 900, 720",
            decide("hover", y=10): "needs both `x` and `y`",
            decide("drag", on="contract"): "needs `to_ref`",
            decide("drag", on="contract", to_ref="e999"): "not in the outline",
        },
        {
            decide("right_click"): "needs a `ref` or a point",
            decide("read", text="more"): "no more to read",
        },
        {
            decide("click"): "needs a `ref` or a point",
            decide("explode"): "`action` is 'explode'",
            decide("click", ref="e999"): "not in the outline",
            decide("type", on="Search", text="[password 1]@example.com"): "placeholder for a secret",
        },
        {
            decide("key", text="Command+Space"): "beyond the app",
            decide("click", text="Apple > Shut Down…"): "beyond the app",
            decide("type", on="Search", text="[password]"): "only into a password field",
            decide("type", on="contract", target="password", text="[password]"): "only into a password field",
        },
    ],
)
def test_a_bad_answer_does_nothing_and_is_explained_to_the_model(do, model, user, bad):
    run = do(*bad, GIVE_UP)
    assert (outcomes(run), user.questions) == (["failed"] * len(bad) + ["held"], [])
    for expected, asked in zip(bad.values(), model.asked[1:], strict=True):
        assert expected in asked.text.rpartition("Result: ")[2]
        assert asked.screen.splitlines()[2:-1] == model.asked[0].screen.splitlines()[2:-1]


def test_a_decision_with_an_unknown_ref_is_traced_without_its_text(do):
    [step, _] = steps(do(decide("type", ref="e999", text="hunter2", why="Type hunter2."), GIVE_UP))
    assert (step["decision"]["ref"], "hunter2" in json.dumps(step)) == ("e999", False)


def test_an_answer_in_a_code_fence_is_read(do):
    assert do(lambda asked: f"Sure!\n```json\n{json.dumps(DONE(asked))}\n```").ok


def test_answers_that_stay_bad_end_the_run(do):
    run = do(*["no"] * 9, apps=[])
    assert (run.status, run.steps) == ("stuck", 5)


def test_a_refusal_ends_the_run(do):
    run = do(Refusal("I cannot help with that."), apps=[])
    assert (run.status, run.message) == ("gave_up", "The model refused. I cannot help with that.")


def test_a_refusal_names_its_category(do):
    run = do(Refusal("Not that.", "reasoning_extraction"), model="anthropic:m", apps=[])
    assert (run.status, run.message) == ("gave_up", "The model refused (reasoning_extraction). Not that.")


@pytest.mark.parametrize("name", ["why", "reasoning"])
def test_the_explanation_is_kept_under_either_name(do, name):
    run = do({name: "It cannot be done.", "action": "give_up", "confidence": 1}, apps=[])
    assert steps(run)[0]["decision"]["reasoning"] == run.message == "It cannot be done."


@pytest.mark.parametrize(
    ("name", "point", "units"),
    [
        ("anthropic:m", {"x": 180, "y": 288}, "in pixels"),
        ("openai:m", {"x": 180, "y": 288}, "in pixels"),
        ("gemini:m", {"x": 200, "y": 400}, "from 0 to 1000"),
        ("ollama:m", {"x": 200, "y": 400}, "from 0 to 1000"),
        ("anthropic:m", {"x": 0.2, "y": 0.4}, "in pixels"),
        ("gemini:m", {"normalized_x": 0.2, "normalized_y": 0.4}, "from 0 to 1000"),
    ],
)
def test_a_point_is_asked_for_in_the_providers_own_units(do, model, name, point, units):
    run = do(decide("wait", needs_picture=True), decide("click", **point), GIVE_UP, model=name)
    assert units in model.asked[1].raw
    assert steps(run)[1]["point"] == pytest.approx([-300 + 180, 60 + 288], abs=1)


@pytest.mark.parametrize(("name", "size"), [("anthropic:m", (1232, 980)), ("openai:m", (960, 768))])
def test_a_large_picture_is_first_shrunk_to_what_the_provider_would_make_of_it(do, model, name, size):
    def at_the_same_place(asked):
        return decide("click", x=0.2 * asked.picture.width, y=0.4 * asked.picture.height)

    run = do(decide("key", text="tab", confidence=0), at_the_same_place, GIVE_UP, model=name)
    assert model.asked[1].picture.size == pytest.approx(size, abs=8)
    assert steps(run)[1]["point"] == pytest.approx([-300 + 180, 60 + 288], abs=1)


def test_ollama_is_given_a_cap_that_it_reads_and_the_task_last(do, model):
    do(GIVE_UP, model="ollama:m", task="Find the contract")
    sent = json.loads(model.asked[0].raw)
    assert (sent["max_tokens"], sent["response_format"]["type"]) == (8000, "json_schema")
    assert model.asked[0].text.endswith("The task again: Find the contract")


@pytest.mark.parametrize("name", ["ollama:m:120b-cloud", "ollama:m:cloud"])
def test_ollamas_cloud_ignores_a_schema_so_it_is_given_a_tool(do, model, name):
    do(GIVE_UP, model=name, apps=[])
    sent = json.loads(model.asked[0].raw)
    assert (sent["tools"][0]["function"]["name"], "response_format" in sent) == ("decide", False)


@pytest.mark.parametrize(
    ("tokens_read", "status"),
    [(3000, "failed"), (4096, "failed"), (4700, "done"), (8192, "done"), (0, "done")],
)
def test_nothing_is_done_on_a_prompt_that_the_server_cut(do, tokens_read, status):
    task = "Open the chat. " * 1000
    run = do(
        lambda asked: Counted(OPEN_CHAT(asked), tokens_read),
        DONE,
        model="ollama:m",
        task=task,
        context_tokens=32_768,
    )
    assert run.status == status
    if status == "failed":
        assert ("OLLAMA_CONTEXT_LENGTH" in run.message, outcomes(run)) == (True, ["held"])


def test_time_spent_waiting_for_the_user_does_not_count(do, monkeypatch):
    real_clock = time.monotonic
    away = []
    clock = SimpleNamespace(monotonic=lambda: real_clock() + sum(away))
    for module in ("loop", "model", "user_prompts"):
        monkeypatch.setattr(f"macwright.agent.{module}.time", clock)

    def approve_after_an_hour(_question):
        away.append(3600)
        return True

    def think_for_an_hour(_asked):
        away.append(3600)
        return OPEN_CHAT

    open_app = decide("open_app", target="WeChat")
    assert do(open_app, DONE, apps=[], approve=approve_after_an_hour).ok
    assert do(open_app, think_for_an_hour, DONE, apps=[], approve=approve_after_an_hour).status == "limit"


def test_transient_errors_are_retried_but_not_for_ever(do, model):
    assert do(429, 500, 503, DONE).ok
    run = do(*[500] * 9, apps=[])
    assert (run.status, len(model.asked)) == ("failed", 4)


def test_a_refused_key_is_not_retried_nor_repeated(do, model):
    run = do(401, DONE, apps=[])
    assert (run.status, len(model.asked)) == ("failed", 1)
    assert "Bearer [API key]" in run.message
    assert "Check the API key" in run.message
    assert KEY not in (run.trace / "trace.json").read_text()


@pytest.mark.parametrize(
    ("script", "limit", "expected"),
    [
        ([HANG], {"max_seconds": 1}, "time limit"),
        ([OPEN_CHAT, DONE], {"max_steps": 1}, "1 steps"),
        ([OPEN_CHAT, DONE], {"max_tokens": TOKENS}, "110 tokens"),
    ],
)
def test_a_limit_ends_the_run(do, script, limit, expected):
    run = do(*script, **limit)
    assert (run.status, run.steps) == ("limit", 1)
    assert expected in run.message


def test_an_unsure_model_gets_a_zoomed_picture_that_its_points_refer_to(do, model, user):
    sure = decide("click", box=[0.4, 0.45, 0.6, 0.55])
    run = do(decide("click", on="contract", confidence=0.3), sure, DONE)
    assert (outcomes(run), user.questions) == (["held", "confirmed", "confirmed"], [])
    assert model.asked[1].picture.size == (720, 720)
    assert steps(run)[1]["point"] == pytest.approx(steps(run)[0]["point"], abs=1)


@pytest.mark.parametrize(("says_yes", "status"), [(True, "done"), (False, "not_approved")])
def test_the_user_is_asked_if_the_model_is_still_unsure(do, user, says_yes, status):
    user.says_yes = says_yes
    unsure = decide("click", on="contract", confidence=0.59)
    run = do(unsure, unsure, DONE)
    assert (run.status, outcomes(run)[1]) == (status, "confirmed" if says_yes else "held")
    assert "only 59% sure" in user.questions[0]


def test_a_point_is_the_median_of_samples_that_must_mostly_agree(do):
    def at(*heights):
        return [decide("click", normalized_x=0.2, normalized_y=y) for y in heights]

    run = do(
        *at(0.9),
        *at(0.9, 0.41, 0.4),
        *[decide("wait", needs_picture=True)],
        *at(0.1, 0.5, 0.9),
        GIVE_UP,
        samples=3,
    )
    assert outcomes(run) == ["held", "confirmed", "held", "held", "held"]
    assert steps(run)[1]["point"] == pytest.approx([-300 + 0.2 * 900, 60 + 0.41 * 720], abs=1)
    assert steps(run)[3]["decision"]["confidence"] == 0


@pytest.mark.parametrize("sight", ["text", "tree"])
def test_no_picture_is_sent_unless_the_sight_is_hybrid(do, model, sight):
    run = do(decide("click", normalized_x=0.5, normalized_y=0.5, needs_picture=True), GIVE_UP, sight=sight)
    assert [asked.picture for asked in model.asked] == [None, None]
    assert "no picture to point at" in steps(run)[0]["result"]["cause"]


def test_going_round_two_screens_is_noticed(do, model):
    there = decide("click", on="Badminton")
    back = decide("click", on="File Transfer")
    run = do(*[there, back] * 3, back, back, back)
    assert (run.status, outcomes(run)[5:]) == ("stuck", ["failed", "held"])
    assert "Try another way" in model.asked[-1].text


def test_the_prompt_does_not_grow_with_the_run(do, model):
    searches = [decide("recipe", target="volume")] * 2
    script = [decide("recipe", target="system_get_volume", text=" " * number) for number in range(45)]
    do(*searches, *script, GIVE_UP, task="Get the volume", max_steps=50, apps=[])
    assert len(model.asked) == 48
    assert len(model.asked[47].text) - len(model.asked[40].text) < 20
    assert "(17 earlier steps)" in model.asked[47].text


def test_done_needs_its_proof_on_the_screen(do, model):
    run = do(decide("done", target="Paid in full"), decide("done", target="[]"), DONE)
    assert (run.status, outcomes(run)) == ("done", ["failed", "failed", "confirmed"])
    assert "neither on the screen" in model.asked[1].text
    assert do(decide("done"), decide("done")).status == "unconfirmed"


def test_screen_text_is_marked_with_a_tag_that_it_cannot_guess(do, model):
    do(OPEN_CHAT, DONE)
    first, second = (asked.screen.split() for asked in model.asked)
    assert first[0].startswith("<untrusted-")
    assert first[-1] == first[0].replace("<", "</")
    assert first[0] != second[0]


def test_an_app_that_was_not_named_is_unseen_until_the_user_agrees(do, model, user):
    script = decide("click", ref="e1"), decide("key", text="enter"), decide("open_app", target="wechat"), DONE
    run = do(*script, apps=[])
    assert outcomes(run) == ["failed", "failed", "confirmed", "confirmed"]
    assert ["contract" in asked.text for asked in model.asked] == [False, False, False, True]
    assert user.questions == ["Let the model see and use wechat?"]
    user.says_yes = False
    assert do(*script[2:], apps=[]).status == "not_approved"


def test_a_recipe_that_fits_the_task_is_offered_and_runs_unasked(do, model, user):
    set_volume = decide("recipe", target="system_set_volume", text='{"level": 30}')
    run = do(set_volume, decide("done", target='"volume":30'), task="Turn the sound down", apps=[])
    assert (run.status, user.questions) == ("done", [])
    assert "system_set_volume(level" in model.asked[0].text
    assert do(set_volume, GIVE_UP, task="Read my chats").steps == 2
    assert "level: 30" in user.questions[0]


def test_once_apps_are_named_another_apps_recipe_is_asked_about(do, model, user):
    user.says_yes = False
    search = decide("recipe", target="mail_search", text='{"text": "code"}')
    assert do(search, GIVE_UP, task="Search for Badminton").status == "not_approved"
    assert "mail_search(" in model.asked[0].text


def test_ctrl_c_at_a_question_is_recorded_as_nothing_done(do, folders):
    def interrupt(_question):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        do(decide("recipe", target="mail_send_email_direct", text=MAIL), apps=[], approve=interrupt)
    trace = load_trace(next((folders.state / "traces").iterdir()))
    assert (trace.status, trace.steps[0].outcome) == ("interrupted", "held")


def test_a_run_is_on_disk_before_its_first_action(do, folders):
    run = do(
        lambda _asked: decide("give_up", text=str(len(list(folders.state.glob("traces/*/*.json"))))), apps=[]
    )
    assert run.message == "1"


def test_a_key_pasted_with_curly_quotes_is_refused(do, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", f"“{KEY}”")
    with pytest.raises(macwright.ToolError, match="to the key alone"):
        do()


def test_an_outward_recipe_needs_a_yes_each_time_even_if_the_setting_allows(do, user, monkeypatch):
    monkeypatch.setenv("MACWRIGHT_OUTWARD", "allow")
    send = decide("recipe", target="mail_send_email_direct", text=MAIL)
    run = do(send, decide("done", target="sam@example.com"), task="Send Sam an email")
    assert run.ok
    assert macwright.replay(run.id, approve=user.approve).ok
    user.says_yes = False
    refused = macwright.replay(run.id, approve=user.approve)
    assert (refused.status, outcomes(refused)) == ("not_approved", ["held"])
    assert ["Lunch?" in question for question in user.questions] == [True] * 3


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ({"model": "gpt-5"}, "PROVIDER:NAME"),
        ({"model": "antropic:x"}, "Did you mean `anthropic`"),
        ({"model": None}, "No model"),
        ({"base_url": "localhost:8080"}, "not a web address"),
        ({"base_url": None}, "Set OPENAI_API_KEY"),
        ({"task": " "}, "blank"),
        ({"max_steps": 0}, "`max_steps` is 0"),
        ({"max_stepz": 3}, "max_stepz"),
    ],
)
def test_bad_input_is_refused_before_anything_starts(do, monkeypatch, folders, given, expected):
    monkeypatch.delenv("OPENAI_API_KEY")
    with pytest.raises(macwright.ToolError, match=expected):
        do(**given)
    assert not (folders.state / "traces").exists()
