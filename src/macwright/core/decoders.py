"""Running a decoder on a file from someone else.

A small file can decode to gigabytes, and its header does not say how much a decoder will take. So files are
decoded one at a time, in a child process whose memory is measured. A decoder's crash ends only that process.
"""

import math
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from macwright.core.child_process import child_process
from macwright.core.context import CallContext
from macwright.core.threads import acquired

MAX_DECODER_BYTES = 485_000_000
_MEASURE_EVERY_SECONDS = 0.002

_decoding = threading.Semaphore()


def run_decoder(
    program: list[str], source: Path | bytes, call: CallContext, seconds: float = math.inf
) -> tuple[int, bytes]:
    """Run a Python file and its arguments with `source` on stdin, and return its exit status and output.

    Raises MemoryError or TimeoutError if it passes a limit.
    """
    # -P: never import from the working folder, or from the program's own.
    command = [sys.executable, "-P", *program]
    with acquired(_decoding, call), _as_file(source) as file:
        return _run_within_limits(command, file, call, seconds)


def memory_limit() -> str:
    return f"{MAX_DECODER_BYTES // 10**6} MB"


@contextmanager
def _as_file(source: Path | bytes) -> Iterator[IO[bytes]]:
    if isinstance(source, Path):
        with source.open("rb") as file:
            yield file
        return
    # Decoders seek, so a pipe will not do. This file has no name, so a kill leaves nothing behind.
    with tempfile.TemporaryFile() as copy:
        copy.write(source)
        copy.seek(0)
        yield copy


def _run_within_limits(
    command: list[str], file: IO[bytes], call: CallContext, seconds: float
) -> tuple[int, bytes]:
    """Memory is polled, because macOS ignores RLIMIT_AS."""
    import psutil

    deadline = time.monotonic() + seconds
    with child_process(command, stdin=file) as decoder:
        while True:
            with suppress(subprocess.TimeoutExpired):
                output, _ = decoder.communicate(timeout=_MEASURE_EVERY_SECONDS)
                return decoder.returncode, output
            call.check()
            if time.monotonic() > deadline:
                raise TimeoutError
            with suppress(psutil.NoSuchProcess):
                if psutil.Process(decoder.pid).memory_info().rss > MAX_DECODER_BYTES:
                    raise MemoryError
