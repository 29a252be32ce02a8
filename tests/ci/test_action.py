import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import jsonschema
import pytest
import yaml

from tests.support.github import ACTION, PROJECT, run_step
from tests.support.keys import github_token
from tests.support.needs import need, posix_only
from tests.support.repos import Repo

LEAK = {"prices.py": f'TOKEN = "{github_token()}"\n'}
PROTECTED = {"LICENSE": "Other terms\n"}
LOOSER = {".repotector/intent.json": {"domain": "shop"}}
LABEL = {"name": "repotector:approved"}
BOT = "dependabot[bot]"


@pytest.fixture
def origin(repo):
    repo.write({"LICENSE": "Terms\n", "cart.py": "import prices\n", "prices.py": "TAX = 1\n"})
    repo.guard(protect={"paths": ["LICENSE"]}).git("switch", "-qc", "work")
    return repo


def check_out(origin, ref, depth=0):
    """What actions/checkout leaves behind."""
    clone = Repo.create(origin.path.parent / f"checkout-{os.urandom(3).hex()}")
    rest = [f"--depth={depth}"] if depth else ["+refs/heads/*:refs/remotes/origin/*"]
    clone.git("fetch", "-q", origin.path.as_uri(), f"+{ref}:refs/remotes/event", *rest)
    clone.git("checkout", "-q", "--detach", "refs/remotes/event")
    return clone.path


def pull_request(origin, action="synchronize", labels=(), user="ann", **more):
    """Makes GitHub's test merge of `work`, and returns the event."""
    origin.git("switch", "-q", "--detach", "main")
    origin.git("merge", "-q", "--no-ff", "-m", "Test merge", "work")
    origin.git("update-ref", "refs/pull/1/merge", "HEAD")
    origin.git("switch", "-q", "work")
    request = {
        "base": {"ref": "main", "sha": origin.git("merge-base", "main", "work")},
        "head": {"sha": origin.git("rev-parse", "work")},
        "commits": int(origin.git("rev-list", "--count", "main..work")),
        "labels": list(labels),
        "user": {"login": user},
    }
    return {"action": action, "pull_request": request, "sender": {"login": user}, **more}


def judge(origin, event, depth=0, ref="refs/pull/1/merge", name="pull_request", **inputs):
    return run_step("run", check_out(origin, ref, depth), name, event, inputs)


def push(origin, branch, before, depth=0):
    event = {"ref": f"refs/heads/{branch}", "before": before}
    return judge(origin, event | {"repository": {"default_branch": "main"}}, depth, branch, "push")


@pytest.mark.parametrize("depth", [0, 2])
def test_a_pull_request_fails_with_annotations_and_a_summary(origin, depth):
    step = judge(origin, pull_request(origin.commit(LEAK)), depth)
    assert (step.status, step.outputs["verdict"]) == (1, "fail")
    assert "::error file=prices.py,line=1" in step.log
    assert "GitHub token" in step.summary
    assert "cart.py" in step.summary, "the blast radius"
    assert github_token() not in step.log + step.summary


@pytest.mark.parametrize("ref", ["refs/pull/1/merge", "work"])
def test_a_pull_request_is_not_blamed_for_what_its_base_gained(origin, ref):
    event = pull_request(origin.commit({"notes.md": "Notes\n"}))
    origin.git("switch", "-q", "main")
    origin.commit(LEAK | PROTECTED).git("switch", "-q", "work")
    origin.git("merge", "-q", "-m", "Update", "main")
    event["pull_request"]["head"] = pull_request(origin)["pull_request"]["head"]
    assert judge(origin, event, ref=ref).status == 0


def test_a_shallow_clone_says_what_to_do(origin):
    step = judge(origin, pull_request(origin.commit(LEAK)), depth=1)
    assert (step.status, step.outputs["verdict"]) == (2, "unknown")
    assert "`fetch-depth: 0`" in step.log


def test_the_label_approves_until_the_next_push(origin):
    origin.commit(PROTECTED | LOOSER)

    def status(action, inputs=None, **more):
        return judge(origin, pull_request(origin, action, [LABEL], **more), **inputs or {}).status

    assert status("labeled", label=LABEL) == 0
    assert status("labeled", {"approved": "false"}, label=LABEL) == 1
    assert status("labeled", label=LABEL, sender={"login": "agent[bot]", "type": "Bot"}) == 1
    assert status("synchronize") == 1
    assert status("labeled", label={"name": "bug"}) == 1
    assert status("synchronize", {"approved": "true"}) == 0
    origin.commit(LEAK)
    assert status("labeled", label=LABEL) == 1


def test_an_update_bots_own_commits_pass_protected_paths_only(origin, monkeypatch):
    monkeypatch.setenv("GIT_AUTHOR_NAME", BOT)
    origin.commit(PROTECTED)
    assert judge(origin, pull_request(origin, user=BOT), depth=2).status == 0
    assert judge(origin, pull_request(origin, user=BOT, sender={"login": "ann"})).status == 1
    assert judge(origin, pull_request(origin.commit(LOOSER), user=BOT)).status == 1
    origin.git("reset", "-q", "--hard", "main")
    origin.commit(PROTECTED).git("commit", "--amend", "--no-edit", "--author=Ann <a@b.invalid>")
    event = pull_request(origin.commit({"notes.md": "Notes\n"}), user=BOT)
    assert [judge(origin, event, depth).status for depth in (0, 2)] == [1, 1]


