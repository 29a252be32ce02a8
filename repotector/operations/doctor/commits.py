"""Whether a commit meets the gates, here and in CI."""

from __future__ import annotations

import re
from collections.abc import Iterator

from repotector.base.text import show_path
from repotector.install.git_hooks import GitHooks
from repotector.operations.doctor.health import AMBER, GREEN, RED, Health
from repotector.operations.hooks import hook_problems
from repotector.workspace.wiring import new_plan
from repotector.workspace.workspace import Workspace

_CI_FOLDERS = (".github/workflows", ".circleci", ".ci", ".buildkite")
_CI_FILES = (".gitlab-ci.yml", "azure-pipelines.yml", "bitbucket-pipelines.yml", "Jenkinsfile")


def git_hooks(workspace: Workspace) -> Iterator[Health]:
    """Check that git's hooks run the gates.

    They are read and never run, since they could do anything.
    """
    plan = new_plan(workspace)
    hooks = GitHooks(workspace.repo, local=plan.record.local)
    problems = list(hook_problems(plan, hooks))
    if not problems:
        yield Health("git-hooks", GREEN, "git reaches the gates before each commit and merge")
    elif plan.record.git_hooks or any(map(plan.holds, hooks.every_part())):
        yield Health("git-hooks", RED, *problems[0])
    else:
        yield Health("git-hooks", AMBER, *problems[0])


def ci(workspace: Workspace) -> Iterator[Health]:
    atlas = workspace.atlas
    paths = [path for folder in _CI_FOLDERS for path in atlas.paths_under(folder)]
    runs_gates = r"(?im)^((?>[^#\n]*?uses:)[^#\n]*repotector|(?>[^#\n]*?repotector)[^#\n]* gates\b)"
    for path in [*paths, *_CI_FILES]:
        if re.search(runs_gates, atlas.text(path) or ""):
            yield Health("ci", GREEN, f"{show_path(path)} runs the gates")
            return
    fix = "add the action, or a step that runs `repotector gates --base REF`"
    yield Health("ci", AMBER, "no CI job runs the gates, so a skipped hook goes unnoticed", fix)
