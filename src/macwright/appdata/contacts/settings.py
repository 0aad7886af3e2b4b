from macwright.core.settings import PathSetting, Settings


class ContactsSettings(Settings):
    """The settings of every toolset that names people."""

    address_book: PathSetting = None
