"""The register's tables, in SQL that SQLite and PostgreSQL both accept.

Paths and users' text are stored as ASCII JSON, which can hold any file name.
"""

from __future__ import annotations

from repotector.register.backend import Backend, RegisterError

# One entry a version. Add to the end, and never change a released one.
MIGRATIONS = (
    (
        """CREATE TABLE events (
            repo TEXT NOT NULL, seq BIGINT NOT NULL, at BIGINT NOT NULL, kind TEXT NOT NULL,
            visit TEXT NOT NULL, git_user TEXT NOT NULL, data TEXT NOT NULL, hash TEXT NOT NULL,
            PRIMARY KEY (repo, seq))""",
        "CREATE INDEX events_by_kind ON events (repo, kind, seq)",
        "CREATE TABLE chain_ends (repo TEXT PRIMARY KEY, seq BIGINT NOT NULL, hash TEXT NOT NULL)",
        """CREATE TABLE visits (
            repo TEXT NOT NULL, id TEXT NOT NULL, state TEXT NOT NULL, seen BIGINT NOT NULL,
            departure BIGINT NOT NULL, agent_key TEXT NOT NULL, details TEXT NOT NULL,
            PRIMARY KEY (repo, id))""",
        "CREATE INDEX visits_by_state ON visits (repo, state, seen)",
        "CREATE INDEX visits_by_agent ON visits (repo, agent_key, seen)",
        """CREATE TABLE entries (
            repo TEXT NOT NULL, visit TEXT NOT NULL, entry TEXT NOT NULL,
            PRIMARY KEY (repo, visit))""",
        """CREATE TABLE claims (
            repo TEXT NOT NULL, visit TEXT NOT NULL, zone TEXT NOT NULL, reason TEXT NOT NULL,
            since BIGINT NOT NULL, held INTEGER NOT NULL)""",
        "CREATE INDEX claims_by_visit ON claims (repo, visit)",
        """CREATE TABLE touches (
            repo TEXT NOT NULL, visit TEXT NOT NULL, path TEXT NOT NULL, content TEXT NOT NULL,
            since BIGINT NOT NULL, held INTEGER NOT NULL, PRIMARY KEY (repo, visit, path))""",
        """CREATE TABLE marks (
            repo TEXT NOT NULL, visit TEXT NOT NULL, topic TEXT NOT NULL, name TEXT NOT NULL,
            PRIMARY KEY (repo, visit, topic, name))""",
    ),
    (
        "ALTER TABLE visits ADD COLUMN clone TEXT NOT NULL DEFAULT ''",
        """CREATE TABLE work (
            repo TEXT NOT NULL, visit TEXT NOT NULL, state TEXT NOT NULL,
            PRIMARY KEY (repo, visit))""",
    ),
    (
        """CREATE TABLE queue (
            repo TEXT NOT NULL, branch TEXT NOT NULL, place BIGINT NOT NULL,
            submission TEXT NOT NULL, refusal TEXT NOT NULL, PRIMARY KEY (repo, branch))""",
        """CREATE TABLE messages (
            repo TEXT NOT NULL, address TEXT NOT NULL, topic TEXT NOT NULL, branch TEXT NOT NULL,
            at BIGINT NOT NULL, text TEXT NOT NULL, PRIMARY KEY (repo, address, topic))""",
        """CREATE TABLE landers (
            repo TEXT NOT NULL, id TEXT NOT NULL, state TEXT NOT NULL, PRIMARY KEY (repo, id))""",
    ),
)


def create(backend: Backend) -> None:
    with backend:
        backend.run("CREATE TABLE IF NOT EXISTS schema_versions (version INTEGER PRIMARY KEY)")
        upgrade(backend)


def upgrade(backend: Backend) -> None:
    """Apply the migrations that the store lacks.

    Many processes may do this at once, since the version is read again under the lock.
    """
    if _version(backend) == len(MIGRATIONS):
        return
    with backend:
        for number in range(_version(backend), len(MIGRATIONS)):
            for statement in MIGRATIONS[number]:
                backend.run(statement)
            backend.run("INSERT INTO schema_versions VALUES (:version)", version=number + 1)


def missing_tables(backend: Backend) -> list[str] | None:
    """What each table that the store lacks is defined as. None if it lacks more than tables."""
    missing = [each for migration in MIGRATIONS[_version(backend) :] for each in migration]
    tables = [each.removeprefix("CREATE TABLE ") for each in missing]
    return tables if set(tables).isdisjoint(missing) else None


def _version(backend: Backend) -> int:
    version: int = backend.run("SELECT MAX(version) FROM schema_versions")[0][0] or 0
    if version > len(MIGRATIONS):
        raise RegisterError(
            "could not check the register: a later Repotector wrote it",
            "upgrade Repotector (the gates work meanwhile)",
        )
    return version
