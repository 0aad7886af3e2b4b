"""Vision's text recognition, as VNRecognizeTextRequest.h and VNObservation.h describe it.

It reads only text that the fake drew, and never misreads.
"""

import io

from PIL import Image

from tests.fake_frameworks.model.drawing import read_text
from tests.fake_frameworks.model.geometry import utf16_length
from tests.fake_frameworks.pyobjc.app_kit import NSError
from tests.fake_frameworks.pyobjc.bridge import NSObject, since
from tests.fake_frameworks.pyobjc.values import cg_rect, fits

_ACCURATE = 0
_INTERNAL_ERROR = 9


class VNRectangleObservation(NSObject):
    def __init__(self, box):
        self._box = box

    def boundingBox(self):
        """In fractions of the picture, from its bottom left."""
        return cg_rect(self._box)


class VNRecognizedText(NSObject):
    def __init__(self, text, box):
        self._text = text
        self._box = box

    def string(self):
        return self._text

    def boundingBoxForRange_error_(self, wanted):
        length = utf16_length(self._text)
        assert fits(wanted, "{NSRange=QQ}"), "that is no range"
        assert sum(wanted) <= length, "the range is out of bounds"
        x, y, width, height = self._box
        start, units = wanted
        return VNRectangleObservation((x + width * start / length, y, width * units / length, height)), None


class VNRecognizedTextObservation(VNRectangleObservation):
    def __init__(self, text, box):
        super().__init__(box)
        self._text = text

    def topCandidates_(self, most):
        return [VNRecognizedText(self._text, self._box)][:most]


class VNRecognizeTextRequest(NSObject):
    """Other scripts than Latin are read only at the accurate level (ShawnPana/phone-harness PR 47)."""

    level = _ACCURATE
    detects_language = False
    observations = None

    def setRecognitionLevel_(self, level):
        self.level = level

    @since(13)
    def setAutomaticallyDetectsLanguage_(self, wanted):
        self.detects_language = wanted

    def results(self):
        return self.observations


class VNImageRequestHandler(NSObject):
    def initWithData_options_(self, data, options):
        self._data = bytes(data)
        return self

    def performRequests_error_(self, requests):
        if not self.mac.text_recognition_works:
            return False, NSError(_INTERNAL_ERROR, "Could not create inference context")
        with Image.open(io.BytesIO(self._data)) as image:
            across, down = image.size
            found = list(read_text(image))
        for request in requests:
            reads_any_script = request.level == _ACCURATE and request.detects_language
            request.observations = [
                VNRecognizedTextObservation(
                    text, (x / across, 1 - (y + height) / down, width / across, height / down)
                )
                for text, (x, y, width, height) in found
                if reads_any_script or text.isascii()
            ]
        return True, None
