"""The intent's checks, through `verify` and `merge-check --verify`."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.support.needs import need, posix_only

pytestmark = posix_only

UNITTEST = "python -S -m unittest"
SHOP = {
    ".gitignore": "__pycache__/\nnode_modules/\n.venv/\n",
    "tax.py": "RATE = 1\n",
    "test_tax.py": """
        import unittest, tax
        class Tax(unittest.TestCase):
            def test_rate(self): self.assertEqual(tax.RATE, 1)
    """,
}
OLD_FAILURE = {"test_old.py": SHOP["test_tax.py"].replace("rate", "old").replace(", 1)", ", 9)")}


def checked(repo, files=SHOP, run=UNITTEST, **keys):
    intent = {"domain": "shop", "checks": [{"name": "tests", "run": run, **keys}]}
    repo.commit({**files, ".repotector/intent.json": intent}).git("switch", "-qc", "topic")
    return repo


def result(repo, status, **options):
    (only,) = repo.json("verify", status=status, **options)["checks"]
    return only


def test_only_a_new_failure_is_blamed_and_the_worktree_is_untouched(repo):
    checked(repo, SHOP | OLD_FAILURE)
    assert result(repo, 1)["failures"][0]["name"].startswith("test_old")
    assert result(repo.write({"new.py": ""}), 0)["notes"] == ["1 failure that main has too"]
    failed = result(repo.write({"tax.py": "RATE = 2\n"}), 1)
    assert [each["name"].split()[0] for each in failed["failures"]] == ["test_rate"]
    assert repo.git("status", "--short", "--ignored").split() == ["M", "tax.py", "??", "new.py"]
    assert repo.git("worktree", "list").count("\n") == 0


def test_pytest_is_asked_for_only_what_failed(repo, tmp_path):
    log = tmp_path / "log"
    slow = {"test_slow.py": f"def test_slow(): open({str(log)!r}, 'a').write('x')\n"}
    checked(repo, SHOP | slow, "PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 pytest -q")
    failed = result(repo.write({"tax.py": "RATE = 2\n"}), 1)
    assert (failed["failures"][0]["path"], log.read_text()) == ("test_tax.py", "x")


def test_a_test_that_fails_on_main_only_by_itself_is_no_old_failure(repo):
    first = "import unittest, tax\nclass A(unittest.TestCase):\n def test_a(self): tax.RATE += 1\n"
    checked(repo, SHOP | {"tax.py": "RATE = 0\n", "test_a.py": first})
    assert "test_rate" in result(repo.write({"tax.py": "RATE = 5\n"}), 1)["reason"]


def test_the_projects_own_tools_need_no_activation(repo):
    checked(repo, run="own-python && own-node")
    for tool in (".venv/bin/own-python", "node_modules/.bin/own-node"):
        repo.write({tool: "#!/bin/sh\n", ".venv/pyvenv.cfg": ""})
        (repo.path / tool).chmod(0o755)
    assert result(repo, 0, env={"VIRTUAL_ENV": "", "CONDA_PREFIX": ""})["verdict"] == "pass"


@pytest.mark.parametrize(
    ("keys", "reason"),
    [
        ({"run": "no-such-runner"}, "it could not start"),
        ({"run": "sleep 30", "timeout": 0.2}, "it ran for over 0.2 s"),
        ({"run": "true", "setup": "exit 3"}, "its setup failed"),
        ({"run": "echo broken; exit 1"}, "cannot be compared"),
        ({"run": f"{UNITTEST} && echo never reached"}, "before its end"),
    ],
)
def test_what_cannot_be_told_is_no_pass(repo, keys, reason):
    told = result(checked(repo, SHOP | OLD_FAILURE, **keys).write({"new.py": ""}), 2)
    assert told["verdict"] == "unknown" and reason in told["reason"]


def test_a_failure_is_not_hidden_by_a_pipe_and_its_output_is_redacted(repo):
    key = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
    failed = result(checked(repo, run="(echo $KEY; false) | cat"), 1, env={"KEY": key})
    kept = b"".join(file.read_bytes() for file in repo.path.glob(".git/repotector/cache/checks/*"))
    assert "[redacted" in failed["output"] and b"[redacted" in kept and key.encode() not in kept


def test_a_failure_that_does_not_repeat_is_flaky(repo, tmp_path):
    checked(repo, run=f"test -e {tmp_path}/ran || {{ touch {tmp_path}/ran; exit 1; }}")
    assert result(repo, 0)["reason"].startswith("flaky")


def test_results_and_setups_are_kept_and_count_at_departure(repo, tmp_path):
    log = tmp_path / "log"
    setup = f"echo setup >> {log}; mkdir -p built"
    checked(repo, run=f"test -d built; echo run >> {log}", setup=setup, paths=["*.py", "*.lock"])
    visit = repo.json("handshake", "--who", "agent")["visit"]
    assert result(repo.write({"notes.md": ""}), 0)["verdict"] == "skipped"
    assert not result(repo.write({"a.py": ""}), 0)["kept"]
    assert result(repo.commit(), 0)["kept"]
    result(repo.write({"b.py": ""}), 0)
    result(repo.write({"uv.lock": ""}), 0)
    assert log.read_text().split() == ["setup", "run", "run", "setup", "run"]
    assert "checks passed on this tree: tests" in repo.run("depart", "--visit", visit).stdout


def test_a_trial_merge_runs_the_integration_branchs_checks_on_uncommitted_work(repo):
    checked(repo, {**SHOP, "test_tax.py": ""}).git("switch", "-q", "main")
    one, other = (repo.add_worktree(f"../{name}", name) for name in ("one", "other"))
    one.write({"tax.py": "RATE = 2\n", ".repotector/intent.json": {"domain": "shop"}})
    other.write({"test_tax.py": SHOP["test_tax.py"]})
    assert one.json("merge-check")["verdict"] == "pass"
    merges = one.json("merge-check", "--verify", "other", status=0)["merges"]
    assert merges[0]["checks"][0]["verdict"] == "pass"  # The branch alone lacks the new test.
    shown = one.run("merge-check", "--verify", status=1).stdout
    assert "1 failing check with other" in shown and "test_rate" in shown


FINDER = """
import sys, importlib.util
class EditableFinder:
    @staticmethod
    def find_spec(name, path=None, target=None):
        if name == "tax": return importlib.util.spec_from_file_location(name, {file!r})
