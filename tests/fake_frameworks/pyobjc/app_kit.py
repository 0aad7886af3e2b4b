"""The classes of AppKit and Foundation that a driver needs, as their headers describe them."""

from collections import UserDict

from tests.fake_frameworks.pyobjc.bridge import NSObject

_ACTIVATION_POLICIES = {"regular": 0, "accessory": 1, "prohibited": 2}
_CURRENT_HOST_ONLY = 1


class NSError(NSObject):
    def __init__(self, code, description):
        self._code = code
        self._description = description

    def __str__(self):
        return f'Error Code={self._code} "{self._description}"'

    def code(self):
        return self._code

    def localizedDescription(self):
        return self._description


class NSURL(NSObject):
    def __init__(self, path):
        self._path = path

    def path(self):
        return self._path

    def lastPathComponent(self):
        return self._path.rpartition("/")[2]


class NSBundle(NSObject):
    @staticmethod
    def mainBundle(mac):
        return NSBundle(mac)

    def infoDictionary(self):
        return _BundleInfo(self.mac)


class _BundleInfo(UserDict):
    """A framework Python gets a Dock icon as it connects, unless LSUIElement is set by then.

    Source: asweigart/pyautogui #344.
    """

    def __init__(self, mac):
        super().__init__()
        self._mac = mac

    def __setitem__(self, key, value):
        if key == "LSUIElement" and value in ("1", 1) and not self._mac.is_connected_to_window_server:
            self._mac.python_has_dock_icon = False
        super().__setitem__(key, value)


class NSRunningApplication(NSObject):
    def __init__(self, app):
        self._app = app

    @staticmethod
    def runningApplicationWithProcessIdentifier_(mac, pid):
        """None for a process that is not an app."""
        app = mac.app_with_pid(pid)
        return NSRunningApplication(app) if app and app.policy else None

    @staticmethod
    def runningApplicationsWithBundleIdentifier_(mac, bundle_id):
        return [NSRunningApplication(app) for app in mac.apps if app.bundle_id == bundle_id]

    def processIdentifier(self):
        return self._app.pid

    def bundleIdentifier(self):
        return self._app.bundle_id

    def bundleURL(self):
        return self._app.path and NSURL(self._app.path)

    def localizedName(self):
        return self._app.name

    def activationPolicy(self):
        return _ACTIVATION_POLICIES[self._app.policy]

    def activateWithOptions_(self, options):
        """From macOS 14, activation is cooperative, and a background process's request is ignored."""
        if self._app.mac.version < (14,):
            self._app.mac.activate(self._app)
        return True

    def terminate(self):
        if not (self._app.is_hung or self._app.refuses_to_quit):
            self._app.quit()
        return True


class NSWorkspace(NSObject):
    """NSRunningApplication.h: its list changes only while the main run loop runs, which here is never."""

    @staticmethod
    def sharedWorkspace(mac):
        return NSWorkspace(mac)

    def runningApplications(self):
        mac = self.mac
        mac.workspace_apps = mac.workspace_apps or [app for app in mac.apps if app.policy]
        return [NSRunningApplication(app) for app in mac.workspace_apps]


class NSEvent(NSObject):
    @staticmethod
    def eventWithCGEvent_(mac, reference):
        wrapper = NSEvent(mac)
        wrapper.event = reference.event
        return wrapper

    def characters(self):
        """It asks the text input system (Kentzo/ShortcutRecorder #114, #129)."""
        return self.mac.layout.character(self.event.key_code, self.event.flags or 0)

    characters.needs_main_thread = True


class NSPasteboardItem(NSObject):
    def __init__(self, mac, data=None):
        super().__init__(mac)
        self.data = data or {}
        self.is_on_pasteboard = data is not None

    def types(self):
        return list(self.data)

    def dataForType_(self, kind):
        self.mac.pasteboard.content_reads += 1
        return self.data.get(kind)

    def setData_forType_(self, data, kind):
        self.data[str(kind)] = bytes(data)
        return True


class NSPasteboard(NSObject):
    @staticmethod
    def generalPasteboard(mac):
        return NSPasteboard(mac)

    def changeCount(self):
        return self.mac.pasteboard.change_count

    def types(self):
        return list(dict.fromkeys(kind for item in self.mac.pasteboard.items for kind in item))

    def stringForType_(self, kind):
        pasteboard = self.mac.pasteboard
        pasteboard.content_reads += 1
        return next((item[kind].decode() for item in pasteboard.items if kind in item), None)

    def pasteboardItems(self):
        return [NSPasteboardItem(self.mac, item) for item in self.mac.pasteboard.items]

    def clearContents(self):
        self.mac.pasteboard.clear()
        return self.changeCount()

    def prepareForNewContentsWithOptions_(self, options):
        """It clears the pasteboard too."""
        self.mac.pasteboard.clear()
        self.mac.pasteboard.is_for_this_mac_only = bool(options & _CURRENT_HOST_ONLY)
        return self.changeCount()

    def writeObjects_(self, items):
        """It adds to what is there."""
        assert not any(item.is_on_pasteboard for item in items), "an item is already on a pasteboard"
        for item in items:
            item.is_on_pasteboard = True
            self.mac.pasteboard.items.append(item.data)
            if not self.mac.pasteboard.is_for_this_mac_only:
                self.mac.pasteboard.offered_to_other_devices.append(item.data)
        return True
