"""Giving an Open or Save dialog its path, by the keys that a person would use."""

from pathlib import Path

from macwright.core.clock import until
from macwright.core.context import CallContext
from macwright.core.errors import ToolError, busy_error
from macwright.gui.actions import keyboard
from macwright.gui.actions.actionability import ready_for_input, try_accessibility_action
from macwright.gui.desktop import Desktop
from macwright.gui.driver.platform import FileDialog, Window
from macwright.gui.observe.outline import EDITABLE_ROLES, OutlineItem
from macwright.gui.results import DesktopActionResult
from macwright.gui.targets import Target
from macwright.gui.verify.capture import try_screenshot, wait_until_stable
from macwright.gui.verify.verifier import ActionVerifier

_APPEAR_SECONDS = 4
_REACT_SECONDS = 5
_QUIET_SECONDS = 0.4


def find_dialog(desktop: Desktop, named: Window, call: CallContext) -> tuple[Target, FileDialog]:
    """The named window if it is a file dialog, or else its app's only one, which may still be opening.

    In any other window, a path and Return could send a message or run a command.
    """

    def look() -> tuple[Target, FileDialog] | None:
        found = {}
        own = [each for each in desktop.platform.windows() if each.pid == named.pid and each.on_screen]
        for window in sorted(own, key=lambda each: each.id != named.id):
            observation = desktop.observer.observe(desktop.require_unmasked(window), call, ocr=False)
            if dialog := desktop.platform.file_dialog(window, observation.root):
                found[window] = (Target(observation), dialog)
            if named.id == window.id and found:
                break
        if len(found) > 1:
            candidates = [desktop.describe(window) for window in found]
            cause = f"{named.app} has {len(found)} file dialogs open."
            raise ToolError("ambiguous", cause, "Give one's id as `window`.", candidates=candidates)
        return next(iter(found.values()), None)

    if result := until(look, _APPEAR_SECONDS, call):
        return result
    cause = f"{named.app} shows no Open or Save dialog. Nothing was typed."
    raise ToolError("not_found", cause, "Open one first. If the app draws its own, use desktop_type on it.")


def choose_file(
    desktop: Desktop, target: Target, dialog: FileDialog, path: Path, call: CallContext
) -> DesktopActionResult:
    """Enter the path, and accept the dialog. It is confirmed only if the dialog closes."""
    target = ready_for_input(desktop, target, call)
    keys = _DialogKeys(desktop, target.observation.window, call)
    verifier = ActionVerifier(desktop, target, call)
    with call.side_effect():
        keys.open_path_field(dialog)
        keys.replace_text(str(path.parent if dialog.name_field else path))
        if dialog.has_path_sheet:
            keys.leave_path_sheet()
        if dialog.name_field:
            keys.enter_name(dialog.name_field, path.name)
        keys.accept(dialog)
    result = verifier.report("paste", lambda _still_open: False, timeout=0)
    if result["outcome"] != "confirmed":
        result["note"] = "The dialog is still open. It may be asking something, or may not take that path."
    return result


class _DialogKeys:
    """Presses keys in a file dialog, each only while the dialog or its sheet has the keyboard."""

    def __init__(self, desktop: Desktop, dialog: Window, call: CallContext) -> None:
        self._desktop = desktop
        self._dialog = dialog
        self._call = call
        self._ids_before = {window.id for window in desktop.platform.windows()}
        self._path_field: OutlineItem | None = None

    def open_path_field(self, dialog: FileDialog) -> None:
        before = self._focused_field()
        self._press(dialog.shortcut)

        def new_field() -> OutlineItem | None:
            field = self._focused_field()
            return field if field and (before is None or field.ref != before.ref) else None

        if not dialog.has_path_sheet:
            self._settle()
            return
        self._path_field = until(new_field, _REACT_SECONDS, self._call)
        if self._path_field is None:
            raise _refused("The dialog did not open its field for a path.")

    def replace_text(self, text: str) -> None:
        """Paste, since a dialog that completes names as they are typed would garble them."""
        self._press("cmd+a")
        self._settle()
        before = try_screenshot(self._desktop, self._dialog, self._call)

        def has_arrived() -> bool:
            if field := self._focused_field():
                return field.node.value.startswith(text)
            now = try_screenshot(self._desktop, self._dialog, self._call)
            return before is not None and now is not None and now.differs_from(before)

        def is_exact() -> bool:
            field = self._focused_field()
            return field is None or field.node.value in (text, f"{text}/")

        with keyboard.on_clipboard(self._desktop.platform, text, self._call):
            self._press("cmd+v")
            # Delete must not reach the list of files.
            if not until(has_arrived, _REACT_SECONDS, self._call):
                raise _refused("No field of the dialog took the path.")
            self._settle()
        self._press("delete")  # It may have added the rest of a longer name, which is selected.
        if not until(is_exact, _REACT_SECONDS, self._call):
            raise _refused("The dialog's field changed the path.")

    def leave_path_sheet(self) -> None:
        def has_left() -> bool:
            field = self._focused_field()
            return not (field and self._path_field and field.ref == self._path_field.ref)

        self._press("enter")
        if not until(has_left, _REACT_SECONDS, self._call):
            raise _refused("The dialog did not go to that path.")
        self._settle()

    def enter_name(self, identifier: str, name: str) -> None:
        field = self._identified(identifier)
        if field.item is None:
            raise _refused("The dialog has no field for the name.")
        typed = keyboard.type_text(self._desktop, field, name, replace=True, call=self._call)
        if typed["outcome"] != "confirmed" and field.item.node.value != name:
            raise _refused("The dialog's field did not take the name.")

    def accept(self, dialog: FileDialog) -> None:
        def has_reacted() -> bool:
            ids = {each.id for each in self._desktop.platform.windows() if each.on_screen}
            return self._dialog.id not in ids or bool(ids - self._ids_before)

        button = self._identified(dialog.accept_button).item if dialog.accept_button else None
        if not (button and try_accessibility_action(button.node, "press")):
            for chord in dialog.accept_keys:
                self._press(chord)
        until(has_reacted, _REACT_SECONDS, self._call)

    def _identified(self, identifier: str) -> Target:
        observation = self._desktop.observer.observe(self._dialog, self._call, ocr=False)
        items = (item for item in observation.items if item.node.identifier == identifier)
        return Target(observation, next(items, None))

    def _press(self, written: str) -> None:
        self._front()
        self._desktop.input.press(self._desktop.input.chord(written))

    def _front(self) -> Window:
        front = self._desktop.window_with_keyboard()
        is_new = front is not None and front.id not in self._ids_before
        if front and (front.id == self._dialog.id or (is_new and front.pid == self._dialog.pid)):
            return front
        cause = "Another window came to the front while the path was being entered."
        raise busy_error(cause, "Find it with desktop_list_apps, and deal with it first.", retryable=False)

    def _focused_field(self) -> OutlineItem | None:
        """None also if the dialog has no tree."""
        items = self._desktop.observer.observe(self._front(), self._call, ocr=False).items
        fields = (item for item in items if item.node.role in (*EDITABLE_ROLES, "combo_box"))
        return next((item for item in fields if "focused" in item.node.states), None)

    def _settle(self) -> None:
        wait_until_stable(self._desktop, self._dialog.id, self._call, _QUIET_SECONDS, _REACT_SECONDS)


def _refused(cause: str) -> ToolError:
    return ToolError(
        "unsupported", f"{cause} It was not accepted.", "Observe the dialog, and work it by hand."
    )
