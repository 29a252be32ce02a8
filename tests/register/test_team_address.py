import pytest
from psycopg2.extensions import parse_dsn

from repotector.register.postgres_tls import tls_default
from repotector.register.team import URL_SETTING, URL_VARIABLE, team_url
from tests.support.needs import linux_only
from tests.support.postgres import PASSWORD
from tests.support.visits import Visitor, location_of

URL = "postgresql://127.0.0.1/never-connected-to"
SETTING = f"[Repotector]\n\tRegisterURL = {URL}\n"


@pytest.mark.parametrize(
    ("variable", "expected"),
    [
        ("", URL),
        (f"${URL_VARIABLE}", URL),
        (f"${{env:{URL_VARIABLE}}}", URL),
        (f"{URL}-2\r\n", f"{URL}-2"),
        ("local", ""),
    ],
)
def test_the_environment_goes_before_git_config(repo, monkeypatch, variable, expected):
    repo.git("config", URL_SETTING, URL)
    monkeypatch.setenv(URL_VARIABLE, variable)
    assert team_url(location_of(repo)) == expected


@pytest.mark.parametrize("name", ["work.inc", "my work; old.inc"])
def test_a_file_that_the_user_includes_counts(repo, private_home, name):
    (private_home / name).write_text(SETTING)
    repo.git("config", "--global", f"includeIf.gitdir:{repo.path}/.path", f"~/{name}")
    assert team_url(location_of(repo)) == URL


def test_no_file_of_the_repository_can_name_the_database(repo):
    intent = {"domain": "shop", "registerUrl": URL}
    repo.commit(
        {".gitconfig": SETTING, ".env": f"{URL_VARIABLE}={URL}", ".repotector/intent.json": intent}
    )
    repo.git("config", "include.path", "../.gitconfig")
    assert repo.git("config", URL_SETTING) == URL
    assert team_url(location_of(repo)) == ""


@pytest.mark.parametrize("password", ["kept-quiet", "kept@quiet", "kept/quiet", "kept%quiet"])
def test_a_wrong_password_is_never_shown_or_stored(shop, postgres, monkeypatch, password):
    monkeypatch.setenv(URL_VARIABLE, postgres.url(password=password))
    error = shop.run("register", status=2).stderr
    assert "authentication failed" in error or "percent-encoded" in error
    stored = b"".join(file.read_bytes() for file in shop.path.rglob("*") if file.is_file())
    assert "quiet" not in error and password.encode() not in stored


def test_doctor_checks_the_connection_from_git_config(shop, postgres):
    def examined():
        done = shop.json("doctor", status=None)
        assert PASSWORD not in str(done)
        return next(each for each in done["checks"] if each["id"] == "register")

    shop.git("config", URL_SETTING, postgres.url())
    ada = Visitor(shop, "ada")
    assert (check := examined())["status"] == "green" and "PostgreSQL" in check["detail"]
    with postgres.down():
        ada.run("depart")
        assert (check := examined())["status"] == "red" and "1 event kept" in check["detail"]


@pytest.mark.parametrize(
    ("url", "variables", "is_tls_added"),
    [
        ("postgresql://db.example.com/team", {}, True),
        ("postgresql://192.0.2.1/team", {}, True),
        ("postgresql://localhost,db.example.com/team", {}, True),
        ("postgresql://localhost/team?hostaddr=192.0.2.1", {}, True),
        ("postgresql:///team", {"PGHOST": "db.example.com"}, True),
        ("postgresql://db.example.com/team", {"PGSSLMODE": "prefer"}, True),
        ("postgresql://db.example.com/team", {"PGSSLMODE": "verify-full"}, False),
        ("postgresql://db.example.com/team?sslmode=disable", {}, False),
        ("postgresql://db.example.com/team?sslrootcert=system", {}, False),
        ("postgresql:///team", {"PGSERVICE": "plain"}, True),
        ("postgresql:///team", {"PGSERVICE": "defined-elsewhere"}, True),
        ("postgresql://db.example.com/team", {"PGSERVICE": "strict"}, False),
        ("postgresql://localhost/team", {}, False),
        ("postgresql://[::1]/team", {}, False),
        ("postgresql:///team?host=/run/postgresql", {}, False),
    ],
)
def test_another_machine_is_reached_over_tls(tmp_path, monkeypatch, url, variables, is_tls_added):
    services = "[plain]\nhost=db.example.com\n[strict]\nsslmode=verify-full\n"
    (tmp_path / "services").write_text(services)
    monkeypatch.setenv("PGSERVICEFILE", str(tmp_path / "services"))
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert tls_default(parse_dsn(url)) == ({"sslmode": "require"} if is_tls_added else {})


@linux_only
def test_a_server_without_tls_is_refused_until_the_url_allows_it(shop, postgres, monkeypatch):
    # This spelling of the loopback address passes for the name of another machine.
    url = postgres.url().replace("127.0.0.1", "127.1")
    monkeypatch.setenv(URL_VARIABLE, url)
    assert "sslmode=disable" in shop.run("register", status=2).stderr
    monkeypatch.setenv(URL_VARIABLE, f"{url}?sslmode=disable")
    shop.run("register")
