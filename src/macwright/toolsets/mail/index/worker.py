"""A program that reads batches of jobs from stdin, and writes their documents to stdout."""

import pickle
import sys
from contextlib import suppress

from macwright.toolsets.mail.index.documents import make_document

if __name__ == "__main__":
    with suppress(EOFError):
        while True:
            pickle.dump(list(map(make_document, pickle.load(sys.stdin.buffer))), sys.stdout.buffer)
            sys.stdout.buffer.flush()
