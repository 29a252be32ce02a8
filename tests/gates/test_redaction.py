"""No door shows a secret, and nothing that Repotector writes keeps one."""

import json

import pytest

from repotector.base.secrets import redact, redact_file, redact_json
from repotector.base.text import one_line
from repotector.cli.command import command_names
from tests.support.hooks import Agent
from tests.support.keys import github_token, private_key
from tests.support.mcp import connect

KEY, PASSWORD = github_token(), "Tr0ub4dor-9x"
IN_ENV = "onlyintheenvfile"
HIDDEN = (KEY[4:20], PASSWORD[:7], IN_ENV)
WORDS = f'used {KEY} and password="{PASSWORD}"'


@pytest.mark.parametrize(
    ("path", "template"),
    [
        ("a.py", 'def connect(password="{}"):'),
        ("a.py", "def connect(password: str | None = '{}'):"),
        ("a.py", 'DB_PASSWORD = (\n    "{}"\n)'),
        ("a.py", 'os.getenv("DB_PASSWORD", "{}")'),
        ("a.py", 'URL = "postgres://shop:{}@localhost/orders"'),
        ("a.py", 'run("DB_PASS={} make")'),
        ("a.ts", 'const k = process.env.API_KEY ?? "{}";'),
        ("a.ts", "login({{ dbPassword: '{}' }})"),
        ("a.go", 'password := "{}"'),
        ("a.ipynb", r'"password = \"{}\"\n",'),
        ("a.json", '{{"name": "DB_PASSWORD", "value": "{}"}}'),
        ("a.yaml", "- name: DB_PASSWORD\n  value: {}"),
        ("a.yaml", "password: >-\n  {}"),
        ("a.ini", "api-key = {}"),
        ("a.xml", "<password>{}</password>"),
        ("a.sh", "mysql --password={}"),
        ("a.sh", "echo ${{DB_PASSWORD:-{}}}"),
        ("Dockerfile", "ENV DB_PASSWORD {}"),
        ("a.md", "Log in with password: {}"),
        ("api/.env.local", "ANYTHING={}"),
        ("prod.env", "ANYTHING={}"),
    ],
)
def test_a_chosen_password_is_redacted_once_and_lines_keep_their_place(path, template):
    text = template.format(PASSWORD)
    shown = redact_file(path, text)
    assert PASSWORD not in shown
    assert shown.count("\n") == text.count("\n")
    assert redact(shown) == redact_file(path, shown) == shown


@pytest.mark.parametrize(
    "text",
    [
        "def login(token: OAuth2Token, password=None, secret: str = DEFAULT) -> Token",
        'if token == "comma" or tokens["first"]:',
        'password = ""',
        "TOKEN=$GITHUB_TOKEN",
        'FIELDS = ["token", "name"]',
        "verdict: pass; src/token.py:12: possible secret: JSON Web Token",
    ],
)
def test_code_about_secrets_is_shown_as_it_is(text):
    assert redact(text) == text


def test_a_text_is_redacted_before_it_is_cut():
    for limit in range(10, 70):
        assert KEY[:8] not in one_line(f"it said {KEY} to us, {'again ' * 9}", limit)


def test_redacted_json_keeps_its_shape():
    data = {f"a/{KEY}": [WORDS, "\0", 'password="', 'x"', private_key(), 1], "token": "kept"}
    shown = json.loads(redact_json(json.dumps(data)))
    words, *others, key, number = shown.pop("a/[redacted github-token]")
    assert words == "used [redacted github-token] and password=[redacted]"
    assert (others, number, shown) == (["\0", 'password="', 'x"'], 1, {"token": "kept"})
    assert "[redacted private-key]" in key


NAMED_FILE = f"shop/{KEY}.py"
COMMANDS = {
    "init": [],
    "refresh": [],
    "handshake": ["--who", f"a {KEY}", "--purpose", WORDS],
    "mission": ["--goal", WORDS, "--acceptance", WORDS],
    "claim": [NAMED_FILE, "--reason", WORDS],
    "city-map": [],
    "graph": [],
    "find-existing": ["connect"],
    "atlas-query": ["SETUP.md:1"],
    "blast-radius": ["shop/db.py"],
    "gates": ["--all"],
    "canon-check": [],
    "merge-check": [],
    "dna-query": [],
    "dna-coverage": [],
    "dna-diff": [],
    "whats-next": [],
    "decisions": ["suggest"],
    "verify": [],
    "doctor": [],
    "tell": ["main", WORDS],
    "submit": ["other"],
    "queue": [],
    "now": [],
    "review": ["other"],
    "land": ["other", "--run", f"cat shop/db.py; false # {KEY}"],
    "release": [],
    "depart": ["--summary", WORDS],
    "journal": [],
    "rescue": [],
    "register": [],
    "baseline": [],
    "accept": [KEY, "--why", WORDS],
    "ui": ["--export", ".repotector/room.html"],
}
FURTHER = (
    ["gates", "--format", "sarif"],
    ["gates", "--format", "github"],
    ["graph", "--format", "mermaid"],
    ["atlas-query", "setup"],
    ["atlas-query", "shop/db.py:1"],
    ["atlas-query", ".env:1"],
    ["register", "--export"],
    ["blast-radius", f"missing/{KEY}"],
)
# These say nothing of the repository's files, or are doors of their own and tried as such.
OTHER_COMMANDS = {"completion", "demo", "hook", "hooks", "lock", "mcp", "uninstall"}
TOOL_ARGUMENTS = {
    "handshake": {"who": "b", "purpose": WORDS},
    "find_existing": {"intent": "connect"},
    "atlas_query": {"query": "SETUP.md:1"},
    "blast_radius": {"changedFiles": ["shop/db.py"]},
    "claim": {"paths": [NAMED_FILE], "reason": WORDS},
    "declare_mission": {"goal": WORDS, "acceptance": [WORDS]},
    "record_decision": {"chose": WORDS, "because": WORDS},
    "check_decided": {"plan": WORDS},
    "depart": {"summary": WORDS},
}


