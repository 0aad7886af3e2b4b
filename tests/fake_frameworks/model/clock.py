"""A clock that skips every wait."""

import itertools
import time


class SkippingClock:
    """Real time, plus all the time that anyone has asked to sleep."""

    def __init__(self):
        self.skipped = 0.0
        self._passing = time.monotonic

    def monotonic(self):
        return self._passing() + self.skipped

    def leave_out_real_time(self):
        """From now on, hardly any time passes but in sleeps, however busy this computer is."""
        self._passing = itertools.count(time.monotonic(), 1e-6).__next__

    def sleep(self, seconds):
        self.skipped += seconds
