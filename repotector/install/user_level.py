"""The hooks in a person's home folder, for clients that miss a repository's from a subfolder.

Only hooks are installed there. They say nothing outside a repository that is set up, whereas an
MCP server would offer its tools everywhere.
"""

from __future__ import annotations

import json
import os
from contextlib import suppress

from repotector.base.files import read_optional, remove_quietly, write_atomic
from repotector.base.text import encode_path
from repotector.install.clients import Client
from repotector.install.parts import EmptyPlaces
from repotector.install.plan import Edit
from repotector.install.record import FORMAT_VERSION
from repotector.install.settings import JsonSettings
from repotector.install.user_files import read_text


class UserHooks:
    """One client's hooks in the home folder.

    `added` and `removed` raise ValueError, with the reason, for a file that is not safe to edit.
    """

    def __init__(self, client: Client) -> None:
        assert client.user_level and isinstance(client.hooks, JsonSettings)
        folder, name, variable, route = client.user_level
        folder = os.environ.get(variable) or os.path.expanduser(folder)
        self.file = os.path.normpath(os.path.join(folder, name))
        self.part = client.hooks._replace(entries=client.hook_entries(route, reads=False))
        self._record = f"{self.file}.repotector"

    @property
    def is_installed(self) -> bool:
        with suppress(ValueError, OSError):
            edit = self.added()
            return edit.before == edit.after
        return False

    def added(self) -> Edit:
        text = read_text(self.file)
        return Edit(self.file, text, self.part.add(text or ""))

    def removed(self) -> Edit:
        text = read_text(self.file)
        if text is None or "repotector" not in text:
            return Edit(self.file, text, text)
        places = self._empty_places()
        rest = self.part.remove(text, places)
        return Edit(self.file, text, rest if rest or "" in places else None)

    def install(self, edit: Edit) -> None:
        # Only a file with empty places needs a record, in order to get its exact bytes back.
        if edit.before is not None and (places := self.part.empty_places(edit.before)):
            record = {"version": FORMAT_VERSION, "emptyPlaces": places}
            write_atomic(self._record, json.dumps(record).encode())
        self._write(edit.after or "")

    def uninstall(self, edit: Edit) -> None:
        if edit.after is not None or os.path.islink(self.file):
            self._write(edit.after if edit.after is not None else "{}\n")
        else:
            os.remove(self.file)
        remove_quietly(self._record)
        folder, home = os.path.dirname(self.file), os.path.join(os.path.expanduser("~"), "")
        with suppress(OSError):
            while folder.startswith(home):
                os.rmdir(folder)
                folder = os.path.dirname(folder)

    def _write(self, text: str) -> None:
        # Settings are often a link into a repository of dotfiles.
        write_atomic(os.path.realpath(self.file), encode_path(text))

    def _empty_places(self) -> EmptyPlaces:
        try:
            places = json.loads(read_optional(self._record) or b"")["emptyPlaces"]
            return {key: text for key, text in places.items() if isinstance(text, str)}
        except (ValueError, TypeError, KeyError, AttributeError):
            return {}
