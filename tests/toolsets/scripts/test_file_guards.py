"""What recipes may do with files while the user has restricted macwright."""

import json
import os
import plistlib
import re
import stat
import sys
import unicodedata
import zipfile
from pathlib import Path

import pytest

import macwright
from macwright.install.clients import known_clients
from macwright.toolsets.scripts.recipes.jxa_bundle import whole_script
from tests.toolsets.scripts.conftest import RECIPES, tip

AGENTS = "~/Library/LaunchAgents"
KNOWLEDGE_BASE = "~/.macos-automator/knowledge_base"


@pytest.fixture
def make(home):
    """Makes a file in the home folder, or a link."""

    def make(name, content=b"x", *, link=None):
        path = home / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if link:
            path.symlink_to(link)
        else:
            path.write_bytes(content)
        return path

    for name in ("macwright/config.toml", "Desktop/a.txt", ".ssh/id_ed25519", "Library/LaunchAgents/a.plist"):
        make(name)
    return make


@pytest.fixture
def restricted(connect, osascript, make):
    """Gives a function that tries a recipe, and says whether it ran."""

    def restricted(**settings):
        client = connect(**settings or {"outward": "deny"})

        def runs(recipe, **inputs):
            before = len(osascript.runs)
            result = client.raw("execute_script", kb_script_id=recipe, input_data=inputs, confirm=True)
            if result.is_error:
                assert json.loads(result.content[0].text)["code"] == "denied", result.content
            is_built_in = recipe in RECIPES and RECIPES[recipe].is_built_in
            assert len(osascript.runs) - before == (not result.is_error and not is_built_in)
            return not result.is_error

        return runs

    return restricted


def creates(runs, path):
    return runs("textedit_create_document", path=str(path))


@pytest.mark.parametrize(
    "settings", [{"outward": "deny"}, {"recipients": []}, {"outward": "deny", "allow_free_form": True}]
)
def test_no_recipe_can_lift_the_restrictions(restricted, settings):
    runs = restricted(**settings)
    assert not runs("fileops_rename", path="~/macwright/config.toml", new_name="off.toml")
    assert not runs("fileops_rename", path=f"{KNOWLEDGE_BASE}/mine/a.txt", new_name="a.md")
    assert not runs("fileops_move", paths=["~/Desktop/a.txt"], destination_folder=AGENTS)
    assert not runs("finder_move_to_trash", paths=["~/Desktop/a.txt", "~/macwright/state/journal.jsonl"])
    assert not runs("fileops_write_text_file", file_path="~/.zshrc", text="x")


def test_without_restrictions_no_path_is_refused(restricted):
    runs = restricted(outward="ask")
    assert runs("fileops_rename", path="~/macwright/config.toml", new_name="off.toml")
    assert runs("fileops_read_text_file", file_path="~/.ssh/id_ed25519")


def test_ordinary_file_work_still_runs(restricted, make, home):
    make(".home", link=home)
    make("Desktop/Applications", link="/Applications")
    make("Documents/project/.git/config")
    make("loose.txt")
    with zipfile.ZipFile(make("Downloads/photos.zip"), "w") as archive:
        archive.writestr("trip/.DS_Store", "x")
    runs = restricted()
    assert runs("fileops_rename", path="~/Desktop/a.txt", new_name="config.toml")
    assert runs("fileops_rename", path="~/Documents/project", new_name="Library")
    assert runs("fileops_move", paths=["~/Desktop/a.txt", "~/.Trash/b.txt"], destination_folder="~")
    assert runs("fileops_copy", path="~/macwright/config.toml", destination_folder="~/Desktop")
    assert runs("fileops_compress", path="~/Documents")
    assert runs("fileops_extract", path="~/Downloads/photos.zip")
    assert runs("fileops_batch_rename", folder_path="~/Desktop", prefix="old ")
    assert runs("fileops_sort_into_folders", folder_path="~/Desktop")
    assert runs("finder_create_folder_at_path", parent_path="~", folder_name="macwright notes")
    assert runs("mail_save_attachments", folder_path="~")
    assert runs("fileops_list_folder", folder_path="~")
    assert runs("system_take_screenshot")
    assert runs("notes_create", title="~/.ssh", text="/etc/hosts")
    assert creates(runs, "~/Library/Mobile Documents/com~apple~CloudDocs/a.txt")
    assert creates(runs, "~/Library/CloudStorage/Dropbox/a.txt")
    assert creates(runs, "/Volumes/Stick/a.txt")


