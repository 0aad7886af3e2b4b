"""What the user's settings allow. It only judges tools and plans: asking the user is the front end's job."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from macwright.core.errors import ToolError
from macwright.core.file_guard import FileGuard
from macwright.core.file_use import Access, FileUses
from macwright.core.folders import Folders
from macwright.core.phone_numbers import normalise_number
from macwright.core.settings import Settings
from macwright.core.text import reveal_invisible
from macwright.core.tool import Effect, Plan, Tool


@dataclass(frozen=True)
class Answer:
    """What came of asking the user about the plan with this digest."""

    digest: str
    approved: bool | None
    """None if there was nobody to ask."""
    error: ToolError | None = None
    """What to report if it was not approved, and yet the user did not say no."""


class ApprovalNeeded(Exception):  # noqa: N818 - a request to the front end, not a failure
    """The front end should put the question to the user, then repeat the call with the `Answer`."""

    def __init__(self, plan: Plan) -> None:
        super().__init__(plan.question)
        self.question = reveal_invisible(plan.question)
        self.digest = plan.digest


class Policy:
    """Applies the settings `read_only`, `outward`, `recipients`, `allow_free_form` and `private_folders`."""

    def __init__(
        self, settings: Settings, folders: Folders, home: Path, recipient_schemes: Collection[str] = ()
    ) -> None:
        """In a recipient written `scheme:name` with one of `recipient_schemes`, the name's case matters."""
        self._settings = settings
        self._folders = folders
        self._home = home
        self._recipient_schemes = recipient_schemes

    def refusal(self, tool: Tool) -> ToolError | None:
        """Why no call of this tool can run, in which case it is not listed either."""
        return self._refusal(Effect.READ if tool.may_only_read else tool.effect, tool.free_form)

    def permit(self, plan: Plan) -> None:
        """Raise if the settings forbid this plan, whatever the user would answer."""
        if refusal := self._refusal(plan.effect, plan.free_form):
            raise refusal
        if plan.files:
            self.permit_files(plan.files)
        if plan.effect is not Effect.OUTWARD:
            return
        if self._settings.outward == "deny":
            raise ToolError(
                "denied",
                "The setting `outward` is `deny`, so nothing may be sent.",
                "Tell the user. Only they can change that setting.",
            )
        if self._settings.recipients is not None:
            allowed = {self._recipient_key(recipient) for recipient in self._settings.recipients}
            if unlisted := [each for each in plan.recipients if self._recipient_key(each) not in allowed]:
                raise ToolError(
                    "denied",
                    f"The setting `recipients` does not include {', '.join(unlisted)}.",
                    "Tell the user. Only they can add to it; numbers there need their country code.",
                )

    def permit_files(self, files: FileUses) -> None:
        """Raise if one of the files is private, or is protected and would be changed."""
        if self._settings.restricts_sending or self._settings.read_only:
            guard = FileGuard(self._settings, self._folders, self._home)
            for use in files():
                guard.check(use)

    def files_lock(self, plan: Plan) -> str | None:
        """A lock that stops another call from moving a link into a path between its check and its use."""
        settings = self._settings
        if not plan.files or not settings.restricts_sending or settings.allow_free_form:
            return None
        # Not for listing, or a wait for a download would hold up all other work on files.
        return "files" if any(use.access is not Access.LIST for use in plan.files()) else None

    def require_approval(self, plan: Plan, answer: Answer | None) -> None:
        """Raise unless the user has approved exactly this plan, or has chosen not to be asked."""
        if self._settings.outward != "ask":
            return
        if answer is None:
            raise ApprovalNeeded(plan)
        if answer.error:
            raise answer.error
        if answer.approved is None:
            raise ToolError(
                "needs_approval",
                "This needs the user's approval, and there is no way to ask them. Nothing was done.",
                "Run it in a terminal, or while logged in at the Mac, where a dialog can open. With the "
                'setting `approval = "dialog"`, only a dialog will do.',
            )
        if answer.approved is not True:
            raise ToolError(
                "declined",
                "The user did not approve. Nothing was done.",
                "Do not try again unless they ask you to.",
            )
        require_unchanged(plan, answer.digest)

    def _recipient_key(self, recipient: str) -> str:
        """Equal for two ways to write one recipient."""
        scheme, _, name = recipient.strip().partition(":")
        if scheme.casefold() in self._recipient_schemes:
            return f"{scheme.casefold()}:{name.strip()}"
        # Not `casefold`, which would make straße.example and strasse.example one domain.
        return normalise_number(recipient) or recipient.strip().lower()

    def _refusal(self, effect: Effect, free_form: bool) -> ToolError | None:
        settings = self._settings
        if settings.read_only and effect is not Effect.READ:
            return ToolError(
                "read_only",
                "macwright is running read-only, and this call would change something.",
                "The user can start it without `--read-only`.",
            )
        if free_form and settings.restricts_sending and not settings.allow_free_form:
            return ToolError(
                "denied",
                "This can do whatever the user can, which would get round `outward` and `recipients`.",
                "The user can turn it back on with `allow_free_form = true`.",
            )
        return None


def require_unchanged(plan: Plan, digest: str) -> None:
    if plan.digest != digest:
        raise ToolError(
            "plan_changed",
            "What this call would do changed after it was checked. Nothing was done.",
            "Look at the new preview, and call again if it is still right.",
            preview=plan.preview,
        )
