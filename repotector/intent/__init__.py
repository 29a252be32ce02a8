"""The policy file, and path globs."""

from repotector.base.errors import RepotectorError
from repotector.base.files import OWN_FOLDER

INTENT_PATH = f"{OWN_FOLDER}/intent.json"
FORMAT_VERSION = 1


class LaterFormatError(RepotectorError):
    """The intent may well be sound, but only a later release can read it."""
