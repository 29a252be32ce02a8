import pytest

from repotector.decisions.compiling import compile_index
from repotector.decisions.opening import reopened
from repotector.decisions.options.plans import rulings_on
from repotector.decisions.record import CONFIRMED, Record
from tests.decisions.records import DECISIONS, gotcha, no_requests, record
from tests.decisions.test_formats import MADR

OPTIONS = (
    *(
        "requests",
        "Moment.js",
        "PyYAML",
        "Apache Kafka",
        "React Query",
        "pickle",
        "lodash",
        "click",
    ),
    *("logrus", "gson", "reqwest", "polling the database for changes"),
)
INDEX = compile_index(
    [
        Record(
            "d",
            "d.md",
            status=CONFIRMED,
            choice="httpx",
            rejected=tuple((o, "", ()) for o in OPTIONS),
        )
    ],
    [],
)


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", "import os, requests as r"),
        ("a.py", "    from requests.auth import HTTPBasicAuth"),
        ("a.py", "import yaml"),
        ("a.py", "import pickle"),
        ("a.py", "from confluent_kafka import Producer"),
        ("a.ts", "import {\n  utc,\n} from 'moment'"),
        ("a.js", "const debounce = require('lodash/debounce')"),
        ("a.tsx", "const query = await import('@tanstack/react-query')"),
        ("a.go", 'package a\nimport (\n\tlog "github.com/sirupsen/logrus"\n)'),
        ("A.java", "import com.google.gson.Gson;"),
        ("a.rs", "use reqwest::Client;"),
        ("package.json", '{"devDependencies": {"kafkajs": "^2"}}'),
        ("web/package.json", '    "moment": "^2.29.0",'),
        ("requirements-dev.txt", "Requests[socks]>=2 ; python_version > '3'\r\n"),
        ("requirements.txt", "\ufeffrequests==2\r\n"),
        ("pyproject.toml", '\ufeff[project]\ndependencies = ["requests"]'),
        ("a.ts", "import zone from 'moment-timezone'"),
        ("a.py", "import aiokafka"),
        ("requirements/base.in", "click  # cli"),
        ("pyproject.toml", '[project.optional-dependencies]\nhttp = ["requests>=2"]'),
        ("pyproject.toml", '[tool.poetry.group.dev.dependencies]\nrequests = "^2"'),
        ("pyproject.toml", '  "requests>=2",'),
        ("Pipfile", '[packages]\nrequests = "*"'),
        ("setup.py", 'setup(install_requires=["a[b]", "requests"])'),
        ("setup.cfg", "[options]\ninstall_requires =\n    requests>=2\n"),
        ("Cargo.toml", '[dependencies]\nreqwest = { version = "1" }'),
        ("go.mod", "require github.com/sirupsen/logrus v1.9.3"),
        ("build.gradle", "implementation 'com.google.code.gson:gson:2.10'"),
    ],
)
def test_an_import_or_a_manifest_entry_blocks(tmp_path, path, text):
    assert [each.level for each in reopened(INDEX, str(tmp_path), path, "", text)] == ["block"]
    assert reopened(INDEX, str(tmp_path), path, text, f"{text}\n") == []


@pytest.mark.parametrize(
    ("path", "text", "levels"),
    [
        ("Dockerfile", "RUN pip install -U requests", ["warn"]),
        ("compose.yml", "    image: bitnami/kafka:3", ["warn"]),
        ("notes.md", "We should use Kafka for this.", ["warn"]),
        ("a.py", "importlib.import_module('requests')", ["warn"]),
        ("notes.md", "Do not use Kafka for this.", []),
        ("notes.md", "We rejected the idea to use Kafka.", []),
        ("a.py", "# Batch requests, and use requests to the API sparingly.", []),
        ("a.py", 'requests = []\nrequests.append("click")', []),
        ("a.py", '"""\nimport requests\n"""', []),
        ("a.py", "from . import requests\nfrom app.requests import x\nimport requests_mock", []),
        ("a.ts", "// import moment from 'moment'\nimport m from './moment'", []),
        ("a.ts", "import yaml from 'yaml'\nbutton.click()", []),
        ("package.json", '{"keywords": ["moment"], "overrides": {"lodash": "4"}}', []),
        ("pyproject.toml", '[project]\nkeywords = ["requests"]', []),
        ("requirements.txt", "# requests\nrequests-mock==1", []),
        ("go.mod", "require github.com/sirupsen/logrus v1.9.3 // indirect", []),
    ],
)
def test_a_bare_word_warns_at_most_and_prose_does_neither(tmp_path, path, text, levels):
    assert [each.level for each in reopened(INDEX, str(tmp_path), path, "", text)] == levels


