"""The agent's traps, records and constants against Apple's Universal Interfaces. Needs their folder."""

import re
import subprocess

import pytest

from tests.classic_agent.fuzzing import SOURCE

BASIC_SIZES = {"void": "0", "Boolean": "b", "short": "w", "long": "l", "Point": "l"}
APPLES_RECORD_NAMES = {"HFileInfo": "CInfoPBRec"}
NOT_IN_THE_HEADERS = {"MenuBar"}
OUR_RECORDS = {
    "Place": ("FSSpec", {"parent.volume": "vRefNum", "parent.id": "parID", "name": "name"}),
    "Serial": ("ProcessSerialNumber", {"high": "highLongOfPSN", "low": "lowLongOfPSN"}),
}


@pytest.fixture(scope="module")
def apples(given_path):
    def read(pattern):
        paths = sorted(given_path("--universal-interfaces").glob(pattern))
        return "\n".join(path.read_text(encoding="mac_roman") for path in paths)

    return read


def ours(pattern):
    return "\n".join(path.read_text(encoding="utf-8") for path in sorted(SOURCE.glob(pattern)))


def equates(assembly):
    found = re.findall(r"(?m)^(\w+)\s+EQU\s+(\$[0-9A-F]+|-?\d+)\s", assembly)
    return {name: int(value.replace("$", "0x"), 0 if "$" in value else 10) for name, value in found}


def size_of(declaration, typedefs):
    words = re.findall(r"\w+|\*|\[", declaration)
    kind = next(word for word in words if word not in ("const", "unsigned", "signed"))
    if "*" in words or "[" in words or kind.endswith("UPP"):
        return "l"
    return BASIC_SIZES.get(kind) or size_of(typedefs[kind], typedefs)


def test_every_trap_has_apples_words_and_arguments(apples):
    headers = re.sub(r"(?s)/\*.*?\*/", "", apples("CIncludes/*.h"))
    typedefs = {
        name: f"{kind} {array}"
        for kind, name, array in re.findall(r"typedef ([\w *]+?) +(\w+)(\[?)[;\d]", headers)
    }
    traps = re.findall(
        r'(?m)^\t(pascal|register) (\w+), +(\w+), "?([\w,]+?)"?, (0x.*)', ours("toolbox/traps.s")
    )
    assert len(traps) == ours("toolbox/traps.s").count("0xA")

    for convention, name, result, arguments, words in traps:
        found = re.search(
            rf"EXTERN_API\( ([\w *]+) \)\s*(?:Mac)?{name}\(([^)]*)\)\s*\w+WORDINLINE\(([^)]*)\)", headers
        )
        assert words == found[3], name
        pragma = re.search(rf"#pragma parameter (?:__(\w+) )?{name}\b(?:\((.*)\))?", headers)
        if convention == "pascal":
            sizes = "".join(size_of(one, typedefs) for one in found[2].split(","))
            assert (result, arguments, None) == (size_of(found[1], typedefs), sizes, pragma), name
        else:
            returned, taken = (
                (re.sub("[_ ]", "", part or "0").lower() for part in pragma.groups()) if pragma else "00"
            )
            is_word = size_of(found[1], typedefs) == "w"
            assert (result, arguments) == ("w" if is_word and returned == "d0" else returned, taken), name


def test_every_field_is_where_apple_has_it(apples, require_program):
    assembly, header = apples("AIncludes/*.a"), ours("mac.h") + ours("toolbox/records.h")
    records = dict(OUR_RECORDS)
    for body, name in re.findall(r"(?s)typedef struct \w* ?{(.*?)\n} (\w+);", header):
        fields = re.findall(
            r"(\w+)(?:\[\d*\]|\)\(void\))?[,;]",
            body.replace("PARAMETER_BLOCK_HEADER", "ioNamePtr, ioVRefNum"),
        )
        is_toolboxs = f"}} {name};" in ours("toolbox/records.h") or name in ("Point", "Rect", "DateTimeRec")
        if is_toolboxs and name not in NOT_IN_THE_HEADERS:
            records[name] = (
                APPLES_RECORD_NAMES.get(name, name),
                {one: one for one in fields if "unused" not in one},
            )

    claims = []
    for name, (apples_name, fields) in records.items():
        layout = re.search(rf"(?ms)^{apples_name}\s+RECORD.*?size: +\$\w+ \((\d+)\)", assembly)
        offsets = dict(re.findall(r"(?m)^(\w+)\s.*offset: \$\w+ \((\d+)\)", layout[0]))
        claims += [f"offsetof({name}, {field}) == {offsets[theirs]}" for field, theirs in fields.items()]
        claims.append(f"sizeof({name}) == {layout[1]}")
    program = '#include "toolbox/records.h"\n' + "".join(
        f'_Static_assert({claim}, "{claim}");\n' for claim in claims
    )
    compiler = require_program("m68k-linux-gnu-gcc")
    command = [compiler, "-std=c2x", "-ffreestanding", "-fsyntax-only", f"-I{SOURCE}", "-xc", "-"]
    assert subprocess.run(command, input=program, text=True, capture_output=True).stderr == ""
    assert len(claims) > 100


def test_low_memory_and_named_constants_have_apples_values(apples):
    theirs = equates(apples("AIncludes/*.a"))
    places = re.findall(r"#define (\w+) LOW_MEMORY\(.*, (\w+)\)", ours("toolbox/records.h"))
    constants = re.findall(
        r"\b([a-z]+[A-Z]\w*) = (-?(?:0x[0-9A-F]+|\d+))\b(?!;)", ours("mac.h") + ours("toolbox/*.[ch]")
    )
    assert len(places) > 15 < len(constants)
    assert {name: int(value, 0) for name, value in places + constants} == {
        name: theirs.get(name) for name, _ in places + constants
    }
