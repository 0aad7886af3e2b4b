"""`macwright do` and `replay` as a user runs them, on real apps."""

import json
import signal
import subprocess
from pathlib import Path

import pytest

from tests.agent.conftest import KEY
from tests.agent.scripted_model import HANG, decide
from tests.cli.terminal import on_terminal
from tests.support import MACWRIGHT, eventually, needs_ocr
from tests.toolsets.desktop.conftest import appears, outline, picture

PASSWORD = 'c0rrect "horse"'


class Command:
    """Runs the real `macwright` command on the test desktop, with the scripted model."""

    def __init__(self, session, model):
        self._model = model
        self.environment = {
            **session.environment,
            "MACWRIGHT_AGENT_MODEL": "openai:m",
            "MACWRIGHT_AGENT_BASE_URL": model.url,
            "MACWRIGHT_DESKTOP_QUERY_MS": "600",
            "MACWRIGHT_JOURNAL_TEXT": "true",
            "OPENAI_API_KEY": KEY,
        }

    def start(self, *arguments, **environment):
        pipes = dict.fromkeys(("stdout", "stderr"), subprocess.PIPE)
        return subprocess.Popen(
            [MACWRIGHT, *arguments],
            env=self.environment | environment,
            text=True,
            start_new_session=True,
            **pipes,
        )

    def __call__(self, *arguments):
        with self.start(*arguments, "--json") as process:
            out, live = process.communicate(timeout=120)
        run = json.loads(out)
        assert process.returncode == (run["status"] != "done"), live
        return run | {"live": live}

    def do(self, task, app, *script):
        self._model.script[:] = script
        return self("do", task, "--app", app)


@pytest.fixture
def macwright(session, model):
    return Command(session, model)


def rearrange(client, app, corner, size):
    client.call("desktop_window", action="move", app=app, to=corner)
    client.call("desktop_window", action="resize", app=app, to=size)


def test_a_sum_in_an_app_that_it_launches_is_replayed_until_it_comes_out_differently(macwright, client):
    keys = [decide("click", on=f'switch "{key}"') for key in "2*7="]
    try:
        run = macwright.do("Twice seven?", "galculator", *keys, decide("done", target="14", text="It is 14."))
        assert (run["status"], run["message"], run["steps"]) == ("done", "It is 14.", 5), run["message"]
        assert "A click can send or delete" in run["live"]
        assert '4. click switch "=" confirmed' in run["live"]

        rearrange(client, "galculator", [600, 300], [560, 420])
        assert macwright("replay", run["id"])["status"] == "done"

        client.call("desktop_click", text="5", app="galculator")
        again = macwright("replay", run["id"], "--patience", "0.5")
        assert (again["status"], again["steps"]) == ("different", 1)
        assert 'shows text_area ="52"' in again["message"]
    finally:
        client.call("desktop_window", action="quit", app="galculator")


def test_a_form_with_a_password_that_only_the_user_knows(macwright, model, client, session, site):
    model.script[:] = [
        decide("type", on="Guest name", text="Zoë <b>"),
        decide("type", on="password", text="[password]"),
        decide("key", text="x"),
        lambda asked: decide("click", ref=asked.screen.split(' button "Twin"')[1].split()[-1]),
        decide("click", on="Reserve"),
        decide("done", target="Thank you"),
    ]
    posted = ["second twin", {"guest": "Zoë <b>", "secret": PASSWORD, "seating": "Indoors", "notes": ""}]
    for arguments in (["do", "Book a table", "--app", "chromium"], ["replay", "last"]):
        with session.chromium(f"{site.url}/form.html"):
            appears(client, "Reserve")
            if arguments[0] == "replay":
                rearrange(client, "chromium", [500, 100], [760, 300])  # Too low to show the buttons.
                arguments += ["--patience", "2"]
            with on_terminal(*arguments, environment=macwright.environment) as terminal:
                terminal.expect("“Password” in")
                terminal.type(PASSWORD + "\n")
                assert terminal.process.wait(90) == 0, terminal.screen()
                assert "horse" not in terminal.screen()
        assert site.log == posted
        site.log.clear()
        eventually(lambda: client.call("desktop_list_apps")["apps"] == [])
    stored = [file.read_bytes() for file in (session.folder / "macwright").rglob("*") if file.is_file()]
    for text in (*stored, *(asked.raw.encode() for asked in model.asked)):
        assert not any(secret in text for secret in (b"horse", b"hunter2", KEY.encode()))