def test_each_kind_of_protected_place_is_refused(restricted, home, osascript, monkeypatch):
    monkeypatch.setenv("PATH", f"{home}/tools:{home}:{os.environ['PATH']}")
    monkeypatch.setenv("ZDOTDIR", str(home / "zsh"))
    runs = restricted(outward="deny", local_kb_path=home / "Documents/recipes", osascript=osascript.path)
    places = [
        *("~/macwright/fleet.json", "~/macwright/cache/a", "~/Documents/recipes/a/b.md", osascript.path),
        *(Path(macwright.__file__).with_name("a.py"), Path(sys.prefix, "a.pth"), "~/tools/ls"),
        *("/Applications/a", "/opt/homebrew/bin/a", "~/Downloads/A.app/Contents/Info.plist"),
        *("~/.zshenv", "~/zsh/.zshrc", "~/.config/fish/conf.d/a.fish", "/etc/zshrc"),
        *("/Library/LaunchDaemons/a.plist", "~/Library/Application Scripts/com.apple.mail/a.scpt"),
        *("~/code/.mcp.json", "~/code/.claude/settings.json", "~/code/.git/hooks/pre-commit"),
    ]
    assert [place for place in places if creates(runs, place)] == []
    assert creates(runs, "~/a.txt")


@pytest.mark.parametrize("platform", ["darwin", "linux"])
def test_the_file_of_every_client_that_can_be_installed_is_protected(restricted, home, monkeypatch, platform):
    for variable in ("CODEX_HOME", "CLAUDE_CONFIG_DIR", "XDG_CONFIG_HOME"):
        monkeypatch.setenv(variable, str(home / variable))
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", platform)
        clients = [each for given in ({}, os.environ) for each in known_clients(home, given).values()]
    files = {file for each in clients for file in (each.file, each.skill_file) if file}
    runs = restricted()
    assert [file for file in files if creates(runs, file)] == []


def test_another_name_for_a_protected_place_is_refused(restricted, make, home):
    make("Desktop/agents", link="../Library/LaunchAgents")
    make("Desktop/twice", link=home / "Desktop/agents")
    make("Desktop/dangling", link=home / ".zlogin")
    make("Library/Mobile Documents/out", link="..")
    runs = restricted(outward="deny", local_kb_path=home / unicodedata.normalize("NFC", "Rézepte"))
    names = [
        *(
            "~/Desktop/agents/b",
            "~/Desktop/twice/b",
            "~/Desktop/dangling",
            "~/Library/Mobile Documents/out/b",
        ),
        *("~/LIBRARY/launchagents/b", "~/MacWright/Config.TOML", "~/macwr\u200cight/b", "~/.Z\u017fHRC"),
        unicodedata.normalize("NFD", "~/RÉZEPTE/a/b.md"),
        *("~/Desktop/../macwright/b", f"/{home}//macwright/./b", "/private/etc/zshrc"),
        *(f"/System/Volumes/Data{home}/macwright/b", f"/system/volumes/data/private{home}/.zshrc"),
        *(f"/.nofollow{home}/.zshrc", f"/.resolve/1{home}/.zshrc", "/.vol/16777234/2/b"),
        "~" + "/a" * 100_000,
    ]
    assert [name for name in names if creates(runs, name)] == []


def test_a_folder_above_a_protected_place_cannot_be_moved_or_put_in_place(
    restricted, make, home, monkeypatch
):
    monkeypatch.chdir(make("code/project/.mcp.json").parent)
    runs = restricted(outward="deny", local_kb_path=home / "Documents/work/recipes")
    for folder in ("~", "~/Library", "~/Documents", "~/code", "/System/Volumes", "/"):
        assert not runs("finder_move_to_trash", paths=[folder])
    assert not runs("fileops_move", paths=["~/Desktop/work"], destination_folder="~/Documents")
    assert not runs("fileops_remove_empty_folders", folder_path="~")
    assert runs("fileops_move", paths=["~/Desktop/play"], destination_folder="~/Documents")


def test_what_a_protected_place_links_to_or_runs_is_protected(restricted, make, home):
    (home / "macwright/config.toml").unlink()
    make("macwright/config.toml", link=make("links/config", link=make("dotfiles/macwright.toml")))
    make(".zshrc", link=make("dotfiles/zshrc", b'[ -f x ] && source "$HOME/dotfiles/my aliases"\n'))
    make(".cursor/mcp.json", link=make("dotfiles/cursor.json"))
    make(".macos-automator/knowledge_base/a/b/mine", link=make("Documents/recipes/a.txt").parent)
    job = {"ProgramArguments": ["/bin/sh", str(home / "Documents/backup.sh"), str(home / "Desktop")]}
    make("Library/LaunchAgents/backup.plist", plistlib.dumps(job))
    runs = restricted()
    targets = ["links/config", "dotfiles/macwright.toml", "dotfiles/zshrc", "dotfiles/my aliases"]
    targets += ["dotfiles/cursor.json", "Documents/recipes/a.md", "Documents/backup.sh", "dotfiles"]
    assert [name for name in targets if runs("finder_move_to_trash", paths=[f"~/{name}"])] == []
    assert creates(runs, "~/dotfiles/notes.txt")
    assert creates(runs, "~/Desktop/notes.txt")


