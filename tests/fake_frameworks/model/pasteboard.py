"""The general pasteboard."""

TEXT = "public.utf8-plain-text"


class Pasteboard:
    """A list of items, each with its data by type."""

    def __init__(self):
        self.items = []
        self.change_count = 0
        self.is_for_this_mac_only = False
        self.offered_to_other_devices = []
        """Each item that Universal Clipboard could have passed on."""
        self.content_reads = 0
        """Under pasteboard privacy, each could prompt the user (feedback-assistant/reports #664)."""

    @property
    def text(self):
        return next((item[TEXT].decode() for item in self.items if TEXT in item), None)

    def clear(self):
        self.items = []
        self.is_for_this_mac_only = False
        self.change_count += 1

    def copy(self, text, **other_types):
        self.clear()
        self.items = [{TEXT: text.encode(), **other_types}]
