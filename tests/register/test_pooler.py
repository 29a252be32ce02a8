"""The team's register behind PgBouncer, which hands one connection to many clients in turn."""

import os
import socket
import subprocess
import tempfile
import time
from pathlib import Path

import pytest

from repotector.register.team import URL_VARIABLE
from tests.support.needs import need
from tests.support.postgres import PASSWORD, rows_of
from tests.support.visits import Visitor

SETTINGS = """
[databases]
postgres = host=127.0.0.1 port={server} user=team password={password} dbname={database}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {port}
unix_socket_dir =
auth_type = any
pool_mode = transaction
default_pool_size = 1
"""


@pytest.fixture
def pooled_url(postgres):
    program = need("pgbouncer", os.pathsep.join([os.environ["PATH"], "/usr/sbin"]))
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    url = f"postgresql://team@127.0.0.1:{port}/postgres"
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        file = Path(folder, "pgbouncer.ini")
        values = {"server": postgres.port, "database": postgres.new_database(), "port": port}
        file.write_text(SETTINGS.format(password=PASSWORD, **values))
        user = "nobody" if os.geteuid() == 0 else None
        with subprocess.Popen([program, "--quiet", file], user=user) as pooler:
            while not _is_listening(port):
                assert pooler.poll() is None
                time.sleep(0.05)
            yield url
            pooler.kill()


def _is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def session_state(url):
    settings = rows_of(url, "SELECT name, setting FROM pg_settings")
    return settings, rows_of(url, "SELECT name FROM pg_prepared_statements")


def test_nothing_of_ours_stays_on_a_pooled_connection(shop, pooled_url, monkeypatch):
    before = session_state(pooled_url)
    monkeypatch.setenv(URL_VARIABLE, pooled_url)
    ada, bo = Visitor(shop, "ada"), Visitor(shop, "bo")
    assert shop.json("claim", "src", "--visit", ada.id)["granted"]
    assert not shop.json("claim", "src/cart.py", "--visit", bo.id, status=1)["granted"]
    shop.run("register", "--verify")
    assert session_state(pooled_url) == before