def test_paths_that_a_recipe_works_out_are_judged(restricted, make, home):
    make("zshenv")
    make("code/mcp.json")
    make("Downloads/job.plist")
    make("Downloads/PLIST", link=home / "Library/LaunchAgents")
    make(".config.zip")
    runs = restricted(outward="deny", local_kb_path=home / "Desktop/a 2.txt", fleet=home / "Macs/fleet.json")
    assert not runs("fileops_rename", path="~/zshenv", new_name=".zshenv")
    assert not runs("fileops_copy", path="~/Desktop/.zshenv", destination_folder="~")
    assert not runs("fileops_copy", path="~/Desktop/a.txt")
    assert not runs("fileops_batch_rename", folder_path="~", find="zsh", prefix=".")
    assert not runs("fileops_batch_rename", folder_path="~/code", find="m", replace_with=".m")
    assert not runs("fileops_batch_rename", folder_path="~/macwright", suffix="-old")
    assert not runs("fileops_sort_into_folders", folder_path="~/Downloads")
    assert not runs("fileops_compress", path=f"{AGENTS}/a.plist")
    assert not runs("fileops_extract", path="~/.config.zip")
    assert not runs("finder_create_folder_at_path", parent_path="~", folder_name=".config")
    assert not runs("mail_save_attachments", folder_path=AGENTS)
    assert not runs("mail_save_attachments", folder_path="~/Macs")


def test_a_default_folder_is_judged(restricted, home):
    runs = restricted(outward="deny", local_kb_path=home / "Desktop", private_folders=["~/Downloads"])
    for recipe in ("system_take_screenshot", "finder_create_new_folder_desktop", "mail_save_attachments"):
        assert not runs(recipe)


def test_an_archive_is_judged_by_its_contents(restricted, make):
    link = zipfile.ZipInfo("Agents")
    link.external_attr = stat.S_IFLNK << 16
    runs = restricted()
    for entries in (["../../.zshenv"], ["/etc/zshrc"], [link, "agents/job.plist"], ["A.app/Contents/a"]):
        with zipfile.ZipFile(path := make("Downloads/a.zip"), "w") as archive:
            for entry in entries:
                archive.writestr(entry, "../../Library/LaunchAgents")
        assert not runs("fileops_extract", path=str(path))
    path.write_bytes(path.read_bytes()[:-30])
    assert not runs("fileops_extract", path=str(path))


def test_only_an_installed_app_can_be_started_by_its_path(restricted):
    runs = restricted()
    assert runs("system_open_app", app="Safari")
    assert runs("system_open_app", app="/Applications/Safari.app")
    assert not runs("system_open_app", app="~/Downloads/Installer.app")


def test_recipes_that_could_write_anywhere_are_free_form(restricted):
    runs = restricted()
    assert not runs("textedit_edit_text", text="x")
    assert not runs("system_connect_to_server", address="smb://server.invalid/share")
    assert not runs("finder_open_path", path="~/Desktop/a.txt")
    assert not runs("fileops_append_to_file", file_path="~/Desktop/a.txt", text="x")
    assert not runs("browser_save_page", path="~/Desktop/a.html")


def test_every_way_out_that_the_security_page_lists_is_closed_by_read_only():
    page = (Path(__file__).parents[3] / "docs/security.md").read_text(encoding="utf-8")
    listed = re.findall(r"`(\w+)`", page.partition("| Way out |")[2].partition("\n\n")[0])
    assert {RECIPES[recipe].effect for recipe in listed} == {"act"}


