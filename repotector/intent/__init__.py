"""The policy file, and path globs."""

from repotector.base.files import OWN_FOLDER

INTENT_PATH = f"{OWN_FOLDER}/intent.json"
FORMAT_VERSION = 1
