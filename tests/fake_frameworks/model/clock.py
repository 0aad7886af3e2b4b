"""A clock that skips every wait."""

import time


class SkippingClock:
    """Real time, plus all the time that anyone has asked to sleep."""

    def __init__(self):
        self.skipped = 0.0

    def monotonic(self):
        return time.monotonic() + self.skipped

    def sleep(self, seconds):
        self.skipped += seconds
