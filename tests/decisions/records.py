"""Record files, and short ways to ask about them."""

import yaml

from repotector.decisions.opening import index_for
from repotector.git.repository import Repository

DECISIONS, CANDIDATE = ".repotector/decisions", ".repotector/candidate"


def record(rule, reason="It hurt before.", **fields):
    front_matter = yaml.safe_dump({"type": "Metatron Decision", **fields})
    return f"---\n{front_matter}---\n\n## Pattern\n{rule}\n\n## Rationale\n{reason}\n"


def no_requests(**fields):
    rejected = [{"option": "requests", "why": "no async"}]
    return record("Use httpx.", rejected=rejected, date="2026-03-01", **fields)


def gotcha(scope, **fields):
    return record("Keep the columns in order.", kind="gotcha", scope=scope, **fields)


def listed(repo, *arguments, **options):
    answer = repo.json("decisions", "list", *arguments, **options)
    return {row["id"]: row for row in answer["records"]}


def add(repo, rule, *arguments, **options):
    return repo.json("decisions", "add", rule, "--because", "we must", *arguments, **options)


def is_closed(repo, plan):
    return repo.json("decisions", "check", plan, status=None)["closed"]


def hook_index(repo, *paths):
    """What an agent's hook opens."""
    location = Repository.discover(str(repo.path)).location
    return index_for(location, {"root": ".repotector", "adrFolders": []}, paths)