@pytest.mark.parametrize("settings", [{"outward": "deny"}, {"recipients": []}, {"read_only": True}])
def test_no_recipe_reads_a_private_folder(restricted, make, home, settings):
    make("Desktop/holiday.txt", link=home / ".ssh/id_ed25519")
    (home / "Desktop/hard.txt").hardlink_to(home / ".ssh/id_ed25519")
    make(".ssh/work", link=make("dotfiles/work_key"))
    runs = restricted(**settings)
    names = [".ssh/id_ed25519", ".SSH/id_ed25519", "Desktop/holiday.txt", "Desktop/hard.txt"]
    names += ["dotfiles/work_key", ".aws/credentials", "Library/Keychains/login.keychain-db"]
    assert [name for name in names if runs("fileops_read_text_file", file_path=f"~/{name}")] == []
    assert [name for name in names if runs("fileops_read_document", file_path=f"~/{name}")] == []
    assert not runs("fileops_list_folder", folder_path="~/.ssh")
    assert not runs("fileops_find_duplicates", folder_path="~")
    assert runs("fileops_read_text_file", file_path="~/Desktop/a.txt")


def test_a_private_folder_cannot_be_copied_moved_or_attached(restricted, make):
    secret = str(make("Documents/Tax/2025.pdf"))
    runs = restricted(outward="allow", recipients=["ann@example.com"], private_folders=["~/Documents/Tax"])
    mail = {"recipient": "ann@example.com", "subject": "Hi"}
    assert not runs("mail_send_email_direct", **mail, attachments=[secret])
    assert not runs("mail_create_draft", attachments=["~/Documents"])
    assert not runs("fileops_copy", path=secret, destination_folder="~/Desktop")
    assert not runs("fileops_compress", path="~/Documents")
    assert not runs("fileops_rename", path="~/Documents", new_name="Papers")
    assert not runs("fileops_print", path=secret)
    assert runs("mail_send_email_direct", **mail, attachments=["~/Desktop/a.txt"])
    assert runs("fileops_read_text_file", file_path="~/.ssh/id_ed25519")  # The list replaces the default.


def test_a_search_leaves_out_private_folders(restricted, osascript, jxa):
    runs = restricted(read_only=True, private_folders=["/library"])
    assert runs("fileops_search_files", text="a")
    script = whole_script(RECIPES["fileops_search_files"])
    # The fake Spotlight finds nothing, or /Applications/Alpha.app and /Library/Beta.app.
    results = [json.loads(jxa.run(script, *osascript.runs[0]["argv"], seed=seed).output) for seed in range(8)]
    assert {(each["total"], *each["paths"]) for each in results} == {(0,), (1, "/Applications/Alpha.app")}


def test_other_tools_that_take_a_path_are_judged(connect, make):
    client = connect(outward="deny", allow_free_form=True)
    for tool, arguments in [
        ("execute_script", {"script_path": "~/.ssh/id_ed25519"}),
        ("get_app_dictionary", {"app": "~/.ssh/id_ed25519"}),
        ("run_shortcut", {"name": "Upload", "input_paths": ["~/.ssh/id_ed25519"]}),
        ("run_shortcut", {"name": "Make", "output_path": "~/.zshenv"}),
    ]:
        assert client.error(tool, **arguments)["code"] == "denied"


def test_the_compat_profile_is_judged_too(connect, make, osascript):
    client = connect(outward="deny", compat="macos-automator")
    inputs = {"paths": ["~/macwright"]}
    result = client.raw("execute_script", kb_script_id="finder_move_to_trash", input_data=inputs)
    assert "macwright's settings" in result.content[0].text
    assert osascript.runs == []


def test_a_users_recipe_is_judged_by_what_it_declares_or_else_by_its_effect(restricted, write_local):
    takes_path = {"effect": "act", "parameters": "{file: path}"}
    write_local("mine/silent.md", tip("return 1", **takes_path))
    write_local("mine/declared.md", tip("return 1", **takes_path, path_access="{file: read}"))
    write_local("mine/tip.md", tip('return "--MCP_INPUT:file"', effect="read"))
    runs = restricted()
    assert not runs("mine_silent", file="~/.zshrc")
    assert runs("mine_silent", file="~/Desktop/a.txt")
    for recipe in ("mine_declared", "mine_tip"):
        assert runs(recipe, file="~/.zshrc")
        assert not runs(recipe, file="~/.ssh/id_ed25519")


@pytest.mark.parametrize(
    ("declared", "words"),
    [
        ("[file]", "not a mapping"),
        ("{file: write}", "the access `write`"),
        ("{fiel: read}", "Did you mean `file`?"),
        ("{besides(file): change}", "Did you mean `beside`?"),
        ("{beside(file): change}", "`beside(path, name)`"),
    ],
)
def test_a_mistake_in_path_access_is_named(connect, write_local, declared, words):
    write_local("mine/a.md", tip("return 1", effect="act", parameters="{file: path}", path_access=declared))
    assert words in connect().error("execute_script", kb_script_id="mine_a")["remedy"]