def test_the_queue_and_the_push_after_a_merge_do_not_fail_again(origin):
    before = origin.git("rev-parse", "main")

    def statuses(change):
        origin.commit(change).git("branch", "-f", "main", "work")
        group = {"base_sha": before, "head_sha": origin.git("rev-parse", "work")}
        queued = judge(origin, {"merge_group": group}, ref="work", name="merge_group")
        return queued.status, push(origin, "main", before).status

    assert statuses(PROTECTED | LOOSER) == (0, 0)
    assert statuses(LEAK) == (1, 1)


def test_a_side_branch_is_judged_whole_at_every_push(origin):
    origin.commit(PROTECTED)
    assert push(origin, "work", "0" * 40).status == 1
    assert push(origin, "work", "0" * 40, depth=1).status == 2
    origin.commit({"notes.md": "Notes\n"})
    assert push(origin, "work", origin.git("rev-parse", "work~")).status == 1


def test_a_ruleset_does_not_make_a_side_branch_count_as_merged(origin):
    before = origin.git("rev-parse", "main")
    origin.commit(PROTECTED).git("branch", "release/1")

    def status(branch, **inputs):
        event = {"ref": f"refs/heads/{branch}", "before": before}
        ruled = {"GITHUB_REF_PROTECTED": "true"}
        return run_step("run", check_out(origin, branch), "push", event, inputs, ruled).status

    named = {"merged-into": "develop release/*"}
    assert [status("work"), status("work", **named), status("release/1", **named)] == [1, 1, 0]


def test_nothing_is_uploaded_from_a_merge_queue(origin):
    origin.commit(LEAK)
    group = {"base_sha": origin.git("rev-parse", "main"), "head_sha": "HEAD"}
    events = {
        "merge_group": {"merge_group": group},
        "push": {"ref": "refs/heads/gh-readonly-queue/main/pr-1"},
    }
    for name, event in events.items():
        step = judge(origin, event, ref="work", name=name, sarif="true")
        assert step.outputs == {"verdict": "fail"}


def test_other_actions_are_pinned_by_commit():
    used = [step["uses"] for step in ACTION["runs"]["steps"] if "uses" in step]
    assert used and all(re.fullmatch(r".+@[0-9a-f]{40}", each) for each in used)


@posix_only
def test_python_is_told_where_its_shared_library_is(tmp_path):
    python = tmp_path / "bin/python"
    python.parent.mkdir()
    python.write_text('#!/bin/sh\necho "$LD_LIBRARY_PATH"\n')
    python.chmod(0o755)
    variables = {"BASE_PYTHON": str(python), "LD_LIBRARY_PATH": "/job/lib"}
    command = [need("bash"), PROJECT / "action/python.sh", python, "run.py"]
    seen = subprocess.check_output(command, env=os.environ | variables, text=True)
    assert list(map(os.path.normpath, seen.strip().split(":"))) == [f"{tmp_path}/lib", "/job/lib"]


def test_with_no_base_the_checkout_is_judged_against_its_baseline(origin):
    assert push(origin, "main", "0" * 40).status == 0
    origin.commit(LEAK).git("branch", "-f", "main", "work")
    assert push(origin, "main", "1" * 40).status == 1, "a forced push"
    assert judge(origin, {}, ref="main", name="schedule").status == 1


def test_inputs_and_the_repositorys_files_stay_data(origin):
    planted = "open('ran', 'w')\n"
    origin.commit({"api/repotector.py": planted, "api/json.py": planted, "api/event.py": planted})
    checkout = check_out(origin, "work")

    def run(**inputs):
        return run_step("run", checkout, "schedule", {}, {"working-directory": "api", **inputs})

    log = run(command="graph --format dot").log
    assert log.index("::stop-commands::") < log.index("cart.py")
    assert run(command="gates; touch ran").status == 2
    assert run(command="gates $(touch ran)").status == 2
    assert "must be true or false" in run(approved="yes").log
    assert not list(checkout.rglob("ran"))


def test_the_sarif_fits_its_schema(origin):
    if "SARIF_SCHEMA" not in os.environ:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("SARIF_SCHEMA names no file")
    origin.commit(PROTECTED | {"odd name #1.py": LEAK["prices.py"]})
    step = judge(origin, pull_request(origin), sarif="true")
    sarif = json.loads(Path(step.outputs["sarif-file"]).read_bytes())
    jsonschema.validate(sarif, json.loads(Path(os.environ["SARIF_SCHEMA"]).read_bytes()))
    places = [each["locations"][0]["physicalLocation"] for each in sarif["runs"][0]["results"]]
    uris = {place["artifactLocation"]["uri"] for place in places}
    assert (step.status, uris) == (1, {"LICENSE", "odd%20name%20%231.py"})


def test_actionlint_accepts_the_workflows_and_the_actions_steps(repo):
    shutil.copytree(PROJECT / ".github", repo.path / ".github")
    shutil.copy(PROJECT / "action.yml", repo.path)
    # actionlint reads only the inputs and outputs of an action, so its steps become a workflow.
    inputs = {name: {"type": "string"} for name in ACTION["inputs"]}
    outputs = {name: each["value"] for name, each in ACTION["outputs"].items()}
    job = {"runs-on": "ubuntu-latest", "outputs": outputs, "steps": ACTION["runs"]["steps"]}
    workflow = {"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"action": job}}
    repo.write({".github/workflows/steps.yml": yaml.safe_dump(workflow)})
    subprocess.run([need("actionlint")], cwd=repo.path, check=True)
    assert not any("${{" in step.get("run", "") for step in job["steps"])


def test_shellcheck_accepts_the_scripts():
    scripts = [PROJECT / ".ci/run", *PROJECT.glob(".ci/setup.d/*"), *PROJECT.glob("docker/*")]
    subprocess.run([need("shellcheck"), PROJECT / "action/python.sh", *scripts], check=True)
