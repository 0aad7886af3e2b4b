"""Making macOS ask the user for permissions.

A prompt is about the program that is responsible for the process which raises it, so the server has to
raise its own. The prompt also lists that program in System Settings, where adding it by hand can fail.
"""

import sys
from collections.abc import Sequence

from macwright.core.context import CallContext
from macwright.core.doctor import PermissionRequest
from macwright.core.errors import ToolError
from macwright.macos.permissions import (
    ACCESSIBILITY,
    AUTOMATION,
    FULL_DISK_ACCESS,
    SCREEN_RECORDING,
    Permission,
    PermissionCheck,
    permission_named,
)
from macwright.macos.process import ProcessRunner, require_program
from macwright.macos.responsible import responsible_program

_OPEN_TIMEOUT_SECONDS = 20
_PRIVACY_SETTINGS_URL = "x-apple.systempreferences:com.apple.preference.security"


def request_permissions(
    request: PermissionRequest,
    needed: Sequence[Permission],
    is_granted: PermissionCheck,
    programs: ProcessRunner,
    call: CallContext,
) -> list[str]:
    """Ask for one permission, or for all of `needed` that are missing. Return what the user is to do."""
    require_program(programs, "open", "Asking for a permission")
    if request == "all":
        wanted = [permission for permission in needed if is_granted(permission) is False]
        if not wanted:
            return ["No permission is known to be missing."]
    else:
        wanted = [permission_named(request)]
        if is_granted(wanted[0]):
            return [f"{responsible_program()} already has {wanted[0].name}."]

    for permission in wanted:
        if is_granted(permission) is False:
            _raise_prompt(permission)
    # Full Disk Access has no prompt, and Screen Recording's appears only once. Only one pane can be open.
    open_settings_pane(wanted[0], programs, call)
    steps = [_instruction(permission) for permission in wanted]
    program = responsible_program()
    if FULL_DISK_ACCESS in wanted and program.is_hard_to_find and _reveal(str(program.path), programs, call):
        steps.append(f"If {program.name} is not in a list, drag it there from the Finder window that opened.")
    if wanted != [AUTOMATION]:
        steps.append("Then quit and reopen the client or terminal. Until then, a grant may show as missing.")
    return steps


def open_settings_pane(permission: Permission, programs: ProcessRunner, call: CallContext) -> None:
    """Open System Settings at the pane where the user grants this permission."""
    require_program(programs, "open", "Opening System Settings")
    url = f"{_PRIVACY_SETTINGS_URL}?{permission.anchor}"
    if programs.run("open", [url], call, timeout=_OPEN_TIMEOUT_SECONDS).status != 0:
        raise ToolError("unsupported", "System Settings did not open.", permission.remedy())


def _instruction(permission: Permission) -> str:
    if permission == AUTOMATION:
        return f"macOS asks for each app on first use. Earlier answers are under {responsible_program()}."
    return f"In {permission.pane}, turn on {responsible_program()}."


def _reveal(path: str, programs: ProcessRunner, call: CallContext) -> bool:
    return programs.run("open", ["-R", path], call, timeout=_OPEN_TIMEOUT_SECONDS).status == 0


def _raise_prompt(permission: Permission) -> None:
    if sys.platform == "darwin":
        from macwright.macos import permission_calls

        if permission == ACCESSIBILITY:
            permission_calls.prompt_for_accessibility()
        elif permission == SCREEN_RECORDING:
            permission_calls.prompt_for_screen_recording()
