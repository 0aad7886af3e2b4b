"""The fake's `doShellScript`. POSIX programs really run, in a scratch home; the Mac's own give samples."""

import json
import re
import shlex
import subprocess
from itertools import dropwhile
from pathlib import Path

_READ = ("test", "cat", "wc", "od", "du", "printf", "find")
_WRITE = ("mkdir", "mv", "cp", "rmdir", "sh")
_FAILS = None
# Some daemons start programs with a PATH that lacks /sbin and /usr/sbin (trycua/cua#3754).
_IN_SBIN = (
    *("ifconfig", "ipconfig", "networksetup", "ping", "route"),
    *("screencapture", "sysctl", "system_profiler"),
)
_OPEN_HIDDEN = ["open", "-g", "-j", "-b"]
_PROFILES = {
    "SPAudioDataType": {"_items": [{"_name": "Speakers", "coreaudio_device_output": 2}]},
    "SPDisplaysDataType": {"spdisplays_ndrvs": [{"_name": "Color LCD", "_spdisplays_pixels": "2880 x 1800"}]},
    "SPBluetoothDataType": {
        "controller_properties": {"controller_state": "attrib_on"},
        "device_connected": [{"Mouse": {}}],
    },
}
# Written from memory of their output. The keys are the starts of command lines.
SAMPLES = {
    **{f"system_profiler -json {kind}": [json.dumps({kind: [facts]})] for kind, facts in _PROFILES.items()},
    "system_profiler -json SPDisplaysDataType": [
        json.dumps({"SPDisplaysDataType": [{}, _PROFILES["SPDisplaysDataType"]]})
    ],
    "say -v ?": ["Eddy (English (UK)) en_GB    # Hello!\nSamantha            en_US    # Hello!\n"],
    "pmset -g batt": [
        "Now drawing from 'Battery Power'\n -InternalBattery-0\t85%; discharging; 4:07 remaining\n",
        "Now drawing from 'AC Power'\n",
    ],
    "pmset -g assertions": ["   pid 77(caffeinate): PreventUserIdleDisplaySleep\n", ""],
    "route -n get default": ["    gateway: 192.168.1.1\n  interface: en0\n", _FAILS],
    # The name is withheld from macOS 15.6 (dracula/tmux#358).
    "ipconfig getsummary": ["  BSSID : 0:1\n  SSID : Home\n", "  SSID : <redacted>\n", _FAILS],
    "pmset -g live": [" lowpowermode 1\n", " lowpowermode 0\n"],
    "ifconfig": ["\tinet 192.168.1.20 netmask 0xffffff00\n"],
    "networksetup -listallhardwareports": ["Hardware Port: Wi-Fi\nDevice: en0\n"] * 3
    + ["Hardware Port: Ethernet\n"],
    "networksetup -getairportpower": ["Wi-Fi Power (en0): On\n", "Wi-Fi Power (en0): Off\n"],
    "pbpaste": ["Alpha", ""],
    "mdfind": ["/Applications/Alpha.app\n/Library/Beta.app\n", ""],
    "sysctl -n": ["Mac15,3\nApple M3\n{ sec = 1790000000, usec = 1 } Mon\n"],
    "ps -Ac": ["  301  42.0 204800 Google Chrome Helper\n    1   0.1  10240 launchd\n"],
    "defaults read com.apple.iCal": ["id1\n", "id2\n", "UseLastSelectedAsDefaultCalendar\n", _FAILS],
    "defaults read": ["1\n", "0\n", _FAILS],
}
CHANGES = {
    "sh -c caffeinate": ["77\n"],
    "networksetup -setairportnetwork": ["", "Could not find network Alpha.\n"],
    "ping": [
        "3 packets transmitted, 3 received, 0.0% packet loss\nround-trip = 9.1/10.5/12.0/1.2 ms\n",
        _FAILS,
    ],
    "dig": ['"203.0.113.7"\n'],
    "pmset -a": [""],
    "lp": ["request id is Printer-7 (1 file(s))\n"],
    **{
        start: [""]
        for start in (
            "afplay",
            "pmset displaysleepnow",
            "open",
            "kill",
            "defaults write",
            "networksetup -set",
        )
    },
    **{start: [""] for start in ("screencapture", "ditto", "sips", "curl")},
}


def run_shell(line, chance, home, chosen_outputs):
    try:
        words = list(dropwhile(re.compile(r"\w+=").match, shlex.split(line)))
    except ValueError:
        return {"violation": "An input ran as shell code, or its quotes do not pair."}
    if words[0] in _IN_SBIN and not re.search(r"PATH=\S*:/usr/sbin:/sbin", line):
        return {"violation": f"{words[0]} is not found with a bare PATH."}
    if words[:-1] == _OPEN_HIDDEN:
        return {"status": 0, "stdout": "", "changes": False, "opens": words[-1]}
    chosen = {start: [output] for start, output in chosen_outputs.items()}
    for table in (chosen, SAMPLES, CHANGES):
        for start, outputs in table.items():
            if " ".join(words).startswith(start):
                _write_output(words, home)
                output = outputs[int(chance * len(outputs))]
                return {
                    "status": int(output is _FAILS),
                    "stdout": output,
                    "stderr": "failed",
                    "changes": table is CHANGES,
                }
    if words[0] not in (*_READ, *_WRITE):
        return {"violation": f"No fake knows the program {words[0]}."}
    environment = {"PATH": "/usr/bin:/bin", "HOME": str(home), "SHELL": "/bin/sh"}
    ended = subprocess.run(["/bin/sh", "-c", line], capture_output=True, cwd=home, env=environment)
    changes = words[0] in _WRITE and (words[0] != "sh" or bool(re.search(r'> "|SHELL', words[2])))
    output, error = (stream.decode(errors="replace") for stream in (ended.stdout, ended.stderr))
    return {"status": ended.returncode, "stdout": output, "stderr": error, "changes": changes}


def _write_output(words, home):
    target = words[words.index("--output") + 1] if words[0] == "curl" else words[-1]
    if words[0] in ("screencapture", "ditto", "sips", "curl"):
        write_file(target, home)


def write_file(path, home):
    path = Path(path)
    if path.is_relative_to(home) and path.parent.is_dir():
        (path / "exported.jpeg" if path.is_dir() else path).write_bytes(b"made by a fake")
