import json

import pytest

import macwright
from tests.agent.scripted_model import scripted_model
from tests.toolsets.desktop.conftest import client, server, session, site  # noqa: F401 - fixtures

KEY = "sk-test-0123456789abcdef"


@pytest.fixture
def model(monkeypatch):
    for provider in ("OPENAI", "ANTHROPIC", "GEMINI", "OLLAMA"):
        monkeypatch.setenv(f"{provider}_API_KEY", KEY)
    with scripted_model() as scripted:
        yield scripted


class FakeUser:
    """Answers a run's questions, and keeps them."""

    def __init__(self):
        self.questions = []
        self.says_yes = True

    def approve(self, question):
        self.questions.append(question)
        return self.says_yes

    def password(self, question):
        self.questions.append(question)
        return "c0rrect horse"


@pytest.fixture
def user():
    return FakeUser()


@pytest.fixture
def do(model, user):
    """Runs a task, with a model that gives these answers in order."""

    def do(*script, task="Do it", **options):
        model.script[:] = script
        model.asked.clear()
        defaults = {"model": "openai:m", "base_url": model.url, "approve": user.approve}
        return macwright.do(task, password=user.password, **defaults | options)

    return do


def steps(run):
    return json.loads((run.trace / "trace.json").read_text(encoding="utf-8"))["steps"]


def outcomes(run):
    return [step["outcome"] for step in steps(run)]
