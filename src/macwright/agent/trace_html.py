"""A trace as one HTML page that needs nothing else, and runs no script."""

import base64
import json
from html import escape
from pathlib import Path

from macwright.agent.trace import Step, Trace

_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"


def render(trace: Trace, folder: Path) -> str:
    style = Path(__file__).with_name("trace.css").read_text(encoding="utf-8")
    facts = [
        trace.started[:19].replace("T", " "),
        f"replay of {trace.replay_of}" if trace.replay_of else trace.model,
        ", ".join(trace.apps),
        f"{len(trace.steps)} steps",
        trace.tokens and f"{trace.tokens:,} tokens",
        trace.id,
    ]
    return f"""<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<title>{escape(trace.task[:100])}</title><style>{style}</style>
<main><header><h1>{escape(trace.task)}</h1>
<p>{_badge(trace.status)} {escape(trace.message)}</p>
<p class="faint">{escape(" · ".join(str(fact) for fact in facts if fact))}</p></header>
{"".join(_step(step, folder) for step in trace.steps)}</main></html>
"""


def _step(step: Step, folder: Path) -> str:
    decision = step.decision
    facts = [step.id, f"{step.seconds:.1f} s"]
    facts += [f"{decision.confidence:.0%} sure"] if decision else []
    facts += [f"{step.tokens:,} tokens, {step.model_seconds:.1f} s in the model"] if step.tokens else []
    rows = {"Why": decision and decision.reasoning, "At": step.place and str(step.place)}
    rows |= {name.replace("_", " ").capitalize(): _words(value) for name, value in step.result.items()}
    listed = "".join(f"<dt>{escape(name)}<dd>{escape(text)}" for name, text in rows.items() if text)
    return f"""<section id="step-{escape(step.number)}"><div>
<h2>{escape(step.number)}. {escape(step.summary())} {_badge(step.outcome)}</h2>
<p class="faint">{escape(" · ".join(facts))}</p><dl>{listed}</dl>
<details><summary>What it saw</summary><pre>{escape(step.saw)}</pre></details></div>
{_figure(step, folder)}</section>
"""


def _figure(step: Step, folder: Path) -> str:
    path = folder / (step.picture or "")
    if not (step.shows and path.is_file()) or path.is_symlink():
        return ""
    source = f"data:image/{path.suffix[1:]};base64,{base64.b64encode(path.read_bytes()).decode()}"
    mark, (left, top, width, height) = "", step.shows
    if step.point and width and height:
        across, down = (step.point[0] - left) / width, (step.point[1] - top) / height
        if 0 <= across <= 1 and 0 <= down <= 1:
            mark = f'<i class="mark" style="left: {across:.2%}; top: {down:.2%}"></i>'
    caption = "Shown to the model" if step.picture_was_sent else "Before the step; not shown to a model"
    title = escape(str(step.window.get("title", "")))
    return f"""<figure><span><img src="{source}" alt="{title}">{mark}</span>
<figcaption class="faint">{caption}</figcaption></figure>"""


def _words(value: object) -> str:
    if isinstance(value, list):
        return "\n".join(map(_words, value))
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _badge(word: str) -> str:
    return f'<b class="badge {word}">{word.replace("_", " ")}</b>'