def test_it_hovers_right_clicks_drags_and_reads_what_is_off_screen(macwright, model, client, session):
    proof = "The code is archived-flagged-moved"
    script = (
        decide("hover", on="Options"),
        decide("click", on="Archive"),
        decide("right_click", on="Flag"),
        lambda asked: decide("drag", on="Card", to_ref=asked.ref("Column")),
        decide("read"),
        decide("done", target=proof),
    )
    with session.chromium(Path(__file__).with_name("board.html").as_uri()):
        appears(client, "Options")
        run = macwright.do("Tidy the board", "Chromium", *script)
        assert run["status"] == "done", run["live"]
        assert (proof in model.asked[-1].text, proof in model.asked[-1].screen) == (True, False)
        client.call("desktop_key", keys="f5", app="chromium")
        appears(client, "Nothing yet")
        assert macwright("replay", run["id"])["status"] == "done"


@needs_ocr
def test_without_a_tree_it_is_shown_pictures_and_a_point_is_found_again(
    macwright, model, client, session, site
):
    def beside_its_label(asked):
        label = next(line for line in outline(client, positions=True).splitlines() if "Guest name" in line)
        x, y, width, height = map(int, label.rpartition("@")[2].split(","))
        left, top, across, down = client.call("desktop_list_apps")["apps"][0]["windows"][0]["frame"]
        point = {
            "normalized_x": (x + width + 60 - left) / across,
            "normalized_y": (y + height / 2 - top) / down,
        }
        return decide("type", text="Ann", **point)

    script = beside_its_label, decide("key", text="enter"), decide("done", target="Thank you")
    with session.chromium(f"{site.url}/sign_in.html", accessible=False, size="420,200"):
        appears(client, "Guest")
        run = macwright.do("Book for Ann", "Chromium", *script)
    assert run["status"] == "done", run
    assert all(asked.picture for asked in model.asked)
    with session.chromium(f"{site.url}/sign_in.html", accessible=False, size="600,240"):
        appears(client, "Guest")
        client.call("desktop_window", action="move", app="chromium", to=[300, 60])
        assert macwright("replay", run["id"])["status"] == "done"
    assert site.log == ["Ann", "Ann"]


def test_another_app_in_front_is_neither_seen_nor_typed_into(macwright, model, client, session):
    with session.running("galculator"):
        appears(client, "sqrt", app="galculator")
        with session.running("mousepad", "--disable-server"):
            appears(client, "File", app="mousepad")
            client.call("desktop_type", text="my diary", app="mousepad")
            theirs = appears(client, "my diary", app="mousepad")
            script = (
                decide("type", ref=theirs, text="!"),
                decide("key", text="4 2"),
                decide("done", target="42"),
            )
            assert macwright.do("Enter 42", "galculator", *script)["status"] == "done"
            assert '="my diary"' in outline(client, app="mousepad")
    assert not any("diary" in asked.raw for asked in model.asked)


@pytest.mark.parametrize("during", ["thinking", "a click"])
def test_ctrl_c_stops_it_with_nothing_held(macwright, model, client, session, during):
    from Xlib.display import Display  # Installed only on Linux.

    display = Display(session.environment["DISPLAY"])

    def held():
        return display.screen().root.query_pointer().mask or any(display.query_keymap())

    model.script[:] = [HANG if during == "thinking" else decide("click", on="text_area"), HANG]
    with session.running("galculator"):
        appears(client, "sqrt", app="galculator")
        with macwright.start(
            "do", "Go", "--app", "galculator", "--json", MACWRIGHT_DESKTOP_CLICK_MS="1000"
        ) as run:
            eventually(held if during == "a click" else lambda: model.asked)
            run.send_signal(signal.SIGINT)
            out, live = run.communicate(timeout=20)
    assert (run.returncode, held(), len(model.asked)) == (130, False, 1), live
    trace = json.loads(Path(json.loads(out)["trace"], "trace.json").read_text())
    outcome = "held" if during == "thinking" else "unconfirmed"
    assert (trace["status"], trace["steps"][0]["outcome"]) == ("interrupted", outcome)
    display.close()


def test_the_page_of_a_trace_stands_alone_and_keeps_text_as_text(do, run, client, session):
    task = "<img src=x onerror=\"document.title='ran'\">"
    ended = do(
        decide("click", on="contract"), decide("give_up", text="</p>No."), task=task, demo=True, apps="WeChat"
    )
    page = session.folder / "page.html"
    run("trace", "open", f"{ended.id}/2", "-o", page)
    with session.chromium(page.as_uri(), size="1200,760"):
        appears(client, "1. click contract")
        shown = outline(client)
        assert client.call("desktop_list_apps")["apps"][0]["windows"][0]["title"] == task
        assert all(words in shown for words in ("</p>No.", "It is next.", 'image "WeChat"', f"{ended.id}/1"))
        red = client.raw("desktop_screenshot")
    assert (224, 0, 77) in {colour for _, colour in picture(red).getcolors(10**6)}
