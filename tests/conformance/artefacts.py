"""Keeping what a window looked like, so that a run on a Mac that nobody watched can be understood."""

import traceback

from tests.cli.in_process import invoke
from tests.toolsets.desktop.conftest import outline, picture


def save_window(client, app, folder, name):
    """Save the picture, the outline and the raw tree of an app's window, as far as each can be had."""
    folder.mkdir(parents=True, exist_ok=True)

    def save_picture(path):
        result = client.raw("desktop_screenshot", app=app)
        assert not result.is_error, result.content
        picture(result).save(path)

    def save_outline(path):
        path.write_text(outline(client, app=app, positions=True), encoding="utf-8")

    def save_raw_tree(path):
        invoke("selftest", "--save-tree", app, "--keep-text", "--output", path)

    for suffix, save in {"png": save_picture, "txt": save_outline, "json": save_raw_tree}.items():
        try:
            save(folder / f"{name}.{suffix}")
        except Exception:  # It must not hide the test's own result.
            (folder / f"{name}.{suffix}.error").write_text(traceback.format_exc(), encoding="utf-8")