@pytest.fixture
def planted(repo):
    repo.write({"shop/settings.py": 'DB_PASSWORD = "dev"\n'}).guard(journal={"share": True})
    other = repo.add_worktree("../other", "other")
    other.commit({"later.py": "X = 1\n"})
    other.write({".env": f"A={IN_ENV}\n", "shop/settings.py": f'DB_PASSWORD = "{PASSWORD}"\n'})
    files = {
        "shop/db.py": f'def connect(password="{PASSWORD}"):\n    """{KEY}"""\n# TODO: {WORDS}\n',
        NAMED_FILE: "from shop.db import connect\nimport shop.gone\n",
        "SETUP.md": f"# Setup\nexport TOKEN={KEY}\n".encode("utf-16"),
        "README.md": f"# Setup {KEY}\n\nIt must log in: {WORDS}.\n",
    }
    repo.commit(files, message=WORDS)
    return repo.write({".env": f"B={IN_ENV}\n", "shop/settings.py": 'DB_PASSWORD = "mine"\n'})


def leaked(text):
    return [secret for secret in HIDDEN if secret.lower() in text.lower()]


def stored_in(repo, *patterns):
    files = (file for each in patterns for file in repo.path.glob(each) if file.is_file())
    return {file.name: file.read_bytes().decode("latin-1") for file in files}


def test_every_command_is_in_the_table():
    assert set(command_names()) == {*COMMANDS, *OTHER_COMMANDS}


def test_no_command_shows_or_stores_a_planted_secret(planted):
    lines = [[name, *rest] for name, rest in COMMANDS.items()]
    reads = [line for line in lines if line[0] in ("graph", "find-existing", "merge-check")]
    summary = {"GITHUB_STEP_SUMMARY": str(planted.path / ".repotector/summary.md")}
    shown = {}
    for line in (*lines, *FURTHER, *([*each, "--json"] for each in reads)):
        done = planted.run(*line, status=None, env=summary)
        assert "--help" not in done.stderr, done.stderr
        shown[" ".join(line)] = done.stdout + done.stderr
    for line in ("graph --json", "find-existing connect", "atlas-query SETUP.md:1", "merge-check"):
        assert "[redacted" in shown[line], line
    stored = stored_in(planted, ".repotector/**/*", "JOURNAL.md", "DECISIONS.md")
    assert {"atlas.json", "room.html", "summary.md", "JOURNAL.md"} <= set(stored)
    assert {name: leaked(text) for name, text in (shown | stored).items() if leaked(text)} == {}
    # The cache must know each file by its real name. It holds no secret from within a file.
    for name, text in stored_in(planted, ".git/repotector/**/*").items():
        assert set(leaked(text)) <= {KEY[4:20]}, name


SOURCES_WITH_A_LITERAL = {
    "a.py": "class A:\n def get(self, password={0}): ...\nA().get({0})\nB = {{{0}: 1}}\nB[{0}]\n",
    "a.ts": "export class A {{ get(password = {0}) {{}} }}\nnew A().get({{ {0}: 1 }}[{0}]);\n",
    "a.go": "package a\nfunc Get(a string) {{ Get({0}); _ = map[string]int{{{0}: 1}} }}\n",
    "A.java": "class A {{ String password = {0}; void get(String a) {{ get({0}); }} }}\n",
    "lib.rs": "const PASSWORD: &str = {0};\npub fn get(a: &str) {{ get({0}) }}\n",
}


def test_what_is_kept_of_symbols_holds_no_key(repo):
    files = {path: text.format(f'"{KEY}"') for path, text in SOURCES_WITH_A_LITERAL.items()}
    repo.commit(files).guard()
    repo.write({path: text.replace("et(", "ot(", 1) for path, text in files.items()})
    assert "broken-references" in repo.run("gates", status=1).stdout
    repo.run("blast-radius")
    for name, text in stored_in(repo, ".git/repotector/cache/**/*").items():
        assert leaked(text) == [], name


def test_no_tool_or_hook_shows_a_planted_secret(planted):
    planted.git("switch", "-qc", "topic")
    with connect(planted) as agent:
        names = [tool.name for tool in agent.portal.call(agent.client.list_tools).tools]
        for name in sorted(names, key=lambda name: (name != "handshake", name == "depart")):
            reply = agent.portal.call(agent.client.call_tool, name, TOOL_ARGUMENTS.get(name, {}))
            assert leaked(reply.content[0].text) == [], name
            assert not reply.is_error or name == "unlock", reply.content[0].text
    hooked = Agent(planted).start()
    refusal = hooked.before("Write", file_path=str(planted.path / NAMED_FILE), content=WORDS)
    assert "[redacted" in refusal.text
    assert leaked(hooked.briefing + refusal.text) == []


def test_uninstall_leaves_no_copy_of_a_file(repo):
    repo.guard().write({"draft.py": f"def {IN_ENV}(): ...\n"})
    repo.run("handshake", "--who", "a")
    repo.run("find-existing", "draft")
    assert stored_in(repo, ".git/repotector/rescue/*")
    repo.write({"draft.py": None}).run("uninstall")
    assert not stored_in(repo, ".git/repotector/rescue/*")
    assert leaked("".join(stored_in(repo, ".git/**/*", ".repotector/**/*").values())) == []
