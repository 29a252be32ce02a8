import subprocess

from tests.support.needs import need


def test_the_javascript_passes_the_linter_and_the_formatter(pytestconfig):
    command = [need("biome"), "check", "--error-on-warnings"]
    done = subprocess.run(command, cwd=pytestconfig.rootpath, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
