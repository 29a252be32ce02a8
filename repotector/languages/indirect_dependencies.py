"""How a package may be installed although no manifest names it."""

from __future__ import annotations

import re
from collections.abc import Iterable

from repotector.languages.dependency_readers import Dependency
from repotector.languages.local_projects import plain_name

LOCK_FILES = {
    "python": ("uv.lock", "poetry.lock", "pdm.lock", "Pipfile.lock", "pylock.toml", "pixi.lock"),
    "javascript": ("package-lock.json", "yarn.lock", "pnpm-lock.yaml", "bun.lock"),
    "java": ("gradle.lockfile",),
}
ALWAYS_INSTALLED = ("pip", "setuptools", "pkg_resources", "distutils", "_typeshed", "__main__")
"""Python modules that an environment or a type checker has without being asked."""

# The modules that well-known packages install, and that their users commonly import.
_BRINGS = {
    "aiohttp": "yarl multidict attr",
    "alembic": "sqlalchemy mako",
    "boto3": "botocore s3transfer jmespath dateutil urllib3",
    "celery": "kombu billiard click dateutil",
    "django": "asgiref sqlparse",
    "djangorestframework": "django",
    "fastapi": "starlette pydantic anyio typing_extensions",
    "flask": "werkzeug jinja2 click itsdangerous markupsafe blinker",
    "httpx": "httpcore anyio certifi idna",
    "jinja2": "markupsafe",
    "matplotlib": "numpy pil packaging dateutil mpl_toolkits",
    "pandas": "numpy dateutil pytz",
    "pydantic": "pydantic_core typing_extensions annotated_types",
    "pytest": "_pytest pluggy packaging",
    "requests": "urllib3 certifi idna charset_normalizer",
    "rich": "pygments markdown_it",
    "scikit-learn": "numpy scipy joblib",
    "scipy": "numpy",
    "sphinx": "docutils jinja2 pygments babel requests packaging",
    "sqlalchemy": "typing_extensions",
    "sqlmodel": "sqlalchemy pydantic",
    "starlette": "anyio",
    "transformers": "numpy huggingface_hub tokenizers safetensors tqdm yaml",
    "typer": "click rich",
}
# Maven groups whose artifacts put no other group's everyday classes on the class path.
_SELF_CONTAINED = (
    r"(junit|org\.junit\.?\w*|org\.assertj|org\.hamcrest|org\.mockito|org\.slf4j|org\.projectlombok"
    r"|com\.google\.code\.gson|com\.google\.guava|com\.fasterxml\.jackson\.core|org\.json"
    r"|org\.apache\.commons|commons-io|commons-codec|org\.postgresql|com\.h2database|joda-time):"
)
_UNREAD_GRADLE = r"\b(libs|deps|projects)\.|\bproject\s*\(|\bfile(s|Tree)\s*\(|\bapply\s+from|\$"


def is_stub(name: str) -> bool:
    """Whether the package holds only the types of another."""
    return name.startswith(("@types/", "types-")) or name.endswith("-stubs")


def bringer(family: str, library: str, declared: Iterable[Dependency]) -> str:
    """A declared dependency that may install the library too. Empty if there is none."""
    for each in declared:
        if family == "python" and each.is_imported and not is_stub(each.name):
            name = plain_name(each.name)
            words = f"{_BRINGS.get(name, '')} {name.replace('-', ' ')} {name.replace('-', '_')}"
            extras = re.findall(r"\[([^\]]*)\]", str(each.details))
            if library.lower() in re.findall(r"\w+", " ".join((words, *extras))):
                return each.name
        elif family == "java" and each.is_imported and not re.match(_SELF_CONTAINED, each.name):
            return each.name
    return ""


def may_declare_unread(manifest: str, text: str, name: str) -> bool:
    """Whether the manifest may provide the package in a way that our readers do not follow."""
    if manifest.endswith((".gradle", ".gradle.kts")):
        return re.search(_UNREAD_GRADLE, text) is not None
    if manifest.endswith("go.mod"):
        # Before Go 1.17, go.mod left out the modules that others require.
        version = re.search(r"(?m)^go\s+1\.(\d{1,4})", text)
        return version is not None and int(version[1]) < 17 and "require" in text
    if "constraints" in manifest.rpartition("/")[2]:
        return False  # It pins versions, and installs nothing.
    if manifest.endswith(("setup.py", ".txt", ".in")):
        return is_named_in(re.sub(r"(?m)(^|\s)#(?!egg).*", "", text), name, "[\"'/=]")
    return False


def is_named_in(text: str, name: str, before: str = r"""[\s"']""") -> bool:
    """Whether a package's name stands in the text, whole and in any spelling of its separators."""
    spelling = "[-_.]".join(map(re.escape, re.split(r"[-_.]", name)))
    return re.search(rf"(?im)(?:^|{before}|node_modules/){spelling}(?![\w/-])", text) is not None
