"""The recipe checker itself, on scripts that are wrong on purpose."""

import json
from dataclasses import replace

import pytest

from macwright.core.tool import Effect
from tests.toolsets.scripts.conftest import RECIPES
from tests.toolsets.scripts.jxa.explorer import explore

PLENTY = {"counts": dict.fromkeys(("window", "tab", "calendar", "event"), 2), "closed": ["Contacts"]}


@pytest.mark.parametrize(
    ("wrong", "complaint"),
    [
        ("calendar.Meeting({})", 'no property, element or command "Meeting"'),
        ("calendar.make({new: 'meeting'})", "has no class meeting"),
        ("calendar.Event({title: 'a'})", 'no property "title"'),
        ("event.title()", 'no property, element or command "title"'),
        ("event.title = 'a'", 'no property "title"'),
        ("safari.windows[0].activeTab.url()", '"activeTab"'),
        ("safari.executeJavaScript('1')", '"executeJavaScript"'),
        ("safari.doJavaScript('1', {inTab: tab})", 'no parameter "inTab"'),
        ("calendar.switchView({})", 'needs the parameter "to"'),
        ("calendar.switchView({to: 'year view'})", "takes view type"),
        ("event.status = 'maybe'", "takes event status"),
        ("event.startDate = '2026-01-01'", "takes date"),
        ("event.uid = 'a'", "read-only"),
        ("tab.source = 'a'", "read-only"),
        ("calendar.calendars[0].events.whose({title: 'a'})", 'no property "title"'),
        ("calendar.calendars[0].events.whose({_and: [{summary: 'a'}]})", "two or more"),
        ("calendar.calendars.push(calendar.Event({}))", "takes only a new calendar"),
        ("calendar.calendars.map((each) => each)", '"map"'),
        ("`${tab.url}`", "used as a value"),
        ("tab.url.startsWith('a')", "used as a value"),
        ("JSON.stringify({url: tab.url})", "used as a value"),
        ("if (event.alldayEvent) {}", "used as a value"),
        ("tab.url === 'a'", "used as a value"),
        ("tab.url !== null", "used as a value"),
        ("!safari.windows[0]", "used as a value"),
        ("event.summary = tab.name", "used as the value"),
        ("safari.doJavaScript(tab.url)", "given a specifier"),
        ("Application.currentApplication().displayDialog('a')", "includeStandardAdditions"),
        ("new Date('01/06/2023')", "built from text"),
        ("event.startDate().toLocaleDateString()", "depends on the region"),
        ("Path('~/a')", "full path"),
        (
            "const tabs = safari.windows[0].tabs.whose({name: 'a'}); tabs.url(); tabs.length",
            "evaluated twice",
        ),
        ("Application('Keynote').documents()", "use a bundle id"),
        ("Application('Contacts').people.name()", "-600"),
    ],
)
def test_a_mistake_fails_even_inside_try(jxa, wrong, complaint):
    def script(statement):
        return f"""function run() {{
            const [calendar, safari] = [Application("Calendar"), Application("Safari")];
            const [event, tab] = [calendar.calendars[0].events[0], safari.windows[0].tabs[0]];
            try {{ {statement}; }} catch {{}}
            return event.summary() + tab.name();
        }}"""

    assert complaint in " ".join(jxa.run(script(wrong), **PLENTY).violations)
    sound = jxa.run(script("event.summary = tab.name()"), **PLENTY)
    assert (sound.violations, sound.output) == ([], "AlphaAlpha")


@pytest.mark.parametrize(
    ("body", "effect", "complaint"),
    [
        (
            "try { return Application('Calendar').calendars.name(); } catch { return []; }",
            "read",
            "time-out was swallowed",
        ),
        ("if (Application('Music').soundVolume() > 999) return {}; return {};", "read", "Never reached"),
        ("Application('Music').soundVolume = 1; return {};", "read", "declared read"),
        ("return { name: Application('Safari').windows[0].tabs[0].url().length };", "read", "TypeError"),
        ("return { out: additions().doShellScript('route -n get default') };", "read", "bare PATH"),
        ("return nowhere();", "read", "ReferenceError"),
        ("Application('System Events').keystroke('a'); return {};", "act", "drives_ui"),
        ("Application('Music').pause(); refuse('busy', 'a', 'b');", "act", "nothing happened"),
        ("return { out: additions().doShellScript(`printf %s '${text}'`) };", "read", "ran as shell code"),
    ],
)
def test_exploring_finds_what_only_some_runs_show(home, body, effect, complaint):
    wrong = replace(
        RECIPES["system_clipboard_set_text"],
        script=f"function main({{ text }}) {{ {body} }}",
        declared_effect=Effect(effect),
    )
    assert complaint in " ".join(explore(wrong, home, max_runs=200).problems)


def test_the_fake_has_the_faults_that_people_report(jxa):
    script = """function run() {
        const mail = Application("Mail");
        const mailboxes = mail.accounts[0].mailboxes;
        const replies = [true, false].map((openingWindow) => mail.inbox.messages[0].reply({ openingWindow }));
        for (const reply of replies) reply.content = "Yes";
        const note = Application("com.apple.Notes").notes[0];
        note.body = note.body();
        return JSON.stringify([
            mailboxes.name(), mailboxes.byName("Inner").exists(), replies.map((reply) => reply.content()),
        ]);
    }"""
    contents = {
        "Mail": {
            "account": [{"mailbox": [{"name": "Outer", "mailbox": [{"name": "Inner"}]}]}],
            "inbox": {"message": [{}]},
        },
        "Notes": {"folder": [{"note": [{"body": "A link", "beyondBody": ["https://example.com"]}]}]},
    }
    finished = jxa.run(script, contents=contents)
    assert json.loads(finished.output) == [["Outer", "Inner"], False, ["", "Yes"]]
    assert [each["beyondBody"] for each in finished.objects if each["kind"] == "note"] == [[]]
