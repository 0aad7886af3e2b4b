from macwright.appdata.contacts.settings import ContactsSettings
from macwright.core.settings import PathSetting

USUAL_FOLDER = "Library/Mail"


class MailSettings(ContactsSettings):
    """Which of Mail's stores is read."""

    mail_dir: PathSetting = None