@pytest.mark.parametrize(
    ("plan", "closed"),
    [
        ("requests", True),
        ("Use requests to call the webhook", True),
        ("I'll add the requests library", True),
        ("replace httpx with requests", True),
        ("call requests.get(url) in a loop", True),
        ("pool them in a requests.Session", True),
        ("use requests with retries", True),
        ("build the command line on click", True),
        ("add moment for date formatting", True),
        ("format the dates with Moment.js", True),
        ("publish orders to a Kafka-backed queue", True),
        ("cache it with react-query", True),
        ("poll the database for any changes every second", True),
        ("Why not use Kafka?", True),
        ("send the events over Kafka", True),
        ("drop the cron job and use Kafka", True),
        ("Kafka was rejected, but we should look again", True),
        ("stay on NATS, since Kafka was rejected", False),
        ("we can't use Kafka, so poll", False),
        ("do not introduce Kafka", False),
        ("use NATS instead of adding Kafka", False),
        ("prefer NATS over Kafka", False),
        ("avoid Pulsar, NSQ and Kafka", False),
        ("do not pip install requests", False),
        ("delete src/kafka_bus.py", False),
        ("Count HTTP Requests per user", False),
        ("retry failed requests with a backoff", False),
        ("Requests from the browser are rate limited", False),
        ("add requests to the retry queue", False),
        ("deal with requests in order", False),
        ("log errors with requests", False),
        ("associate each user id with requests", False),
        ("download the report with requests", True),
        ("parse the flags with click", True),
        ("wait a moment, then click the button", False),
        ("use httpx instead of requests", False),
        ("migrate from Kafka to NATS", False),
        ("remove the last uses of lodash", False),
        ("stop polling the database for changes", False),
        ("add an index to the database", False),
    ],
)
def test_a_plan_is_closed_only_if_it_proposes_the_option(plan, closed):
    assert bool(rulings_on(INDEX, plan)[0]) == closed


@pytest.mark.parametrize(
    ("choice", "closed"),
    [("Postgres", True), ("ioredis", False), ("Valkey", False), ("Redis Cluster", False)],
)
def test_a_products_client_is_closed_with_it_unless_it_is_the_choice(tmp_path, choice, closed):
    rejected = (("Memcached/Redis", "", ()),)
    index = compile_index([Record("d", "d.md", choice=choice, rejected=rejected)], [])
    assert reopened(index, str(tmp_path), "a.js", "", "require('redis')")
    assert bool(reopened(index, str(tmp_path), "a.js", "", "require('ioredis')")) == closed


def findings(repo, *arguments):
    answer = repo.json("gates", *arguments, status=None)
    return {
        (each["gate"], each["path"], level)
        for level in ("regressions", "warnings")
        for each in answer[level]
    }


def test_the_gate_blames_only_a_use_that_is_new(repo):
    old = "import requests\n"
    repo.commit({f"{DECISIONS}/http.md": no_requests(), "old.py": old, "moved.py": old}).guard()
    repo.write({"old.py": f"{old}from requests import get\n", "moved.py": None, "here.py": old})
    repo.write({"own/requests/__init__.py": "", "own/test_a.py": old, "vendor/a.py": old})
    assert findings(repo) == set()
    repo.commit().write({"requirements.txt": "requests\n"})
    repo.git("add", "-A")
    (finding,) = repo.json("gates", "--staged", status=1)["regressions"]
    assert finding["message"] == (
        "CLOSED: depends on requests. requests was rejected on 2026-03-01: no async. "
        "Chosen: Use httpx. (http: decision, confirmed)"
    )


