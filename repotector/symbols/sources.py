"""Reads the models and the text of a snapshot's files, only as a question needs them."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping

from repotector.atlas.atlas import Atlas
from repotector.atlas.blob_cache import Scan
from repotector.atlas.files import File
from repotector.base.text import normalised
from repotector.languages.extraction import PARSE_LIMIT
from repotector.languages.facts import PARSED, PARTIAL
from repotector.languages.model.extraction import UNREAD, stored_model
from repotector.languages.model.file_model import FileModel
from repotector.languages.model.focus import DECLARATIONS_ONLY, word_pattern
from repotector.languages.registry import LANGUAGES, extension_of, symbol_family

_MODELS = Scan("symbols", stored_model, limit=PARSE_LIMIT)


class Sources:
    """The files of one snapshot that have symbols."""

    def __init__(self, atlas: Atlas, sibling: Sources | None = None) -> None:
        """What was read for `sibling`, another snapshot, is not read again."""
        self._atlas = atlas
        self._models: dict[str, FileModel] = {}
        self._families: dict[str, list[File]] = {}
        self._texts: dict[str, bytes] = sibling._texts if sibling else {}

    def model(self, path: str) -> FileModel:
        """The file's declarations."""
        if path not in self._models:
            self.models({path: DECLARATIONS_ONLY})
        return self._models[path]

    def load(self, paths: Iterable[str]) -> None:
        """Reads the declarations of many files at once, which uses all cores."""
        self.models({path: DECLARATIONS_ONLY for path in paths if path not in self._models})

    def models(self, focuses: Mapping[str, str]) -> dict[str, FileModel]:
        """The model of each of these files, with the references in its focus."""
        readable = (file.path for file in self._readable(focuses))
        variants = {path: f"{extension_of(path)} {focuses[path]}" for path in readable}
        rows = self._atlas.scan(_MODELS, variants)
        models = dict.fromkeys(focuses, UNREAD)
        models.update((path, FileModel.from_plain(row)) for path, row in rows.items())
        self._models.update(models)
        return models

    def text(self, path: str) -> bytes:
        """The source as the extractor sees it. Empty if there is none."""
        return b"".join(map(self._text, self._readable([path])))

    def mentioning(self, words: Collection[str], like: str) -> list[str]:
        """The files that spell one of the words, among those in the language of the file `like`."""
        family = symbol_family(like)
        if family not in self._families:
            extensions = (
                e for it in LANGUAGES if it.module == family for e in it.extensions.split()
            )
            paths = [path for each in extensions for path in self._atlas.named(f"*.{each}")]
            self._families[family] = self._readable(paths)
        return self._spelling(words, self._families[family])

    def mentioning_among(self, words: Collection[str], paths: Iterable[str]) -> list[str]:
        return self._spelling(words, self._readable(paths))

    def _spelling(self, words: Collection[str], files: list[File]) -> list[str]:
        if not words:
            return []
        search = word_pattern(words).search
        return [file.path for file in files if search(self._text(file))]

    def _readable(self, paths: Iterable[str]) -> list[File]:
        files = self._atlas.files(filter(symbol_family, paths))
        return [file for file in files if file.state in (PARSED, PARTIAL)]

    def _text(self, file: File) -> bytes:
        if file.oid not in self._texts:
            data = self._atlas.blobs.read(self._atlas.snapshot, file.oid, place=file.path)
            self._texts[file.oid] = normalised(data)
        return self._texts[file.oid]
