"""Any payload gets an answer in its client's format, and no patch hides a file."""

import json
import os
import subprocess

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from repotector.guard.decide import decide
from repotector.hooks import claude, codex, copilot, cursor, gemini
from repotector.hooks.patches import edits_of_patch
from repotector.hooks.payload import Payload
from tests.hooks import conftest
from tests.support.hooks import Agent

shop, no_deadline = conftest.shop, conftest.no_deadline

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "1"))
SHELL_PIECES = (
    *"git|git |stash|checkout|add|commit|clean|restore|reset|cd|sh -c|eval|xargs|env|rm".split("|"),
    *("repotector", "sed -i", "cat", "-", "--", "-C", "-m", "-f", "--hard", ".", "..", "b.py", "*"),
    *" \t\n'\"`\\(){}<>|&;#$~=[\0",
    *("git stash ", "git add ", "git checkout ", " ", " ", "$(", "${", "$'", "<<", "\udcff", "é"),
)
PATCH_PIECES = (
    *("\n*** Add File: ", "\n*** Update File: ", "\n*** Move to: ", "\n*** Delete File: "),
    *("*** End Patch", "@@", "\n", "\n", "\r\n", "+", "-", " ", "b.py", "LICENSE", "/", ".."),
    *("pkg", "B = 1", "print(", "\0", "\ud800", "\udcff", ".repotector/intent.json", ".git/"),
)
FIELDS = (
    "cwd agent_id workspace_roots model source file_path path content old_string new_string "
    "replace_all edits command paths visit dir_path transcript_path timestamp"
).split()
TOOLS = "Bash PowerShell Edit Write Read apply_patch Delete mcp__repotector__handshake".split()
TEXTS = (
    "",
    "b.py",
    "LICENSE",
    "pkg",
    ".",
    "/",
    "\0",
    "\ud800",
    "\udcff",
    "x" * 5000,
    "b.py/x",
    "~",
)

junk = st.recursive(
    st.sampled_from((*TEXTS, None, 1, True, 1.5)),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(FIELDS), inner),
    max_leaves=4,
)
fields = st.dictionaries(st.sampled_from(FIELDS), junk, max_size=6)


def fuzzed(examples):
    return settings(
        max_examples=examples * ROUNDS,
        derandomize=True,
        deadline=None,
        database=None,
        suppress_health_check=list(HealthCheck),
    )


@st.composite
def tool_calls(draw):
    tool = draw(st.sampled_from(TOOLS))
    pieces = {"Bash": SHELL_PIECES, "PowerShell": SHELL_PIECES, "apply_patch": PATCH_PIECES}
    arguments = draw(fields | junk)
    if tool in pieces and draw(st.integers(0, 9)):
        arguments = {"command": "".join(draw(st.lists(st.sampled_from(pieces[tool]), max_size=30)))}
    return {"session_id": "one", "tool_name": tool, "tool_input": arguments}


@fuzzed(200)
@given(st.sampled_from((claude, codex, copilot, cursor, gemini)), st.booleans(), tool_calls())
def test_no_tool_call_trips_a_check_or_is_allowed_for_the_user(shop, adapter, is_done, call):
    shop.write({"b.py": "B = 2\n"})
    event = adapter.read(Payload(json.dumps(call)), "PostToolUse" if is_done else "PreToolUse")
    if event:
        event.client = event.route = "claude"
        event.folder = os.path.join(shop.path, event.folder)
        answer = decide(event)
        assert b"a fault in Repotector" not in (answer.reason + answer.context).encode()
        said = json.dumps(adapter.write(event, answer))
        assert '"allow"' not in said or "repotector" in call["tool_name"]


@fuzzed(200)
@given(
    st.sampled_from((claude, codex, copilot, cursor, gemini)),
    st.sampled_from(("", "SessionStart", "Stop", "agentStop", "beforeShellExecution", "AfterTool")),
    fields,
)
def test_fields_of_any_type_are_read_as_text(adapter, name, payload):
    if event := adapter.read(Payload(json.dumps(payload)), name):
        texts = (
            event.session,
            event.subagent,
            event.model,
            event.folder,
            event.message,
            event.command,
        )
        assert {type(text) for text in texts} == {str}


lines = st.lists(st.sampled_from(("", "a", " *** Add File: x", "*** End Patch", "@@", "\x0c")))
names = st.sampled_from(("LICENSE", "a b/c: d.py", "é", "*** Add File"))


@fuzzed(200)
@given(st.lists(st.tuples(names, st.none() | lines, st.none() | lines)), st.booleans())
def test_a_patch_gives_back_the_edits_that_it_was_made_from(files, is_crlf):
    patch, expected = ["*** Begin Patch"], []
    for name, old, new in files:
        if new is None:
            patch.append(f"*** Delete File: {name}")
        else:
            patch += [f"*** Update File: {name}", "@@"] if old else [f"*** Add File: {name}"]
            patch += [f"-{line}" for line in old or ()] + [f"+{line}" for line in new]
        expected.append((name, None if new is None else "".join(f"{line}\n" for line in new)))
    edits = edits_of_patch(("\r\n" if is_crlf else "\n").join([*patch, "*** End Patch"]))
    found = [(e.file, e.replacements[0][1] if e.replacements else e.content) for e in edits]
    assert found == expected


def hook(shop, stdin):
    done = subprocess.run(
        ["repotector", "hook", "claude"], cwd=shop.path, input=stdin, capture_output=True
    )
    assert (done.returncode, done.stderr) == (0, b"")
    return done.stdout


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_a_payload_is_checked_in_whatever_encoding_a_shell_passes_it(shop, encoding):
    call = {"tool_name": "Write", "tool_input": {"file_path": "ci/é.yml", "content": "é"}}
    text = json.dumps({"hook_event_name": "PreToolUse", **call}, ensure_ascii=False)
    reply = json.loads(hook(shop, f"{text}\r\n".encode(encoding)).decode("ascii"))
    assert b"is protected" in reply["hookSpecificOutput"]["permissionDecisionReason"].encode()


def test_arguments_that_cannot_be_written_back_as_json_are_left_alone(shop, monkeypatch):
    monkeypatch.delenv("REPOTECTOR_DEBUG")
    call = '{"hook_event_name": "PreToolUse", "tool_name": "mcp__repotector__claim", "tool_input":'
    assert hook(shop, f'{call} {{"paths": 1e999}}}}'.encode()) == b""


def test_an_edit_that_would_multiply_a_file_is_judged_by_its_pieces(shop):
    agent = Agent(shop.write({"big.py": "a" * 1_000_000}))
    edit = {"old_string": "a", "new_string": "print(1)" + " " * 1_000_000, "replace_all": True}
    assert "big.py would break" in agent.before("Edit", file_path="big.py", **edit).text


def test_a_patch_of_too_many_files_says_that_the_rest_went_unchecked(shop):
    patch = "".join(f"*** Add File: new/{number}\n" for number in range(1001))
    assert "over 1,000 files" in Agent(shop).before("apply_patch", command=patch).text
