"""Modules that look like PyObjC's, and check each call against the wheels' metadata and the rules of threads.

A framework is a subclass of `Functions`, with a method for each C function, and subclasses of `NSObject`.
Those are plain Python: they take no out-parameters, and they give lists, dicts and strings.
"""

import sys
import threading
from contextlib import contextmanager
from types import ModuleType

from tests.fake_frameworks.pyobjc import metadata
from tests.fake_frameworks.pyobjc.values import NSArray, NSDictionary, NSString, fits, split_encoding

_SYMBOL_VALUES = {
    "NSPasteboardTypeString": "public.utf8-plain-text",
    "kAXTrustedCheckOptionPrompt": "AXTrustedCheckOptionPrompt",
}
"""Any other symbol has its own name as its value, as the keys of the window list do."""
_RETURN_NO_OBJECT = ("AXValueGetValue",)
_FIRST_METHOD_ARGUMENT = 2
"""The receiver and the selector come before it."""


class MisuseError(TypeError):
    """A call that PyObjC would refuse, that macOS would punish, or that the fake does not model."""


class Functions:
    """Some of a framework's C functions."""

    def __init__(self, bridge):
        self.bridge = bridge
        self.mac = bridge.mac


class NSObject:
    """An Objective-C object. Its class methods are static methods that take the `Mac` first."""

    def __init__(self, mac):
        self.mac = mac

    def init(self):
        return self


def since(*version):
    """Mark a class or a method that earlier versions of macOS lack."""

    def mark(target):
        target.since = version
        return target

    return mark


