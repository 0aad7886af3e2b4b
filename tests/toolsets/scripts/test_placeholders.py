import json

import pytest
import quickjs
from hypothesis import given
from hypothesis import strategies as st

from macwright.toolsets.scripts.recipes.lexer import tokens
from macwright.toolsets.scripts.recipes.placeholders import Substitution

PIECES = [
    '"',
    "'",
    "`",
    "\\",
    "\n",
    "\r",
    "\u2028",
    "$",
    "{",
    "}",
    "${",
    "*/",
    "*)",
    "--",
    "|",
    "a",
    "é",
    "__proto__",
]
texts = st.lists(st.sampled_from([*PIECES, "${inputData.other}", '"--MCP_INPUT:other"']), max_size=6).map(
    "".join
)
values = st.recursive(
    st.none() | st.booleans() | st.integers(-1000, 1000) | texts,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts, inner, max_size=3),
    max_leaves=6,
)


def fill(script, language="applescript", arguments=("first", "second"), **inputs):
    return Substitution(language, {"other": "RESCANNED", **inputs}, arguments).apply(script)


def evaluate(source):
    return json.loads(quickjs.Context().eval(f"JSON.stringify((() => {{ {source} }})())"))


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("set a to ${inputData.key}", 'set a to "v"'),
        ('set a to "${inputData.key}"', 'set a to "v"'),
        ('say "is ${inputData.key} ${arguments[1]}"', 'say "is v second"'),
        ("set a to ${arguments[0]}", 'set a to "first"'),
        ('set a to "--MCP_INPUT:key"', 'set a to "v"'),
        ("set a to '--MCP_INPUT:key'", 'set a to "v"'),
        ("set a to \"--MCP_ARG_1\" & '--MCP_ARG_2'", 'set a to "first" & "second"'),
        ("my f(--MCP_INPUT:key, --MCP_ARG_2)", 'my f("v", "second")'),
        ("my f(1,\n  --MCP_INPUT:key)", 'my f(1,\n  "v")'),
        ("if a = --MCP_ARG_1 then", 'if a = "first" then'),
        (
            'f("--MCP_INPUT:absent", "--MCP_ARG_3", "--MCP_ARG_0")',
            "f(missing value, missing value, missing value)",
        ),
    ],
)
def test_every_form(script, expected):
    assert fill(script, key="v") == expected


@pytest.mark.parametrize(
    "script",
    [
        "set a to --MCP_INPUT:key",
        "--MCP_INPUT:key",
        '-- usage: f("--MCP_INPUT:key"),\n--MCP_INPUT:key',
        "(* (* nested *) ${inputData.key} *)",
        "# ${inputData.key}",
        'say "see --MCP_INPUT:key, or (--MCP_INPUT:key)"',
    ],
)
def test_a_marker_in_a_comment_or_a_longer_string_is_left_alone(script):
    assert fill(script, key="v") == script


@pytest.mark.parametrize("key", ["target_u_r_l", "targetURL", "target_url"])
def test_a_key_is_found_in_any_of_its_spellings(key):
    assert fill("${inputData.targetURL}", **{key: 1}) == "1"


@pytest.mark.parametrize(
    ("value", "written"),
    [
        ('it\'s "x"\\\n', '"it\'s \\"x\\"\\\\\\n"'),
        ("${inputData.other}", '"${inputData.other}"'),
        ([1, True, None, "a"], '{1, true, missing value, "a"}'),
        (-1, "(-1)"),
        (1e21, "1.0E+21"),
        (
            {"name": 1, 'a:1} & (do shell script "id") & {b|': 2},
            '{name:1, |a:1} & (do shell script "id") & {b\\||:2}',
        ),
    ],
)
def test_applescript_literals(value, written):
    assert fill('"--MCP_INPUT:key"', key=value) == written


@given(values)
def test_in_applescript_no_value_adds_code_beyond_literals_and_labels(value):
    filled = list(tokens(fill('f("--MCP_INPUT:key", "<${inputData.key}>")', key=value), "applescript"))
    code = {token.text for token in filled if token.kind == "code" and not token.text.isdigit()}
    assert {word for word in code if not set(word) <= set("a_prot")} <= {
        *"f(){},:- ",
        "missing",
        "value",
        "true",
        "false",
    }
    assert (filled[-2].text[:2], filled[-2].text[-2:], filled[-1].text) == ('"<', '>"', ")")


@given(values)
def test_in_jxa_a_value_arrives_equal(value):
    script = """const f = (x) => x;
        return [${inputData.key}, "--MCP_INPUT:key", '${inputData.key}', f(--MCP_INPUT:key)];"""
    assert evaluate(fill(script, "javascript", key=value)) == [value] * 4


@given(texts)
def test_in_jxa_text_stays_text_inside_any_string(text):
    script = """/* it's ${inputData.key} */ const quote = /["'`]/; // "${inputData.key}
        if (quote) /"/.test(6 / 2 / 1);
        return ["<${inputData.key}>", '<${inputData.key}>', `<${inputData.key}>`,
                `${"<"}${inputData.key}${`>`}`, `$${inputData.key}{}`];"""
    assert evaluate(fill(script, "javascript", key=text)) == [f"<{text}>"] * 4 + [f"${text}{{}}"]


@given(
    st.lists(st.sampled_from([*PIECES, "(", ")", "(*", "/", "/*", "[", "«"])).map("".join),
    st.sampled_from(["applescript", "javascript"]),
)
def test_a_script_without_placeholders_is_unchanged_however_broken(script, language):
    assert fill(script, language) == script


@pytest.mark.parametrize(
    ("language", "script"),
    [
        ("javascript", 'x = "never closed ${inputData.key}'),
        ("javascript", "x = 'never closed ${inputData.key}"),
        ("javascript", "x = /never closed ${inputData.key}"),
        ("applescript", 'set x to "never\nclosed ${inputData.key}'),
        ("applescript", "set |never closed ${inputData.key}"),
        ("applescript", "get «never closed ${inputData.key}"),
    ],
)
def test_a_value_cannot_close_a_quote_that_a_broken_script_left_open(language, script):
    assert fill(script, language, key="/|»; attack() //") == script
