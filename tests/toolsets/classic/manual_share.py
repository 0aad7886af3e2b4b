"""Playing the Mac's part in a real folder, one step at a time."""

from tests.support import eventually


def commands_in(share):
    return sorted((share / "inbox").glob("C*.msg"))


def next_command(share):
    return eventually(lambda: commands_in(share))[0]


def reply_file(command):
    return command.parents[1] / "outbox" / f"R{command.name[1:]}"


def reply_to(command, body):
    return f"BRIDGE 0.1\rSEQ {int(command.stem[1:])}\r{body}TS 19040101T000000\r---\r".encode("mac_roman")


def answer(command, body):
    reply_file(command).write_bytes(reply_to(command, body))
    command.unlink(missing_ok=True)


def answered(client, share, tool, body, **arguments):
    """The structured result of a call that the Mac answers with these lines."""
    call = client.start(f"classic_mac_{tool}", arguments)
    answer(next_command(share), body)
    return call.result(20).structured_content


def set_last_sequence(share, number):
    (share / ".macwright").mkdir(exist_ok=True)
    (share / ".macwright/sequence").write_text(f"{number:05d}")


def is_clean(share):
    left = [*(share / "inbox").iterdir(), *(share / "outbox").iterdir()]
    return not left and not (share / ".macwright/lock").exists()
