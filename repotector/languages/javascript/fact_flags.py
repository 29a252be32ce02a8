"""What the extractor notes in a file's facts for the resolver and the gates."""

from repotector.languages.facts import FIRST_PRIVATE_FLAG

DEFAULT = "default"

REQUIRED = FIRST_PRIVATE_FLAG  # Made by `require`, which takes another branch of `exports`.
AUGMENTING = FIRST_PRIVATE_FLAG * 2  # A `declare module`, whose module need not exist.

ONE_VALUE = "one-value"
"""In `Facts.extra`: the file assigns one value to `module.exports`, or has `export =`."""
AUGMENTS = "augments"
"""In `Facts.extra`: the names that each `declare module` adds, by its specifier."""
