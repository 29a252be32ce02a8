"""Turns a tool call into an event. Clients mix each other's names, so one reader knows them all."""

from repotector.base import paths
from repotector.guard.event import EDIT, OUR_TOOL, READ, SHELL, Edit, Event, Replacement
from repotector.hooks.payload import Payload

_SHELLS = ("bash", "shell", "run_shell_command", "powershell")
_READERS = ("read", "view", "read_file", "read_many_files")
_EDITORS = (
    *("edit", "multiedit", "notebookedit", "write", "delete", "apply_patch"),
    *("replace", "write_file", "create", "str_replace_editor", "strreplace"),
)
_PATH = ("file_path", "path", "notebook_path", "absolute_path", "target_file")
_WHOLE_TEXT = ("content", "contents", "file_text")
_OUR_PREFIXES = ("mcp__repotector__", "mcp_repotector_", "repotector-")


def read_tool(event: Event, name: str, given: object) -> Event | None:
    """Fills in `event`. None for a tool that is no concern of ours."""
    arguments, tool = Payload(given), name.lower()
    if prefix := next(filter(name.startswith, _OUR_PREFIXES), ""):
        event.kind = OUR_TOOL
        event.tool = name.removeprefix(prefix)
        event.arguments = arguments.fields
    elif tool in _SHELLS:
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
    if words := arguments.items("command"):
        import shlex

        return shlex.join(word for word in words if isinstance(word, str))
    return arguments.text("command")


def _edits(tool: str, arguments: Payload, given: object) -> list[Edit]:
    file = arguments.path(*_PATH)
    if not file:
        from repotector.hooks.patches import edits_of_patch

        bare = given if isinstance(given, str) else ""
        return edits_of_patch(arguments.text("command", "input", "patch") or bare)
    if tool == "delete":
        return [Edit(file, deletes=True)]
    if any(isinstance(arguments.fields.get(name), str) for name in _WHOLE_TEXT):
        return [Edit(file, content=arguments.text(*_WHOLE_TEXT))]
    steps = list(map(Payload, arguments.items("edits"))) or [arguments]
    return [Edit(file, list(map(_replacement, steps)))]


def _replacement(step: Payload) -> Replacement:
    old = step.text("old_string", "old_str")
    new = step.text("new_string", "new_str", "new_source", "insert_text")
    return old, new, bool(step.first("replace_all", "allow_multiple"))
