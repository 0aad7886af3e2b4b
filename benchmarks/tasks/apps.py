"""The apps that tasks start with."""

from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path

from tests.toolsets.desktop.linux_desktop import Session

PAGES = Path(__file__).with_name("pages")

# As on a machine where LibreOffice has been used before: no tip of the day, and no release notes.
_OFFICE_SETTINGS = """<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Common/Misc">
<prop oor:name="ShowTipOfTheDay"><value>false</value></prop></item>
<item oor:path="/org.openoffice.Setup/Product">
<prop oor:name="ooSetupLastVersion"><value>99.9</value></prop></item>
</oor:items>"""


@dataclass(frozen=True)
class App:
    name: str
    """As the desktop tools list it."""
    title: str
    """Part of its window's title."""
    command: tuple[str, ...] = ()
    """`{folder}` stands for the task's folder."""
    page: str = ""
    """In place of a command: a page to open in Chromium."""
    other_names: tuple[str, ...] = ()
    """What the desktop tools list its dialogs under."""

    def running(self, session: Session, folder: Path, site: str) -> AbstractContextManager[object]:
        if self.page:
            return session.chromium(f"{site}/{self.page}.html", size="1100,720")
        return session.running(*(word.format(folder=folder) for word in self.command))


def configure(session: Session) -> None:
    """Settings for the apps, which also reach those that the solver opens."""
    session.environment |= {"SAL_USE_VCLPLUGIN": "gtk3", "QT_LINUX_ACCESSIBILITY_ALWAYS_ON": "1"}
    profile = session.folder / ".config/libreoffice/4/user"
    profile.mkdir(parents=True)
    (profile / "registrymodifications.xcu").write_text(_OFFICE_SETTINGS, encoding="utf-8")


def chromium(page: str, title: str) -> App:
    return App("Chromium", title, page=page)


def calc(file: str) -> App:
    return _office("libreoffice-calc", file)


def writer(file: str) -> App:
    return _office("libreoffice-writer", file)


def _office(name: str, file: str) -> App:
    return App(name, file, ("soffice", "--nologo", f"{{folder}}/{file}"), other_names=("Soffice",))


def featherpad(file: str) -> App:
    return App("FeatherPad", file, ("featherpad", f"{{folder}}/{file}"))


THUNAR = App("Thunar", "Documents", ("thunar", "{folder}"))
STOCKROOM = App(
    "Stockroom", "Stockroom", ("wish", str(Path(__file__).with_name("stockroom.tcl")), "{folder}")
)
