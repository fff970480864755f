"""Puts the guards of `guest/shell/strict.bash` into a command.

`bash -e -o pipefail` overlooks a failure on the left of `&&`, inside `$(...)` and in a job that
`wait` collects. It also takes `yes | head` for a failure. Only text is added, and never a line.
"""

import os
import re
from collections.abc import Iterator
from typing import NamedTuple

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

_BASH = Language(tree_sitter_bash.language())

_PIPES = ("|", "|&")
_OPERATORS = (*_PIPES, "&&", "||")
# The parser binds a redirection to more than bash does, so these are only ever read flat.
_JOINS = ("list", "pipeline", "redirected_statement", "heredoc_redirect", "negated_command")
_BLOCKS = ("program", "subshell", "compound_statement", "do_group", "case_item", "else_clause")
_CONDITIONALS = ("if_statement", "elif_clause", "while_statement")
_SUBSTITUTIONS = ("command_substitution", "process_substitution")
_QUESTION = re.compile(
    rb"\[|\(\(|(test|[ef]?grep|pgrep|cmp|command +-v|type|which|hash|kill +-0|false)\s"
)
_AFTER_STEP = "; _harness_was $? "
_AFTER_QUESTION = (
    ' && :; _harness_take_answer $? "${PIPESTATUS[@]}"; _harness_was $_harness_answer '
)
# From this status up, a program was not found, could not start, or was killed.
_NO_ANSWER = 126


class _Insertion(NamedTuple):
    at: int
    text: str


class _Pipeline(NamedTuple):
    """Each of its commands with the operator after it, which only a chain's last one lacks."""

    start: int
    is_negated: bool
    stages: list[tuple[Node, Node | None]]

    @property
    def operator(self) -> Node | None:
        return self.stages[-1][1]

    @property
    def is_question(self) -> bool:
        last_command = self.stages[-1][0].text or b""
        return bool(_QUESTION.match(last_command + b" "))


def is_one_step(command: str) -> bool:
    root = _parsed(command)
    if [node.type for node in root.named_children] != ["command"]:
        return False
    return not any(node.type in (*_SUBSTITUTIONS, "&") for node in _all_nodes(root))


def guarded(command: str) -> str:
    root = _parsed(command)
    if root.has_error:
        return command  # Bash knows better, and its own options still hold.
    text = os.fsencode(command)
    insertions = sorted(_within(root, False), key=lambda insertion: insertion.at)
    for at, added in reversed(insertions):
        text = text[:at] + added.encode() + text[at:]
    return os.fsdecode(text)


def _parsed(command: str) -> Node:
    return Parser(_BASH).parse(os.fsencode(command)).root_node


def _all_nodes(node: Node) -> Iterator[Node]:
    yield node
    for child in node.children:
        yield from _all_nodes(child)


def _within(node: Node, is_tested: bool) -> Iterator[_Insertion]:
    """`is_tested` says that the command itself looks at how this part ends, as `if` does."""
    if node.type in _JOINS:
        yield from _in_chain(node, is_tested)
        return
    if node.type in _SUBSTITUTIONS and _needs_guard(node):
        least_failure = _NO_ANSWER if is_tested else 1
        guard = f"_harness_substitution $? $LINENO {least_failure} && :; "
        yield _Insertion(node.children[0].end_byte, guard)

    in_condition = node.type in _CONDITIONALS
    holds_statements = node.type in (*_BLOCKS, *_CONDITIONALS, *_SUBSTITUTIONS)
    is_arithmetic = bool(node.children) and node.children[0].type == "(("
    for child in node.children:
        in_condition = in_condition and child.type not in ("then", "do_group")
        if child.type == "&" and holds_statements and not is_arithmetic:
            yield _Insertion(child.end_byte, ' _harness_jobs[BASHPID]+=" $!";')
        yield from _within(child, is_tested or in_condition)


def _needs_guard(substitution: Node) -> bool:
    """`$(<file)` runs no command, and an assignment by itself has its substitution's status."""
    text = substitution.text or b""
    if re.match(rb"(\$\(|`)\s*<", text):
        return False
    owner = substitution.parent
    if owner and owner.type == "string":
        owner = owner.parent
    if not owner or owner.type != "variable_assignment" or not owner.parent:
        return True
    is_last = substitution.end_byte >= owner.end_byte - 1
    return not is_last or owner.parent.type not in (*_BLOCKS, *_JOINS, *_CONDITIONALS)


def _in_chain(chain: Node, is_tested: bool) -> Iterator[_Insertion]:
    """A chain is pipelines with `&&` and `||` between them."""
    parts = list(_flat(chain))
    pipelines = list(_pipelines(parts))
    fallbacks = [part.start_byte for part in parts if part.type == "||"]
    # Cut in two, only its second half would run in the background.
    is_job = chain.next_sibling is not None and chain.next_sibling.type == "&"
    for pipeline in pipelines:
        has_fallback = any(at > pipeline.start for at in fallbacks)
        is_handled = is_tested or has_fallback or pipeline.is_negated
        for command, operator in pipeline.stages:
            is_writer = operator is not None and operator.type in _PIPES
            if is_writer:
                yield _Insertion(_after_time(command), "{ _harness_writer $? && :; ")
            yield from _within(command, is_handled or pipeline.is_question)
            if operator and is_writer:
                yield _Insertion(operator.start_byte, "; } ")
        if pipeline.operator and not is_handled and not is_job:
            guard = _AFTER_QUESTION if pipeline.is_question else _AFTER_STEP
            yield _Insertion(pipeline.operator.start_byte, guard)
    for part in parts:
        if _is_redirection(part):
            yield from _within(part, is_tested or bool(fallbacks))


def _flat(node: Node) -> Iterator[Node]:
    if node.type not in _JOINS:
        yield node
        return
    for child in node.children:
        yield from _flat(child)


def _is_redirection(part: Node) -> bool:
    return part.type.endswith("_redirect") or part.type == "heredoc_body"


def _pipelines(parts: list[Node]) -> Iterator[_Pipeline]:
    stages: list[tuple[Node, Node | None]] = []
    first = command = None
    for part in parts:
        if part.type == "comment":
            continue
        if part.type not in _OPERATORS:
            first = first or part
            if not command and part.type != "!":
                command = part
            continue
        assert first and command
        stages.append((command, part))
        command = None
        if part.type not in _PIPES:
            yield _Pipeline(first.start_byte, first.type == "!", stages)
            stages, first = [], None
    if first and command:
        yield _Pipeline(first.start_byte, first.type == "!", [*stages, (command, None)])


def _after_time(command: Node) -> int:
    """`time` belongs to the whole pipeline, though the parser takes it for a command."""
    keyword = re.match(rb"time +(-p +)?", command.text or b"")
    return command.start_byte + (keyword.end() if keyword else 0)
