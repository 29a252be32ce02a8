"""A PostgreSQL server of our own on loopback, in a folder that goes with it."""

import glob
import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import closing, contextmanager
from pathlib import Path

from tests.support.needs import need_posix

PASSWORD = "open-sesame"
# Debian keeps the server's programs off the PATH.
SEARCH_PATH = os.pathsep.join([os.environ["PATH"], *glob.glob("/usr/lib/postgresql/*/bin")])


def rows_of(url, statement):
    import psycopg2

    with closing(psycopg2.connect(url, application_name="other")) as connection:
        connection.autocommit = True
        (cursor := connection.cursor()).execute(statement)
        return cursor.fetchall() if cursor.description else []


class Server:
    def __init__(self, folder, settings):
        self._folder, self._settings, self._process = folder, settings, None
        self._programs = Path(shutil.which("initdb", path=SEARCH_PATH)).resolve().parent
        # PostgreSQL refuses to run as root.
        self._as = {"cwd": folder, "user": "nobody" if os.geteuid() == 0 else None}
        if self._as["user"]:
            shutil.chown(folder, self._as["user"])
        (folder / "password").write_text(PASSWORD)
        (folder / "password").chmod(0o644)
        options = ("--no-sync", "--no-locale", "--auth=scram-sha-256", "--pwfile=password")
        initdb = [self._programs / "initdb", *options, "-E", "UTF8", "-U", "team", "data"]
        subprocess.run(initdb, check=True, stdout=subprocess.DEVNULL, **self._as)
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]

    def url(self, database="postgres", user="team", password=PASSWORD):
        return f"postgresql://{user}:{password}@127.0.0.1:{self.port}/{database}"

    def execute(self, statement, database="postgres"):
        return rows_of(self.url(database), statement)

    def new_database(self):
        name = f"team_{os.urandom(4).hex()}"
        self.execute(f"CREATE DATABASE {name}")
        return name

    def start(self):
        import psycopg2

        own = {"port": self.port, "listen_addresses": "127.0.0.1", "unix_socket_directories": ""}
        options = [f"--{name}={value}" for name, value in (own | self._settings).items()]
        with open(self._folder / "log", "ab") as log:
            command = [self._programs / "postgres", "-D", "data", *options]
            self._process = subprocess.Popen(command, stdout=log, stderr=log, **self._as)
        while True:
            assert self._process.poll() is None, (self._folder / "log").read_text()
            try:
                return self.execute("SELECT 1")
            except psycopg2.OperationalError:
                time.sleep(0.05)

    def crash(self):
        """An immediate shutdown, with no checkpoint: the next start has to recover."""
        if self._process:
            self._process.send_signal(signal.SIGQUIT)
            self._process.wait()

    @contextmanager
    def down(self):
        self.crash()
        try:
            yield
        finally:
            self.start()

    @contextmanager
    def silent(self, backend=None):
        """New connections, or the one that this `backend` process serves, get no answer."""
        os.kill(backend or self._process.pid, signal.SIGSTOP)
        try:
            yield
        finally:
            os.kill(backend or self._process.pid, signal.SIGCONT)


@contextmanager
def running_server(**settings):
    need_posix()
    with tempfile.TemporaryDirectory(prefix="postgres-") as folder:
        server = Server(Path(folder), settings)
        try:
            server.start()
            yield server
        finally:
            server.crash()
