"""The application that ships: where it comes from, and the forms that it leaves in."""

import json
import re
import shutil
import struct
import subprocess
import sys

import pytest
from macresources import parse_file

from macwright.toolsets.classic.agent68k.install import NAME, application, install
from macwright.toolsets.classic.forks import macbinary, native, on_disk
from tests.classic_agent import fuzzing
from tests.support import give_up


def test_it_equals_a_fresh_build_of_the_source(tmp_path, require_program):
    version = subprocess.check_output([require_program("m68k-linux-gnu-gcc"), "-dumpversion"], text=True)
    if version.strip() != "12":
        give_up("the agent that ships was built by Debian 12's gcc 12, and another gives other bytes")
    settings = [f"BUILD={tmp_path}", f"APPLICATION={tmp_path}/fresh.bin", f"PYTHON={sys.executable}"]
    subprocess.run(["make", "--silent", "-C", fuzzing.SOURCE, *settings], check=True)
    fresh = macbinary.decode((tmp_path / "fresh.bin").read_bytes())
    assert fresh == application(), "Run `make -C classic-agent`, and commit the result."


def test_it_is_under_32_kb_in_a_384_kb_partition_and_runs_in_the_background():
    resources = {(one.type, one.id): bytes(one) for one in parse_file(application().resources)}
    flags, preferred, least = struct.unpack(">HII", resources[b"SIZE", -1])
    assert len(application().resources) < 32 * 1024
    assert (preferred, least, flags & 0x1040) == (384 * 1024, 384 * 1024, 0x1040)


def test_malformed_commands_under_the_sanitizers(tmp_path, require_program):
    require_program("cc")
    endings = fuzzing.fuzz(fuzzing.build(tmp_path), cases=10_000, seed=0)
    commands = re.findall(r"X\((\w+)\)", (fuzzing.SOURCE / "commands/commands.h").read_text(encoding="utf-8"))
    assert endings.keys() >= {
        *commands,
        "ignored",
        100,
        200,
        300,
        301,
        302,
        303,
        304,
        400,
        401,
        402,
        403,
        500,
        501,
    }


def test_hfsutils_reads_the_disk_image_and_the_macbinary(run, home, require_program):
    def hfsutils(name, *arguments):
        return subprocess.check_output([require_program(name), *arguments], cwd=home, text=True)

    for name in ("agent.dsk", "agent.bin"):
        run("classic", "agent", home / name)
    hfsutils("hmount", "agent.dsk")
    hfsutils("hcopy", "-m", "agent.bin", ":Unpacked")
    for name in (NAME, "Unpacked"):
        hfsutils("hcopy", "-m", f":{name}", "copy.bin")
        copy = macbinary.decode((home / "copy.bin").read_bytes())
        assert (copy.type, copy.creator, copy.resources) == (b"APPL", b"mwAg", application().resources)


def test_exporting_overwrites_nothing_unasked(run, home):
    (home / "agent.bin").write_text("mine")
    assert "--overwrite" in run("classic", "agent", home / "agent.bin", status=1).stderr
    assert ".dsk" in run("classic", "agent", home / "agent.sit", status=1).stderr
    assert "nowhere/agent.bin" in run("classic", "agent", home / "nowhere/agent.bin", status=1).stderr
    assert [path.read_text() for path in home.iterdir()] == ["mine"]
    run("classic", "agent", home / "agent.bin", "--overwrite")
    assert macbinary.decode((home / "agent.bin").read_bytes()) == application()


@pytest.mark.skipif(native.IS_AVAILABLE, reason="macOS keeps the forks itself")
def test_init_leaves_every_form_whole_and_as_open_as_the_share(run, home):
    (share := home / "Mac").mkdir()
    share.chmod(0o777)
    assert NAME in run("classic", "init", share, prefix=("sh", "-c", 'umask 077; exec "$@"', "sh")).stdout
    for form in (f"._{NAME}", f".AppleDouble/{NAME}", f".rsrc/{NAME}"):
        found = on_disk.read(share / NAME)
        assert (found.type, found.resources) == (b"APPL", application().resources)
        assert (share / form).stat().st_mode & 0o777 == 0o666
        (share / form).unlink()
    assert not on_disk.read(share / NAME).resources


def test_init_puts_back_a_form_that_is_lost_and_leaves_the_others(share):
    lost, kept = (
        on_disk.emulator_finder_info_path(share / NAME),
        on_disk.emulator_resources_path(share / NAME),
    )
    shutil.rmtree(lost.parent)
    inode = kept.stat().st_ino
    assert install(share, replace=False) == "current"
    assert (lost.read_bytes()[:8], kept.stat().st_ino) == (b"APPLmwAg", inode)


def test_init_keeps_another_file_of_that_name_unless_told(run, home):
    def init(*flags):
        return json.loads(run("classic", "init", home / "Mac", "--json", *flags).stdout).get("agent")

    assert (init("--no-agent"), (home / "Mac" / NAME).exists()) == (None, False)
    (home / "Mac" / NAME).write_text("mine")
    assert (init(), (home / "Mac" / NAME).read_text()) == ("kept", "mine")
    assert (init("--replace-agent"), init()) == ("installed", "current")
