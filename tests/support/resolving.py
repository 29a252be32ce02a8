"""Short readings of a repository's atlas, for the tests of each language."""

from repotector.languages.extraction import extract


def links(repo, path):
    """The names that `path` takes from each file that it links to."""
    taken = {}
    for link in repo.atlas()[path].get("imports", ()):
        taken.setdefault(link["path"], set()).update(link.get("names", ()))
    return taken


def unresolved(repo):
    rows = repo.atlas().items()
    return {(path, each["specifier"]) for path, row in rows for each in row.get("unresolved", ())}


def outline(row):
    return [(each["name"], each["kind"], each["signature"]) for each in row["definitions"]]


def purposes(repo, path):
    facts = extract((repo.path / path).read_bytes(), path.rpartition(".")[2])
    return {each.name: each.purpose for each in facts.definitions if each.purpose}
