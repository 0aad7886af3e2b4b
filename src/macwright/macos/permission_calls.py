"""The framework calls that check and request Accessibility and Screen Recording. Import it only on a Mac."""

import threading

import objc
from ApplicationServices import AXIsProcessTrusted, AXIsProcessTrustedWithOptions, kAXTrustedCheckOptionPrompt
from Quartz import CGPreflightScreenCaptureAccess, CGRequestScreenCaptureAccess

_LISTING_TIMEOUT_SECONDS = 3


def has_accessibility() -> bool:
    return bool(AXIsProcessTrusted())


def has_screen_recording() -> bool:
    return bool(CGPreflightScreenCaptureAccess())


def prompt_for_accessibility() -> None:
    with objc.autorelease_pool():  # A worker thread has none.
        AXIsProcessTrustedWithOptions({kAXTrustedCheckOptionPrompt: True})


def prompt_for_screen_recording() -> None:
    from ScreenCaptureKit import SCShareableContent  # A check does not need it, and it is slow to load.

    answered = threading.Event()
    with objc.autorelease_pool():
        CGRequestScreenCaptureAccess()
        # On recent systems, only an attempt through ScreenCaptureKit is sure to list the program.
        SCShareableContent.getShareableContentExcludingDesktopWindows_onScreenWindowsOnly_completionHandler_(
            True, True, lambda _content, _error: answered.set()
        )
    answered.wait(_LISTING_TIMEOUT_SECONDS)
