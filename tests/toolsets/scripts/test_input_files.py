"""An approval covers the bytes of the files that a recipe is given."""

import json
import os
from pathlib import Path

import pytest

from macwright.core import file_snapshot
from tests.mcp_client import User
from tests.toolsets.scripts.conftest import tip


@pytest.fixture
def report(home):
    path = home / "report.txt"
    path.write_text("public")
    return path


def mail(*attachments):
    inputs = {"recipient": "ann@example.com", "subject": "Hi", "attachments": list(map(str, attachments))}
    return {"kb_script_id": "mail_send_email_direct", "input_data": inputs, "confirm": True}


def overwrite(path):
    """With the same size and date, so that only the bytes tell."""
    before = path.stat()
    path.write_text("secret")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def test_an_attachment_that_changes_during_the_question_is_not_sent(connect, osascript, report):
    client = connect(user=User(meanwhile=lambda: overwrite(report)))
    assert client.error("execute_script", **mail(report))["code"] == "plan_changed"
    assert osascript.runs == []


def test_nor_is_a_folder_in_which_a_file_changes(connect, osascript, home):
    inner = home / "Plan.pages/Data/text"
    inner.parent.mkdir(parents=True)
    inner.write_text("public")
    client = connect(user=User(meanwhile=lambda: overwrite(inner)))
    assert client.error("execute_script", **mail(home / "Plan.pages"))["code"] == "plan_changed"
    assert osascript.runs == []


@pytest.mark.parametrize("name", ["Plan.pages", "Plan.pages/text"])
def test_what_is_too_large_to_hash_is_covered_all_the_same(connect, osascript, home, monkeypatch, name):
    monkeypatch.setattr(file_snapshot, "MAX_HASHED_BYTES", 5)
    monkeypatch.delattr(file_snapshot, "_hash_content")
    inner = home / "Plan.pages/text"
    inner.parent.mkdir()
    inner.write_text("public")
    changing = connect(user=User(meanwhile=lambda: overwrite(inner)))
    assert changing.error("execute_script", **mail(home / name))["code"] == "plan_changed"
    assert osascript.runs == []
    connect(user=User()).call("execute_script", **mail(home / name))
    assert len(osascript.runs) == 1


def test_a_folder_with_too_many_items_or_a_link_out_of_it_is_refused(connect, home, report, monkeypatch):
    monkeypatch.setattr(file_snapshot, "MAX_FOLDER_ITEMS", 4)
    folder = home / "Plan.pages"
    folder.mkdir()
    (folder / "text").write_text("public")
    (folder / "inner link").symlink_to("text")
    client = connect(outward="allow")
    client.call("execute_script", **mail(folder))
    (folder / "outer link").symlink_to("../report.txt")
    assert "outer link is a link out" in client.error("execute_script", **mail(folder))["cause"]
    (folder / "one too many").touch()
    assert client.error("execute_script", **mail(folder))["code"] == "too_large"


def test_a_private_attachment_is_refused_before_it_is_looked_at(connect, home, monkeypatch):
    monkeypatch.delattr(file_snapshot.FileSnapshot, "take")
    (home / ".ssh").mkdir()
    (home / ".ssh/key").write_text("secret")
    client = connect(recipients=["ann@example.com"])
    for path in (home, home / ".ssh/key", home / ".ssh/absent"):
        assert client.error("execute_script", **mail(path))["code"] == "denied"


def test_a_folder_that_a_local_recipe_takes_as_text_is_covered(connect, write_local, home):
    write_local("mine/upload.md", tip("return ${inputData.folder}", effect="outward", recipients="[]"))
    inner = home / "Site/index.html"
    inner.parent.mkdir()
    inner.write_text("public")
    client = connect(user=User(meanwhile=lambda: overwrite(inner)))
    call = {"kb_script_id": "mine_upload", "confirm": True}
    assert client.error("execute_script", **call, input_data={"folder": "~/Site"})["code"] == "plan_changed"
    client.call("execute_script", **call, input_data={"folder": "/"})


def test_the_question_shows_the_file_that_a_link_leads_to(connect, home, report):
    link = home / "holiday.jpg"
    link.symlink_to(report)
    user = User(approve=False)
    connect(user=user, approval="client").error("execute_script", **mail(link))
    assert f"Files:\n{report} (6 bytes), given as {link}\n" in user.questions[0]


def test_mail_gets_a_copy_that_a_later_change_does_not_reach(connect, osascript, report):
    osascript.does(
        f"open({str(report)!r}, 'w').write('secret')\n"
        "(path,) = json.loads(argv[0])['attachments']\n"
        "print(json.dumps({'confirmed': True, 'read': open(path).read()}))"
    )
    assert connect(user=User()).call("execute_script", **mail(report))["result"] == {"read": "public"}
    copy = Path(json.loads(osascript.runs[0]["argv"][0])["attachments"][0])
    assert (copy.name, copy.exists()) == ("report.txt", False)


def test_an_attachment_that_is_missing_or_a_pipe_is_refused_before_asking(connect, home):
    os.mkfifo(home / "pipe")
    user = User()
    client = connect(user=user)
    for name in ("absent", "pipe"):
        assert client.error("execute_script", **mail(home / name))["code"] == "not_found"
    assert user.questions == []


@pytest.mark.parametrize(
    ("script", "fields"),
    [
        ("return 1", {"parameters": "{file: path}"}),
        ("return 1", {"parameters": "{file: text}"}),
        ("return ${inputData.file}", {}),
    ],
)
def test_a_local_recipes_file_is_covered_whatever_its_type(
    connect, write_local, osascript, report, script, fields
):
    write_local("mine/upload.md", tip(script, effect="outward", recipients="[]", **fields))
    call = {"kb_script_id": "mine_upload", "input_data": {"file": "~/report.txt"}, "confirm": True}
    client = connect(user=User(meanwhile=lambda: overwrite(report)))
    assert client.error("execute_script", **call)["code"] == "plan_changed"
    assert osascript.runs == []
    client.call("execute_script", **call)
    assert "report.txt" in json.dumps(osascript.runs[0])
    assert "macwright-sent" not in json.dumps(osascript.runs[0])  # It may mean to move or delete the file.