def test_a_merge_is_not_blamed_for_what_its_other_side_brought(repo):
    body = "a = 1\nb = 2\nc = 3\n"
    repo.commit({f"{DECISIONS}/http.md": no_requests(), "a.py": body}).guard()
    repo.git("switch", "-q", "-c", "side")
    repo.commit({"a.py": f"import requests\n{body}"}).git("switch", "-q", "main")
    repo.commit({"a.py": f"{body}d = 4\n"}).git("merge", "-q", "--no-commit", "side")
    assert findings(repo, "--staged") == set()


def test_a_scope_limits_a_ruling_and_follows_a_rename(repo):
    repo.commit({f"{DECISIONS}/http.md": no_requests(scope="api"), "api/a.py": "x = 1\n"}).guard()
    repo.git("mv", "api", "service")
    repo.commit().write(dict.fromkeys(("service/b.py", "tools/b.py"), "import requests\n"))
    repo.write({"requirements.txt": "requests\n"}).git("add", "-A")
    assert findings(repo, "--staged") == {
        ("closed-options", "service/b.py", "regressions"),
        ("closed-options", "requirements.txt", "warnings"),
    }


def test_an_adr_blocks_a_library_unless_the_repository_relies_on_it_already(repo):
    repo.commit({"docs/adr/0001-dates.md": MADR}).guard()
    repo.write({"a.ts": "import moment from 'moment'\n"})
    assert findings(repo) == {("closed-options", "a.ts", "regressions")}
    repo.commit().write({"b.ts": "import moment from 'moment'\n"})
    assert findings(repo) == {("closed-options", "b.ts", "warnings")}


def test_a_pull_request_cannot_retire_the_record_that_judges_it(repo):
    repo.commit({f"{DECISIONS}/http.md": no_requests()}).guard().git("switch", "-q", "-c", "pr")
    repo.commit({f"{DECISIONS}/http.md": None, "a.py": "import requests\n"})
    assert findings(repo, "--base", "main") == {
        ("closed-options", "a.py", "regressions"),
        ("policy", f"{DECISIONS}/http.md", "regressions"),
    }


@pytest.mark.parametrize(
    ("files", "how"),
    [
        ({"http.md": no_requests(enforce="warn")}, "is lowered from block to warn"),
        ({"http.md": no_requests(scope="src")}, "no longer covers the whole repository"),
        ({"http.md": record("Use httpx.")}, "no longer closes requests"),
        ({"new.md": record("Use aiohttp.", supersedes="http")}, "but superseded"),
        ({"g.md": gotcha("src/a.py", on_read=True)}, "no longer covers src/b.py"),
        ({"g.md": gotcha("src")}, "no longer gates reads"),
        ({"g.md": gotcha("**", on_read=True), "http.md": no_requests(severity="high")}, ""),
        ({"../candidate/new.md": record("Use requests.", supersedes="http")}, ""),
    ],
)
def test_weakening_a_blocking_record_is_a_policy_finding(repo, files, how):
    records = {"http.md": no_requests(), "g.md": gotcha("src", on_read=True)}
    repo.write({f"{DECISIONS}/{name}": text for name, text in records.items()})
    repo.commit({"src/a.py": "", "src/b.py": "", ".repotector/intent.json": {"domain": "shop"}})
    repo.git("switch", "-q", "-c", "pr")
    repo.commit({f"{DECISIONS}/{name}": text for name, text in files.items()})
    found = repo.json("gates", "--base", "main", status=int(bool(how)))["regressions"]
    assert [(each["gate"], how in each["message"]) for each in found] == [("policy", True)] * bool(
        how
    )