class Bridge:
    """Stands between the driver and the fake frameworks of one Mac."""

    def __init__(self, mac, function_sets, classes, types):
        self.mac = mac
        self._function_sets = [each(self) for each in function_sets]
        self._classes = {
            each.__name__: (package, each) for package, group in classes.items() for each in group
        }
        self._types = {each.__name__: each for each in types}
        self._thread = threading.local()

    def refuse(self, reason):
        """Raise, and also record the reason, since the driver may catch the error."""
        self.mac.violations.append(reason)
        raise MisuseError(reason)

    # Threads

    @contextmanager
    def autorelease_pool(self):
        self._thread.pools = getattr(self._thread, "pools", 0) + 1
        try:
            yield
        finally:
            self._thread.pools -= 1

    @contextmanager
    def as_main_thread(self):
        """For code that stands for a child process, in which it would have the main thread."""
        self._thread.is_main = True
        try:
            yield
        finally:
            self._thread.is_main = False

    @property
    def is_main_thread(self):
        return threading.current_thread() is threading.main_thread() or getattr(
            self._thread, "is_main", False
        )

    def _require_pool(self, name):
        """Apple's Threading Programming Guide: each thread that uses Cocoa needs a pool, or it leaks."""
        if not (self.is_main_thread or getattr(self._thread, "pools", 0)):
            self.mac.violations.append(f"{name} was called on a worker thread with no autorelease pool")

    def _require_safe_lookup(self, package, name, caller):
        """objc/_lazyimport.py pops a function or an alias as it loads it, with no lock and without the GIL.

        Only an import is sure to be the one thread that does so.
        """
        if self.is_main_thread or caller.f_code.co_name == "<module>":
            return
        if any(name in each.functions or name in each.aliases for each in metadata.exported_by(package)):
            self.mac.violations.append(f"{name} was first looked up on a worker thread, where two can race")

    # Modules

    def module(self, package):
        module = ModuleType(package)

        def find(name):
            value = self._find(package, name)
            self._require_safe_lookup(package, name, caller=sys._getframe(1))
            setattr(module, name, value)
            return value

        module.__getattr__ = find
        return module

    def objc_module(self):
        module = ModuleType("objc")
        module.autorelease_pool = self.autorelease_pool
        module.loadBundleFunctions = self._load_bundle_functions
        module.error = type("error", (Exception,), {})
        return module

    def _find(self, package, name):
        if name.startswith("__"):
            raise AttributeError(name)
        for framework in metadata.exported_by(package):
            if name in framework.values:
                return framework.values[name]
            if name in framework.symbols:
                return NSString(_SYMBOL_VALUES.get(name, name))
            if name in framework.functions:
                return self._function(name, *framework.functions[name])
            if name in framework.types:
                return self._types[name]
            if name in framework.aliases:
                return self._find(package, framework.aliases[name])
            # Classes are not in the metadata: PyObjC finds them at run time.
            home, found = self._classes.get(name, (None, None))
            if home and framework is metadata.framework(home) and self._is_available(found):
                return _Proxy(self, found)
        raise AttributeError(f"{package} has no {name} in PyObjC's metadata, or among the fake's classes")

    def _is_available(self, target):
        return self.mac.version >= getattr(target, "since", ())

    # C functions

    def _load_bundle_functions(self, bundle, namespace, functions, skip_undefined=True):
        for name, encoding, *_ in functions:
            implementation = self._implementation(name)
            if implementation is None or name in self.mac.missing_functions:
                continue
            if encoding != implementation.encoding:
                self.refuse(f"{name} has the type {implementation.encoding}, and not {encoding}")
            namespace[name] = self._function(name, encoding)

    def _implementation(self, name):
        return next((getattr(each, name) for each in self._function_sets if hasattr(each, name)), None)

    def _function(self, name, encoding, _documentation="", details=None):
        result, *types = split_encoding(encoding.decode())
        described = (details or {}).get("arguments", {})
        outputs = {at for at, each in enumerate(types) if each[0] == "o" or _is_output(described.get(at, {}))}
        results = [result, *(types[at].lstrip("o")[1:] for at in outputs)]
        makes_object = name not in _RETURN_NO_OBJECT and any(each[0] in "@^" for each in results)
        implementation = self._implementation(name)

        def call(*arguments):
            if len(arguments) != len(types):
                self.refuse(f"{name} takes {len(types)} arguments, and was given {len(arguments)}")
            inputs = self._check_arguments(name, arguments, types, outputs)
            if implementation is None:
                self.refuse(f"The fake does not model {name}")
            if makes_object:
                self._require_pool(name)
            return self._invoke(name, implementation, inputs, len(outputs))

        return call

    def _check_arguments(self, name, arguments, types, outputs):
        """The arguments that are not out-parameters."""
        for at, (argument, encoding) in enumerate(zip(arguments, types, strict=True)):
            if at in outputs and argument is not None:
                self.refuse(f"{name} needs None for its out-parameter, argument {at}")
            if at not in outputs and not fits(argument, encoding):
                self.refuse(f"Argument {at} of {name} must be {encoding}, and is {argument!r}")
        return [argument for at, argument in enumerate(arguments) if at not in outputs]

    def _invoke(self, name, implementation, inputs, output_count):
        with self.mac.lock:
            self.mac.calls[name] += 1
            try:
                result = implementation(*map(self._from_python, inputs))
            except (AssertionError, TypeError) as error:
                self.refuse(f"{name}: {error}")
        assert not output_count or len(result) == 1 + output_count, f"the fake's {name} gives the wrong tuple"
        return self.to_python(result)

    # Objective-C methods

    def method(self, target, name):
        is_class = isinstance(target, type)
        owner = target if is_class else type(target)
        if is_class and name == "alloc":
            return lambda: _Proxy(self, target(self.mac))
        implementation = getattr(target, name, None)
        if not callable(implementation) or not self._is_available(implementation):
            raise AttributeError(
                f"{owner.__name__} has no {name} in this macOS, or the fake does not model it"
            )
        package, _ = self._classes.get(owner.__name__, ("AppKit", None))
        details = metadata.framework(package).selectors.get((owner.__name__, name.replace("_", ":")), {})
        count = name.count("_")
        described = [details.get("arguments", {}).get(_FIRST_METHOD_ARGUMENT + at, {}) for at in range(count)]
        outputs = {at for at, each in enumerate(described) if _is_output(each)}
        types = [_text(each.get("type", "@")) for each in described]

        def call(*arguments):
            if len(arguments) != count:
                self.refuse(f"{name} takes {count} arguments, and was given {len(arguments)}")
            inputs = self._check_arguments(name, arguments, types, outputs)
            if getattr(implementation, "needs_main_thread", False) and not self.is_main_thread:
                self.refuse(f"{name} was called off the main thread")
            self._require_pool(name)
            return self._invoke(
                name, implementation, [self.mac, *inputs] if is_class else inputs, len(outputs)
            )

        return call

    # Values

    def to_python(self, value):
        kind = type(value)
        if kind is tuple:
            return tuple(map(self.to_python, value))
        if kind is list:
            return NSArray(map(self.to_python, value))
        if kind is dict:
            return NSDictionary({key: self.to_python(each) for key, each in value.items()})
        if kind is str:
            return NSString(value)
        if kind is bytes:
            return memoryview(value)
        return _Proxy(self, value) if isinstance(value, NSObject) else value

    def _from_python(self, value):
        if isinstance(value, _Proxy):
            return value._target
        if type(value) in (list, NSArray):
            return [each._target if isinstance(each, _Proxy) else each for each in value]
        if callable(value):  # A completion handler, which the framework calls on a queue of its own.
            return lambda *results: self._call_back(value, self.to_python(results))
        return value

    def _call_back(self, handler, results):
        def run():
            with self.autorelease_pool():
                if handler(*results) is not None:
                    self.mac.violations.append("A completion handler returned a value, which PyObjC refuses")

        threading.Thread(target=run, daemon=True).start()


class _Proxy:
    """What the driver holds in place of an Objective-C object or class."""

    def __init__(self, bridge, target):
        self._bridge = bridge
        self._target = target

    def __getattr__(self, name):
        return self._bridge.method(self._target, name)

    def __str__(self):
        return str(self._target)


def _is_output(details):
    return _text(details.get("type_modifier", "")) == "o"


def _text(value):
    return value.decode() if isinstance(value, bytes) else value
