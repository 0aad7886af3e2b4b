from macwright.core.settings import PathSetting, Settings


class HistorySettings(Settings):
    """Which browser's files are read, if not this Mac's Safari and Chrome."""

    history_db: PathSetting = None
