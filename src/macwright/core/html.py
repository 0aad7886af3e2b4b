"""Templates for the HTML pages that macwright writes, which hold other people's text."""

from pathlib import Path

import jinja2

# A page runs no script and fetches nothing, even if some text were to escape its element.
CONTENT_SECURITY_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"


def load_template(path: Path) -> jinja2.Template:
    """A template that escapes every value, and can `include` the files beside it."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(path.parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals["content_security_policy"] = CONTENT_SECURITY_POLICY
    return environment.get_template(path.name)
