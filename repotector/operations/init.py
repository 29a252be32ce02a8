"""Sets a repository up: its intent, its baseline, and the wiring of its agents."""

from __future__ import annotations

import json
import os
from collections.abc import Sequence
from typing import Any, NamedTuple

from repotector.atlas.document import atlas_document
from repotector.atlas.head_start import head_start
from repotector.atlas.own_imports import ADVICE, lost_own_imports
from repotector.base.errors import RepotectorError
from repotector.base.files import OWN_FOLDER, contained
from repotector.base.text import count, decode_path, encode_path, one_line, show_path, visible
from repotector.gates.baseline import BASELINE_PATH, Baseline
from repotector.gates.builtin.secret_hygiene import is_searched, secret_scan
from repotector.git.excludes import exclude, include_again
from repotector.git.paths import ignored, tracked
from repotector.git.policy_files import OWN_FOLDER_PATTERN, read_policy_file
from repotector.git.snapshot import Snapshot, diff
from repotector.install.clients import CLAUDE, SHARED_SERVER, Client
from repotector.install.first_intent import first_intent, scope_globs
from repotector.install.parts import HASH, Block, OwnFile, Part
from repotector.install.plan import Edit, Plan, Skip
from repotector.install.user_level import UserHooks
from repotector.install.wiring import choose_clients, client_name, wanted_parts
from repotector.intent import INTENT_PATH
from repotector.intent.intent import Intent
from repotector.intent.published_schema import SCHEMA_NAME, schema_text
from repotector.languages.registry import is_code
from repotector.operations.baseline import measure_baseline
from repotector.operations.refresh import Refreshed, summarise
from repotector.workspace.check_advice import advice_on_checks
from repotector.workspace.views import DATA_VIEWS, ROOT_VIEWS, write_view
from repotector.workspace.wiring import (
    edit_data,
    edit_lines,
    new_plan,
    path_warnings,
    wants_read_hooks,
)
from repotector.workspace.workspace import Workspace

SCHEMA_PATH = f"{OWN_FOLDER}/{SCHEMA_NAME}"
VIEWS_IGNORED = Block(
    f"{OWN_FOLDER}/.gitignore", "\n".join(f"/{name}" for name in DATA_VIEWS + ROOT_VIEWS), HASH
)
_PREVIEW_BUDGET = 6000


class SetUp(NamedTuple):
    edits: list[Edit]
    skips: list[Skip]
    clients: list[Client]
    atlas: Refreshed
    warnings: list[str]
    local: bool
    dry_run: bool
    check_advice: str

    def text(self) -> str:
        titles = ", ".join(client.title for client in self.clients)
        state = "would be set up" if self.dry_run else "is set up"
        place = " in this clone only" if self.local else ""
        lines = [f"Repotector {state}{place} for {titles}:"]
        lines += self._preview() if self.dry_run else edit_lines(self.edits)
        if not self.edits:
            lines.append("  nothing to change")
        lines.append(self.atlas.text())
        lines += (skip.text() for skip in self.skips)
        lines += (f"warning: {warning}" for warning in self.warnings)
        if self.edits and not self.dry_run:
            lines += ["Next:", *(f"  {step}" for step in self._next_steps())]
        return "\n".join(lines)

    def data(self) -> dict[str, Any]:
        return {
            **self.atlas.data(),
            **edit_data(self.edits, self.skips),
            "clients": [client.name for client in self.clients],
            "warnings": self.warnings,
            "local": self.local,
            "dryRun": self.dry_run,
        }

    def _preview(self) -> list[str]:
        """The lines of a dry run.

        Only our additions are shown, since a settings file can hold secrets.
        """
        lines, budget = [], _PREVIEW_BUDGET
        for line, edit in zip(edit_lines(self.edits, dry_run=True), self.edits, strict=True):
            added = [f"    + {row}".rstrip() for row in visible(edit.snippet).splitlines()]
            size = len("\n".join(added))
            if size <= budget:
                budget -= size
            else:
                added = [f"    + {count(len(added), 'line')}"]
            lines += [line, *added]
        return lines

    def _next_steps(self) -> list[str]:
        steps = [f"read {INTENT_PATH}" + ("" if self.local else ", and commit these files")]
        steps.append("run `repotector hooks` to gate each commit")
        if self.check_advice:
            steps.append(f"for `repotector land` to run your tests, {self.check_advice}")
        steps += (client.first_use for client in self.clients if client.first_use)
        if missing := [c for c in self.clients if c.user_level and not UserHooks(c).is_installed]:
            titles, names = ", ".join(c.title for c in missing), " ".join(c.name for c in missing)
            command = f"`repotector init --user --client {names}`"
            steps.append(f"to guard {titles} from a subfolder too, run {command} once")
        if CLAUDE in self.clients and any(s.path == SHARED_SERVER.path for s in self.skips):
            steps.append("run `claude mcp add --scope local repotector -- repotector mcp`")
        return [*steps, "restart your agent, and check it all with `repotector doctor`"]


