"""Turns a tool call into an event. Clients mix each other's names, so one reader knows them all."""

from repotector.base import paths
from repotector.guard.event import EDIT, OUR_TOOL, READ, SHELL, Edit, Event, Replacement
from repotector.hooks.payload import Payload

_SHELLS = ("bash", "shell", "run_shell_command", "powershell")
_TERMINALS = ("run_in_terminal", "send_to_terminal", "create_and_run_task")
_READERS = ("read", "view", "read_file", "read_many_files")
_EDITORS = (
    *("edit", "multiedit", "notebookedit", "write", "delete", "apply_patch"),
    *("replace", "write_file", "create", "str_replace_editor", "strreplace"),
    *("create_file", "replace_string_in_file", "multi_replace_string_in_file"),
    *("insert_edit_into_file", "edit_notebook_file", "editfiles"),
)
_PATH = ("file_path", "filePath", "path", "notebook_path", "absolute_path", "target_file")
_WHOLE_TEXT = ("content", "contents", "file_text")
_NEW_TEXT = ("new_string", "new_str", "newString", "new_source", "insert_text", "code", "newCode")
_OUR_PREFIXES = ("mcp__repotector__", "mcp_repotector_", "repotector-", "repotector_")


def read_tool(event: Event, name: str, given: object) -> Event | None:
    """Fills in `event`. None for a tool that is no concern of ours."""
    arguments, tool = Payload(given), name.lower()
    if prefix := next(filter(name.startswith, _OUR_PREFIXES), ""):
        event.kind = OUR_TOOL
        event.tool = name.removeprefix(prefix)
        event.arguments = arguments.fields
    elif tool in _SHELLS or tool in _TERMINALS:
        event.kind = SHELL
        event.command = _command(arguments)
        event.is_powershell = tool == "powershell"
        folder = arguments.path("dir_path", "workdir", "working_directory", "cwd")
        event.folder = paths.absolute(event.folder, folder)
    elif tool in _READERS or (tool in _EDITORS and arguments.text("command") == "view"):
        event.kind = READ
        event.files = arguments.paths(*_PATH, "include", "paths")
    elif tool in _EDITORS:
        event.kind = EDIT
        event.edits = _edits(tool, arguments, given)
    else:
        return None
    return event


def _command(arguments: Payload) -> str:
    if (task := Payload(arguments.first("task", of=dict))).fields:
        return " ".join([task.text("command"), *map(str, task.items("args"))])
    if words := arguments.items("command"):
        import shlex

        return shlex.join(word for word in words if isinstance(word, str))
    return arguments.text("command")


def _edits(tool: str, arguments: Payload, given: object) -> list[Edit]:
    if several := arguments.items("replacements"):
        by_file: dict[str, list[Replacement]] = {}
        for step in map(Payload, several):
            by_file.setdefault(step.path(*_PATH), []).append(_replacement(step))
        return [Edit(file, steps) for file, steps in by_file.items() if file]
    if tool == "editfiles":
        return list(map(Edit, arguments.paths("files")))
    file = arguments.path(*_PATH)
    if not file:
        from repotector.hooks.patches import edits_of_patch

        bare = given if isinstance(given, str) else ""
        return edits_of_patch(arguments.text("command", "input", "patch", "patchText") or bare)
    if tool == "delete":
        return [Edit(file, deletes=True)]
    if any(isinstance(arguments.fields.get(name), str) for name in _WHOLE_TEXT):
        return [Edit(file, content=arguments.text(*_WHOLE_TEXT))]
    steps = list(map(Payload, arguments.items("edits"))) or [arguments]
    return [Edit(file, list(map(_replacement, steps)))]


def _replacement(step: Payload) -> Replacement:
    old = step.text("old_string", "old_str", "oldString")
    new = step.text(*_NEW_TEXT) or "\n".join(map(str, step.items("newCode")))
    return old, new, bool(step.first("replace_all", "replaceAll", "allow_multiple"))
