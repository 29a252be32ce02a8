"""Java's own imports: those that name a class whose source is here."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from posixpath import basename

from benchmarks.truth.own_imports.sources import OwnImport, Sources, bare_code

ENDINGS = (".java",)


def own_imports(sources: Sources) -> Iterator[OwnImport]:
    code = {path: bare_code(sources.text(path)) for path in sources.built(*ENDINGS)}
    classes = defaultdict(list)
    for path, text in code.items():
        for package in re.findall(r"(?m)^package ([\w.]+);", text):
            classes[f"{package}.{basename(path).removesuffix('.java')}"].append(path)
    for path, text in code.items():
        for specifier in re.findall(r"(?m)^import (?:static )?([\w.]+?)(?:\.\*)?;", text):
            outermost = re.match(r"(?:[a-z]\w*\.)*\w+", specifier)[0]
            files = classes.get(outermost, [])
            if not files or path in files:
                continue
            found = OwnImport(path, specifier, frozenset(files))
            if len(files) == 1:
                name = specifier.rpartition(".")[2]
                declaration = rf"\b(?:class|interface|enum|record|static [^=(;{{]*) {name}\b"
                needed = ((files[0], name),) if re.search(declaration, code[files[0]]) else ()
                found = found._replace(needed_file=files[0], needed_names=needed)
            yield found