sys.meta_path.append(EditableFinder)
"""


@pytest.mark.parametrize(
    ("place", "hook", "python"),
    [
        ("shop/.venv", "path", ".venv/bin/python -E"),
        ("shop/.venv", "finder", "python -E"),
        ("elsewhere", "path", "PYTHONPATH=. {venv}/bin/python"),
        ("elsewhere", "path", "$HIDDEN"),
        ("elsewhere", "finder", "$HIDDEN"),
    ],
)
def test_an_editable_install_leads_to_the_tree_under_test(repo, tmp_path, place, hook, python):
    venv = tmp_path / place
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", venv], check=True)
    (packages,) = venv.glob("lib/*/site-packages")
    source = repo.path / "src"
    (packages / "__editable___shop.py").write_text(FINDER.format(file=str(source / "tax.py")))
    (packages / "shop.pth").write_text(
        f"{source}\n" if hook == "path" else "import __editable___shop\n"
    )
    files = {".gitignore": SHOP[".gitignore"], "src/tax.py": "RATE = 1\n"}
    checked(repo, files, f"{python.format(venv=venv)} -c 'import tax; assert tax.RATE == 1'")
    path = [os.path.dirname(shutil.which("repotector")), os.environ["PATH"]]
    if python == "python -E":
        path.insert(0, str(venv / "bin"))
    env = {"HIDDEN": str(venv / "bin/python"), "PATH": os.pathsep.join(path)}
    agent = repo.add_worktree("../agent", "agent")
    result(agent.write({"src/tax.py": "RATE = 2\n"}), 1, env=env)
    result(agent.write({"src/tax.py": None}), 1, env=env)
    repo.write({"src/tax.py": "RATE = 3\n"})
    result(agent.write({"src/tax.py": "RATE = 1 \n"}), 0, env=env)
    assert str(source) in "".join(file.read_text() for file in packages.glob("*shop*.p*"))


def test_a_workspace_link_leads_to_the_tree_under_test(repo):
    need("npm")
    files = {
        ".gitignore": "node_modules/\npackage-lock.json\n",
        "package.json": {"workspaces": ["packages/*"]},
        "packages/tax/package.json": {"name": "@shop/tax", "version": "1.0.0"},
        "packages/tax/index.js": "exports.rate = 1\n",
    }
    checked(repo, files, "node -e 'process.exit(require(\"@shop/tax\").rate - 1)'")
    install = ["npm", "install", "--offline", "--no-audit", "--no-update-notifier"]
    subprocess.run(install, cwd=repo.path, check=True, capture_output=True)
    agent = repo.add_worktree(".worktrees/agent", "agent")
    result(agent.write({"packages/tax/index.js": "exports.rate = 2\n"}), 1)
    repo.write({"packages/tax/index.js": "exports.rate = 3\n"})
    result(agent.write({"packages/tax/index.js": "exports.rate = 1;\n"}), 0)


def test_a_killed_run_leaves_nothing_running_and_uninstall_leaves_no_copy(
    repo, tmp_path, private_home
):
    pid = tmp_path / "pid"
    checked(repo, run=f"test -e {pid} || {{ echo $$ > {pid}.new; mv {pid}.new {pid}; sleep 300; }}")
    running = subprocess.Popen(["repotector", "verify"], cwd=repo.path, stderr=subprocess.DEVNULL)
    while not pid.exists() and running.poll() is None:
        time.sleep(0.02)
    running.kill()
    running.wait()
    result(repo, 0)
    state = subprocess.run(
        ["ps", "-o", "stat=", "-p", pid.read_text().strip()], capture_output=True
    )
    assert state.stdout.strip()[:1] in (b"", b"Z")
    assert list(Path(private_home).glob(".cache/repotector/*/*/tree/tax.py"))
    repo.run("uninstall")
    assert not list(Path(private_home).glob(".cache/repotector/*"))


def test_checks_are_suggested_and_weakening_one_is_a_policy_finding(repo):
    manifest = {"scripts": {"test": "vitest"}}
    repo.commit({"package.json": manifest, "pnpm-lock.yaml": "", "go.mod": "module shop\n"})
    advice = next(line for line in repo.run("init").stdout.split("\n") if '"checks"' in line)
    checks = json.loads(advice.partition('"checks": ')[2])
    assert [check["run"] for check in checks] == ["pnpm run test", "go test ./..."]
    repo.commit({".repotector/intent.json": {"domain": "shop", "checks": checks}})
    repo.git("switch", "-qc", "topic")
    repo.commit(
        {".repotector/intent.json": {"domain": "shop", "checks": [checks[0] | {"run": "true"}]}}
    )
    shown = repo.run("gates", "--base", "main", status=1).stdout
    assert "checks.tests.run is changed" in shown and "checks.tests-go is removed" in shown
