"""A trace as one self-contained HTML page. The markup is in trace.html.jinja."""

import base64
import json
from pathlib import Path
from typing import NamedTuple

from macwright.agent.trace import Step, Trace
from macwright.core.html import load_template

_TEMPLATE = Path(__file__).with_name("trace.html.jinja")


class _Figure(NamedTuple):
    data_url: str
    marker: tuple[float, float] | None
    """The point that the action was aimed at, from 0 to 1 across and down the picture."""


class _Section(NamedTuple):
    step: Step
    facts: list[str]
    details: dict[str, str]
    figure: _Figure | None


def render_trace(trace: Trace, folder: Path) -> str:
    """The page for a trace whose pictures are in `folder`."""
    sections = [
        _Section(step, _step_facts(step), _details(step), _figure(step, folder)) for step in trace.steps
    ]
    return load_template(_TEMPLATE).render(trace=trace, facts=_trace_facts(trace), sections=sections)


def _trace_facts(trace: Trace) -> list[str]:
    facts = [
        trace.started[: len("YYYY-MM-DDTHH:MM:SS")].replace("T", " "),
        f"replay of {trace.replay_of}" if trace.replay_of else trace.model,
        ", ".join(trace.apps),
        f"{len(trace.steps)} steps",
        f"{trace.tokens:,} tokens" if trace.tokens else None,
        trace.id,
    ]
    return [fact for fact in facts if fact]


def _step_facts(step: Step) -> list[str]:
    facts = [step.id, f"{step.seconds:.1f} s"]
    if step.decision:
        facts.append(f"{step.decision.confidence:.0%} sure")
    if step.tokens:
        facts.append(f"{step.tokens:,} tokens, {step.model_seconds:.1f} s in the model")
    return facts


def _details(step: Step) -> dict[str, str]:
    """The model's explanation, the target and each field of the result, by label."""
    details = {}
    if step.decision:
        details["Why"] = step.decision.reasoning
    if step.place:
        details["At"] = str(step.place)
    if step.to_place:
        details["To"] = str(step.to_place)
    for name, value in step.result.items():
        details[name.replace("_", " ").capitalize()] = _as_text(value)
    return details


def _figure(step: Step, folder: Path) -> _Figure | None:
    path = folder / (step.picture or "")
    # A link in someone else's trace could pull a private file into the page.
    if not (step.shows and path.is_file()) or path.is_symlink():
        return None
    encoded = base64.b64encode(path.read_bytes()).decode()
    return _Figure(f"data:image/{path.suffix[1:]};base64,{encoded}", _marker(step))


def _marker(step: Step) -> tuple[float, float] | None:
    if not (step.point and step.shows):
        return None
    left, top, width, height = step.shows
    if not (width and height):
        return None
    across = (step.point[0] - left) / width
    down = (step.point[1] - top) / height
    return (across, down) if 0 <= across <= 1 and 0 <= down <= 1 else None


def _as_text(value: object) -> str:
    if isinstance(value, list):
        return "\n".join(map(_as_text, value))
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
