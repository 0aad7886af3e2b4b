import json

from tests.cli.in_process import invoke
from tests.toolsets.mail.conftest import Store


def test_mail_is_searched_and_read_on_the_sample():
    found = invoke("mail", "search", "plumber", "--from", "Sam Whitfield", "--demo").stdout
    assert "Re: Renewal for 48 Alder Street  #3" in found
    assert "A plumber will come" in found
    thread = invoke("mail", "read", "#3", "--thread", "--demo").stdout
    assert "In: iCloud/INBOX · thread of 3" in thread
    assert thread.count("The new lease is attached") == 1
    assert invoke("mail", "read", 1, "--attachment", "lease.txt", "--demo").stdout.startswith("RESIDENTIAL")


def test_a_note_names_options_and_not_arguments():
    assert "pass --include-deleted" in invoke("mail", "search", "money", "--demo").stdout


def test_a_copy_is_read_and_its_text_cannot_drive_the_terminal(tmp_path):
    store = Store(tmp_path)
    store.plain("red \x1b[31m text", "Title \x1b]0;x\x07")
    store.close()
    for command in (["search", "red"], ["read", 1]):
        assert "\x1b" not in invoke("mail", *command, "--dir", store.folder).stdout
    page = json.loads(invoke("mail", "search", "red", "--dir", store.folder, "--json").stdout)
    assert [hit["id"] for hit in page["messages"]] == [1]
