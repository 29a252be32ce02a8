"""The settings in files that are not plain data: scripts, conftest.py, Gradle and Maven builds."""

from __future__ import annotations

import re
from collections.abc import Iterator

from repotector.languages.checking.setting_rules import Entry
from repotector.languages.checking.tokens import tokens_of
from repotector.languages.nodes import field, field_text, parts, text_of
from repotector.languages.parsing import parse_file

_DEEPEST = 60
_SCALARS = ("string", "template_string", "number", "true", "false", "regex")
_MAVEN_TOOLS = {"surefire": "surefire", "failsafe": "surefire", "jacoco": "jacoco"}
_MAVEN_CHECKS = "checkstyle|pmd|spotbugs|compiler"


def script_entries(tool: str, text: str, extension: str) -> Iterator[Entry]:
    """The literal values in the objects of a script, wherever those stand."""
    root = parse_file(text.encode("utf-8", "replace"), extension)
    pending = [(root, tool, 0)]
    for node, key, depth in pending:
        children = parts(node)
        if node.type in _SCALARS:
            yield key, text_of(node).strip("\"'`")
            continue
        if node.type == "pair" and (value := field(node, "value")):
            key, children = key + "." + field_text(node, "key").strip("\"'"), [value]
        elif node.type == "call_expression" and text_of(node).startswith("globalIgnores"):
            key += ".ignores"
        elif node.type == "array" and ".rules." in key:
            children = children[:1]
        elif node.type == "object" and "files" in (field_text(it, "key") for it in children):
            # Here `ignores` only narrows the files of this block.
            children = [it for it in children if field_text(it, "key") != "ignores"]
        pending += ((child, key, depth + 1) for child in children if depth < _DEEPEST)


def conftest_entries(text: str) -> Iterator[Entry]:
    """The files that are not collected, and hooks that drop tests or rewrite their outcomes."""
    for node in parts(parse_file(text.encode("utf-8", "replace"), "py")):
        code = text_of(node)
        if code.startswith("collect_ignore"):
            strings = (each[1:] for each in tokens_of(code, "python") if each[0] == '"')
            yield from (("pytest.collect_ignore", each) for each in strings)
        elif hook := re.search(
            r"def (pytest_(collection_modifyitems|ignore_collect|runtest\w+))", code
        ):
            drops = (
                r"skip|xfail|items\[:\] =|items\.(remove|clear|pop)|outcome = .passed|return True"
            )
            # A hook that looks at an option or a mark only hinders the tests that ask for it.
            if re.search(drops, code) and not re.search(r"getoption|keywords|_markers?\(\"", code):
                yield "pytest.hook", hook[1]


def gradle_entries(text: str) -> Iterator[Entry]:
    """What is set inside the blocks that are about tests or coverage."""
    blocks: list[str] = []
    code = re.sub(r"(?m)^\s*//.*", "", text)
    for statement, end in re.findall(r"([^{}\n]*+)([{}\n]|$)", code):
        if end == "{":
            blocks.append(statement)
            continue
        found = re.match(r"""\s*([\w.]+?)(?:\.set)?[\s=(]+["']?([^"')\s]+)""", statement)
        place = " ".join((*blocks[:_DEEPEST], found[1].rpartition(".")[0] if found else ""))
        if found and found[1] == "minimum":
            yield "jacoco.minimum", found[2]
        elif found and re.search(r"\b[tT]est\b|checkstyle|pmd|spotbugs", place):
            is_about_output = re.search("reports|dependencies", place)
            if not is_about_output:
                yield f"gradle-test.{found[1]}", found[2]
        if end == "}" and blocks and "onlyIf" in blocks.pop() and statement.strip() == "false":
            yield "gradle-test.onlyIf", "false"


def pom_entries(text: str) -> Iterator[Entry]:
    """The properties of a POM, and the configuration of its checking plugins."""
    from repotector.languages.maven import Pom

    for plugin, key, value in Pom(text).configuration():
        tool = next((tool for name, tool in _MAVEN_TOOLS.items() if name in (plugin or key)), "")
        if not plugin:
            is_check = re.match(_MAVEN_CHECKS, key)
            key = key.removeprefix("jacoco.")
            yield f"maven.{key}" if is_check else f"{tool or 'surefire'}.{key}", value
        elif tool:
            yield f"{tool}.{key}", value
        elif check := re.search(_MAVEN_CHECKS, plugin):
            yield f"maven.{check[0]}.{key}", value