def init(
    workspace: Workspace,
    *,
    dry_run: bool = False,
    local: bool = False,
    scope: Sequence[str] = (),
    clients: Sequence[str] = (),
) -> SetUp:
    folders = _scope_folders(workspace, scope)
    if not workspace.is_set_up:
        _start_secret_scan(workspace)
    _check_own_files(workspace, folders)
    # The wiring goes first, so that the one atlas that is built already holds it.
    wiring, wired = _wire_clients(workspace, clients, local=local, dry_run=dry_run)
    policy = Plan(workspace.repo, wiring.record)
    atlas = workspace.atlas
    intent = workspace.intent if workspace.is_set_up else _draft_intent(workspace, folders)
    # Rendered before the baseline is measured, which has to wait for the search for secrets.
    document = "" if dry_run else atlas_document(atlas, intent.excluded)
    check_advice = "" if intent.data["checks"] else advice_on_checks(workspace)
    policy.add(_policy_files(workspace, intent))
    _carry_out(policy, dry_run)
    workspace.forget_files()
    if not dry_run:
        write_view(workspace, "atlas.json", document)
    lost_imports = [f"{reason}; {ADVICE}" for reason in lost_own_imports(atlas)]
    return SetUp(
        [_for_reading(edit) for edit in policy.edits + wiring.edits],
        policy.skips + wiring.skips,
        wired,
        summarise(workspace, atlas),
        path_warnings() + _hidden_intent(policy) + lost_imports,
        wiring.record.local,
        dry_run,
        check_advice,
    )


def _start_secret_scan(workspace: Workspace) -> None:
    """Start searching for secrets in the background.

    The baseline will need the results, and storing and rendering the atlas leave cores free.
    """
    committed = diff(workspace.repo, Snapshot(None), Snapshot(workspace.repo.head)).items()
    places = {new.oid: path for path, (_, new) in committed if new and is_searched(path)}
    head_start(workspace.repo.root, workspace.atlases.blobs, secret_scan(), places)


def _wire_clients(
    workspace: Workspace, clients: Sequence[str], *, local: bool, dry_run: bool
) -> tuple[Plan, list[Client]]:
    wiring = new_plan(workspace)
    record = wiring.record
    chosen = sorted({*record.clients, *map(client_name, clients)})
    wiring.record = record._replace(local=local or record.local, clients=chosen)
    wired = choose_clients(workspace.repo.root, chosen)
    wiring.add(wanted_parts(wiring, wired, reads=wants_read_hooks(workspace)))
    _carry_out(wiring, dry_run)
    if not dry_run:
        workspace.forget_files()
        # Where the team shares the folder, new decisions in it must stay in sight.
        is_private = wiring.record.local and not tracked(workspace.repo, [INTENT_PATH])
        set_visibility = exclude if is_private else include_again
        set_visibility(workspace.repo.location, [OWN_FOLDER_PATTERN])
    return wiring, wired


def _carry_out(plan: Plan, dry_run: bool) -> None:
    plan.keep_private()
    if not dry_run:
        plan.apply()


def _hidden_intent(policy: Plan) -> list[str]:
    is_new = not policy.record.local and any(edit.path == INTENT_PATH for edit in policy.edits)
    if is_new and ignored(policy.repo, [INTENT_PATH]):
        return [f"git ignores {OWN_FOLDER}/: add `!{OWN_FOLDER_PATTERN}` to .gitignore to share it"]
    return []


def _policy_files(workspace: Workspace, intent: Intent) -> list[Part]:
    """The files to write into our folder. An existing intent or baseline is never replaced."""
    parts: list[Part] = []
    if not workspace.is_set_up:
        parts.append(OwnFile(INTENT_PATH, decode_path(intent.source)))
    if read_policy_file(workspace.repo.location, BASELINE_PATH) is None:
        baseline = measure_baseline(workspace, intent, Baseline())
        parts.append(OwnFile(BASELINE_PATH, baseline.render().decode()))
    return [*parts, OwnFile(SCHEMA_PATH, schema_text()), VIEWS_IGNORED]


def _draft_intent(workspace: Workspace, folders: list[str]) -> Intent:
    atlas, exempt = workspace.atlas, workspace.intent.data["standards"]["exemptKinds"]
    inside = tuple(f"{folder}/" for folder in folders) or ""
    files = (file for file in atlas.files() if file.path.startswith(inside))
    sizes = [file.lines for file in files if file.kind not in exempt and is_code(file.path)]
    name = one_line(workspace.name)
    source = first_intent(name, folders, sizes, lambda path: atlas.file(path) is not None)
    return workspace.compile(encode_path(source), is_ours=True)


def _for_reading(edit: Edit) -> Edit:
    """The edit as a preview shows it: without the text of the schema and the baseline."""
    return edit._replace(snippet="") if edit.path in (SCHEMA_PATH, BASELINE_PATH) else edit


def _check_own_files(workspace: Workspace, folders: list[str]) -> None:
    """Raise if our own files are in the way or unreadable, so that `init` fails before it
    writes."""
    root = workspace.repo.root
    own = contained(root, OWN_FOLDER)
    if os.path.lexists(own) and not os.path.isdir(own):
        raise RepotectorError(f"{OWN_FOLDER} is not a folder", "move it out of the way")
    Baseline.parse(read_policy_file(workspace.repo.location, BASELINE_PATH))
    scope = workspace.intent.data["scope"]
    if workspace.is_set_up and folders and scope != scope_globs(folders):
        raise RepotectorError(
            f"{INTENT_PATH} exists, and init does not change it",
            f'set "scope": {json.dumps(scope_globs(folders))} there, then `repotector baseline`',
        )


def _scope_folders(workspace: Workspace, scope: Sequence[str]) -> list[str]:
    folders = []
    for given in scope:
        is_root = os.path.realpath(os.path.join(workspace.folder, given)) == workspace.repo.root
        folders.append("" if is_root else workspace.relative(given))
        if not os.path.isdir(os.path.join(workspace.repo.root, folders[-1])):
            raise RepotectorError(f"{show_path(given)} is not a folder", "--scope takes a folder")
    return [] if "" in folders else sorted(set(folders))
