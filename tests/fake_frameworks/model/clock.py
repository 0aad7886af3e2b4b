"""A clock that skips every wait."""

import itertools
import time


class SkippingClock:
    """Hardly any time passes but in sleeps, so that a busy computer cannot make a step run out of time."""

    def __init__(self):
        self.skipped = 0.0
        self._readings = itertools.count(time.monotonic(), 1e-6)

    def monotonic(self):
        return next(self._readings) + self.skipped

    def sleep(self, seconds):
        self.skipped += seconds
