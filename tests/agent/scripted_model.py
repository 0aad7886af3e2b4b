"""A model server on loopback that answers from a script, in each provider's own wire format."""

import base64
import io
import json
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

from PIL import Image

HANG = object()
TOKENS = 110


class Refusal(NamedTuple):
    text: str
    category: str | None = None


class Counted(NamedTuple):
    """An answer from a server that says how many tokens of the prompt it read."""

    answer: dict
    prompt_tokens: int


class Request:
    """One request that the model received."""

    def __init__(self, path, headers, raw):
        self.path = path
        self.headers = headers
        self.raw = raw
        texts = list(_strings(json.loads(raw)))
        self.text = next(text for text in texts if text.startswith("Task: "))
        self.screen = self.text.rpartition("The screen now:")[2]
        encoded = (text.removeprefix("data:image/png;base64,") for text in texts)
        # Gemini's alphabet is the URL-safe one.
        pictures = (text.replace("-", "+").replace("_", "/") for text in encoded if text.startswith("iVBOR"))
        self.picture = next((Image.open(io.BytesIO(base64.b64decode(each))) for each in pictures), None)

    def ref(self, words):
        """The ref of the first line of the outline that has these words."""
        return re.search(rf"(?m)^ *([et]\d+) .*{re.escape(words)}", self.screen)[1]


def decide(action, **fields):
    """A scripted decision. `on` is part of a line in the outline, looked up when the model is asked."""
    on = fields.pop("on", None)
    defaults = {"why": "It is next.", "action": action, "confidence": 0.9}
    return lambda asked: defaults | ({"ref": asked.ref(on), "target": on} if on else {}) | fields


def _strings(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)


def _reply(path, answer):
    answer, prompt_tokens = answer if isinstance(answer, Counted) else (answer, 100)
    text = answer if isinstance(answer, str | Refusal) else json.dumps(answer)
    if path.endswith("/chat/completions"):
        said = {"refusal": text.text, "content": None} if isinstance(text, Refusal) else {"content": text}
        choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", **said}}
        usage = {"prompt_tokens": prompt_tokens, "completion_tokens": 10, "total_tokens": TOKENS}
        return {
            "id": "1",
            "object": "chat.completion",
            "created": 1,
            "model": "m",
            "choices": [choice],
            "usage": usage,
        }
    usage = {"input_tokens": 100, "output_tokens": 10}
    if path.endswith("/responses"):
        used = {"type": "function_call", "id": "f", "call_id": "c", "name": "decide", "arguments": text}
        usage |= {"total_tokens": TOKENS}
        return {
            "id": "1",
            "created_at": 1,
            "model": "m",
            "status": "completed",
            "output": [used],
            "usage": usage,
        }
    if "/messages" in path:
        used = {"type": "tool_use", "id": "t", "name": "decide", "input": answer}
        facts = {"id": "1", "type": "message", "role": "assistant", "model": "m", "stop_reason": "tool_use"}
        if isinstance(answer, Refusal):
            details = {"type": "refusal", "explanation": answer.text, "category": answer.category}
            return {**facts, "stop_reason": "refusal", "stop_details": details, "content": [], "usage": usage}
        return {**facts, "content": [used], "usage": usage}
    content = {"role": "model", "parts": [{"functionCall": {"name": "decide", "args": answer}}]}
    usage = {"promptTokenCount": 100, "candidatesTokenCount": 10, "totalTokenCount": TOKENS}
    return {"candidates": [{"content": content, "finishReason": "STOP"}], "usageMetadata": usage}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        asked = Request(
            self.path, self.headers, self.rfile.read(int(self.headers["Content-Length"])).decode()
        )
        server.asked.append(asked)
        try:
            answer = server.script.pop(0)
            while callable(answer):
                answer = answer(asked)
        except Exception as error:
            answer = decide("give_up", text=f"The script broke: {error!r} at {asked.screen}")(asked)
        if answer is HANG:
            server.closing.wait()
            return
        is_error = isinstance(answer, int)
        # Some servers quote the key that they were given.
        body = (
            {"error": {"message": f"No: {self.headers['Authorization']}"}}
            if is_error
            else _reply(self.path, answer)
        )
        content = json.dumps(body).encode()
        self.send_response(answer if is_error else 200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(content)))
        self.send_header("Retry-After", "0")
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


@contextmanager
def scripted_model():
    """A server that takes its answers from `script`, and keeps each `Request` in `asked`.

    An answer is a decision, raw text, an HTTP status, a `Refusal`, `Counted`, `HANG`, or a function that
    gives one.
    """
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.script = []
        server.asked = []
        server.closing = threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()
