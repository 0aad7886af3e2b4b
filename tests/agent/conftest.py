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


class Person:
    def __init__(self):
        self.questions, self.says_yes, self.knows = [], True, "c0rrect horse"

    def approve(self, question):
        self.questions.append(question)
        return self.says_yes

    def password(self, question):
        self.questions.append(question)
        return self.knows


@pytest.fixture
def person():
    return Person()


@pytest.fixture
def do(model, person):
    def do(*script, task="Do it", **options):
        model.script[:], model.asked[:] = script, []
        usual = {"model": "openai:m", "base_url": model.url, "approve": person.approve}
        return macwright.do(task, password=person.password, **usual | options)

    return do


def steps(run):
    return json.loads((run.trace / "trace.json").read_text(encoding="utf-8"))["steps"]


def outcomes(run):
    return [step["outcome"] for step in steps(run)]
