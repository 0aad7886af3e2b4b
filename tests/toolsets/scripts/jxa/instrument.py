"""Rewrites a script so that it reports each branch that it takes, and shows the fake its operands."""

import tree_sitter_javascript
from tree_sitter import Language, Parser

_PARSER = Parser(Language(tree_sitter_javascript.language()))
_LOOPS = ("for_statement", "for_in_statement", "while_statement")
_FUNCTIONS = ("function_declaration", "function_expression", "arrow_function", "catch_clause")


class Instrumented:
    """A script's rewritten source, and the branches that it can report."""

    def __init__(self, source):
        self.branches = {}
        """Each branch's name, which is the same wherever its function is used, and its source."""
        root = _PARSER.parse(source.encode()).root_node
        assert not root.has_error, "The script does not parse."
        self.source = self._children(root, {})

    def _children(self, node, wrappers):
        parts = []
        at = 0
        for child in node.children:
            if node.type == "program":
                name = child.child_by_field_name("name")
                self._function = (name.text.decode() if name else "", child.start_byte)
            start = child.start_byte - node.start_byte
            end = child.end_byte - node.start_byte
            opening, closing = wrappers.get(child.id, ("", ""))
            parts += [
                node.text[at:start].decode(),
                opening,
                self._children(child, self._wrap(child)),
                closing,
            ]
            at = end
        return "".join(parts) + node.text[at:].decode()

    def _reach(self, node, remark=""):
        name = f"{self._function[0]}:{node.start_byte - self._function[1]}:{node.type}{remark}"
        self.branches[name] = " ".join(node.text.decode().split())[:90]
        return f'reach("{name}")'

    def _wrap(self, node):
        field = node.child_by_field_name
        value = ("asValue(", ")")

        def expression(branch):
            return {branch.id: (f"({self._reach(branch)}, ", ")")}

        def statement(branch):
            return {branch.id: (f"{{{self._reach(branch)}; ", "}")}

        if node.type == "if_statement":
            condition = field("condition")
            taken, passed = (self._reach(condition, f" is {truth}") for truth in ("true", "false"))
            return {condition.id: ("(asValue(", f") ? ({taken}, true) : ({passed}, false))")}
        if node.type == "ternary_expression":
            return {
                field("condition").id: value,
                **expression(field("consequence")),
                **expression(field("alternative")),
            }
        if (
            node.type == "binary_expression"
            and field("right").type == "null"
            and "=" in field("operator").type
        ):
            return {field("left").id: ("besideNull(", ")")}
        if node.type == "binary_expression":
            is_lazy = field("operator").type in ("&&", "||", "??")
            return {
                field("left").id: value,
                **(expression(field("right")) if is_lazy else {field("right").id: value}),
            }
        if node.type == "unary_expression" and field("operator").type == "!":
            return {field("argument").id: value}
        if node.type in (*_LOOPS, *_FUNCTIONS):
            body = field("body")
            return (
                statement(body) if body.type.endswith(("statement", "statement_block")) else expression(body)
            )
        assert node.type not in ("switch_statement", "do_statement"), f"A {node.type} is not instrumented."
        return {}
