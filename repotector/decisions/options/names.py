"""When two spellings mean the same package: `Moment.js`, `moment` and `moment/locale/de`."""

from __future__ import annotations

import re
from collections.abc import Iterable, Set
from functools import cache

PYTHON, JAVASCRIPT, GO, JVM, OTHER = "python", "javascript", "go", "jvm", "other"

# Python packages that are installed under one name and imported under another.
_SYNONYMS = (
    "pyyaml=yaml pillow=pil beautifulsoup=beautifulsoup4=bs4 scikit-learn=sklearn pyjwt=jwt "
    "scikit-image=skimage opencv=opencv-python=cv2 pyserial=serial zeromq=pyzmq=zmq pytorch=torch "
    "attrs=attr psycopg2-binary=psycopg2 mysqlclient=mysqldb djangorestframework=rest_framework "
    "pyopenssl=openssl pycryptodome=crypto grpcio=grpc gitpython=git pygithub=github pymupdf=fitz "
    "pynacl=nacl dnspython=dns websocket-client=websocket kafka=kafka-python=confluent_kafka "
    "mongodb=pymongo protobuf=google.protobuf apache-airflow=airflow tortoise-orm=tortoise "
    "paho-mqtt=paho"
)

# Packages that are a use of a product whose name they do not bear.
_CLIENTS = {
    "redis": "ioredis aioredis django-redis jedis",
    "rabbitmq": "pika aio-pika amqplib",
    "mongodb": "mongoose mongoengine",
    "mysql": "mysql2 pymysql aiomysql mysqlclient mysql-connector-python",
    "postgres": "postgresql psycopg psycopg2 asyncpg pg",
    "postgresql": "postgres psycopg psycopg2 asyncpg pg",
    "sqlite": "sqlite3 aiosqlite better-sqlite3",
    "kafka": "aiokafka",
    "memcached": "pymemcache pylibmc",
    "moment": "moment-timezone",
    "redux": "react-redux @reduxjs/toolkit",
}
# Products that are reached through another's clients.
_COMPATIBLE = frozenset(
    "valkey keydb dragonfly upstash mariadb tidb planetscale aurora cockroachdb timescaledb "
    "supabase neon libsql turso redpanda ferretdb documentdb rtk".split()
)


@cache
def _synonyms() -> dict[str, list[str]]:
    """All the names of each package that has several, by the key of each name."""
    groups = (group.split("=") for group in _SYNONYMS.split())
    return {key_of(name): names for names in groups for name in names}


def without_utf16_bytes(text: str) -> str:
    """`text` without the mark and the zero bytes of UTF-16, which PowerShell's `>` writes."""
    return text.replace("\0", "").lstrip("\ufeff\ufffd")


def words_of(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.lower())


def key_of(name: str) -> str:
    """The normal form of a name, which all its spellings share."""
    key = "".join(words_of(name))
    return key[:-2] if key.endswith("js") and len(key) > 4 else key


def keys_within(text: str) -> set[str]:
    """The key of every name that `text` may hold."""
    words = words_of(text)
    runs = (words[start : start + size] for start in range(len(words)) for size in (1, 2, 3))
    return {key_of("".join(run)) for run in runs}


def with_clients(names: tuple[str, ...], kept: Set[str]) -> tuple[str, ...]:
    """`names` and their client libraries, unless the choice, whose keys are `kept`, needs those."""
    clients = []
    for name in names:
        family = _CLIENTS.get(key_of(name), "").split()
        if kept.isdisjoint((*_COMPATIBLE, *map(key_of, (name, *family)))):
            clients += family
    return tuple(dict.fromkeys((*names, *clients)))


def package_keys(specifier: str, ecosystem: str) -> set[str]:
    """The key of every name that an import or a dependency is a use of."""
    if ecosystem == JAVASCRIPT:
        return _javascript_keys(specifier.removeprefix("node:").removeprefix("npm:"))
    parts = re.split("/" if ecosystem == GO else r"[./:\\]+", specifier.strip("<>"))
    keys = _beginnings(parts)
    if ecosystem == GO and "." in parts[0]:
        project = parts[:3][-1]
        bare = re.sub(r"^go-|-go$|\.v\d+$", "", project)
        keys |= set(map(key_of, ("".join(parts[1:3]), project, bare, parts[0].partition(".")[0])))
        keys -= {"github", "gitlab", "golang", "google", "go"}
    elif ecosystem == JVM:
        artifact = specifier.partition(":")[2]
        keys |= set(map(key_of, (*parts[1:3], artifact, artifact.partition("-")[0])))
    elif ecosystem == PYTHON:
        keys |= {key_of(alias) for key in keys for alias in _synonyms().get(key, ())}
        keys |= {f"python{key}" for key in keys} | {key.removeprefix("python") for key in keys}
    return keys - {""}


def _javascript_keys(specifier: str) -> set[str]:
    parts = specifier.split("/")
    if parts[0] == "@types":
        return {key_of(specifier)}
    keys = _beginnings(parts)
    # `@tanstack/react-query` is React Query, but `@sentry/node` is not Node.
    if specifier.startswith("@") and "-" in "".join(parts[1:2]):
        keys.add(key_of(parts[1]))
    if parts[0].startswith(("lodash.", "lodash-es")):
        keys.add("lodash")
    return keys - {""}


def _beginnings(parts: list[str]) -> set[str]:
    return {key_of("".join(parts[:length])) for length in range(1, len(parts) + 1)}


def trigger_words(names: Iterable[str]) -> set[str]:
    """Words to search for cheaply: any text that uses one of `names` holds one of them."""
    triggers = set()
    for name in names:
        key = key_of(name)
        spellings = (name, re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name), *_synonyms().get(key, ()))
        triggers |= {word for spelling in spellings for word in words_of(spelling)[:1]}
        triggers |= {key, f"{key}js", key.removeprefix("python")}
    return triggers
