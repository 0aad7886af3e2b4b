"""The files that a script's run would use, as far as they can be known."""

from collections.abc import Iterator
from pathlib import Path

from macwright.core.file_use import Access, FileUse
from macwright.core.files import expand_home
from macwright.core.tool import Effect
from macwright.toolsets.scripts.recipes.path_access import texts_in
from macwright.toolsets.scripts.running.script import Script


def file_uses(script: Script, home: Path) -> Iterator[FileUse]:
    if script.file:
        yield FileUse(Access.READ, script.file)
    recipe = script.recipe
    if recipe is None:
        return
    for rule in recipe.path_access:
        yield from rule.uses(script.inputs, home)
    if not recipe.is_local:  # Tests make a bundled recipe declare everything, and its texts are only texts.
        return
    # A user's recipe may take a path as plain text, and a tip has no types at all.
    declared = {operand for rule in recipe.path_access for operand in rule.operands}
    declared_as_sent = {parameter.name for parameter in recipe.parameters or () if parameter.is_sent}
    for name in script.inputs.keys() - declared:
        only_reads = recipe.effect is Effect.READ or name in declared_as_sent
        for text in texts_in(script.inputs[name]):
            if text.startswith(("/", "~")) and (path := expand_home(text, home)).is_absolute():
                yield FileUse(Access.READ if only_reads else Access.CHANGE, path)
