"""The recipes that write files, when the disk fills part of the way through."""

import pytest

LONG = "new text " * 1000


@pytest.fixture
def folder(home):
    (home / "folder").mkdir()
    (home / "folder/old.txt").write_text("old text\n")
    return home / "folder"


@pytest.mark.parametrize("name", ["old.txt", "new.txt"])
@pytest.mark.parametrize(
    ("recipe", "more"), [("fileops_write_text_file", {"overwrite": True}), ("fileops_append_to_file", {})]
)
def test_a_write_that_fails_leaves_the_folder_as_it_was(run_recipe, folder, full_disk, recipe, more, name):
    result = run_recipe(recipe, file_path=str(folder / name), text=LONG, **more)
    assert result["refused"]["code"] == "file_error"
    assert {path.name: path.read_text() for path in folder.iterdir()} == {"old.txt": "old text\n"}


def test_replacing_a_file_keeps_its_permissions_and_links_to_it(run_recipe, folder):
    (folder / "old.txt").chmod(0o640)
    (folder / "link").symlink_to("old.txt")
    assert run_recipe("fileops_write_text_file", file_path="~/folder/link", text="", overwrite=True)[
        "confirmed"
    ]
    assert (folder / "link").is_symlink()
    assert (folder / "old.txt").read_text() == ""
    assert (folder / "old.txt").stat().st_mode & 0o777 == 0o640


def test_a_folder_is_not_written_over_or_into(run_recipe, folder):
    assert "refused" in run_recipe("fileops_write_text_file", file_path="~/folder", text="x", overwrite=True)
    assert [path.name for path in folder.iterdir()] == ["old.txt"]
