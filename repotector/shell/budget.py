"""The limits on what one command line may hold or expand to."""

from repotector.base.errors import RepotectorError

MOST_CHARACTERS = 1_000_000
MOST_WORDS = 5000
DEEPEST = 20


class LimitError(RepotectorError):
    def __init__(self, limit: str) -> None:
        super().__init__(f"the command has over {limit}")


class Budget:
    """How many characters and words may still be read for one line, counting what it expands to."""

    def __init__(self) -> None:
        self._characters, self._words = MOST_CHARACTERS, MOST_WORDS

    def spend(self, characters: int = 0, words: int = 0, depth: int = 0) -> None:
        self._characters -= characters
        self._words -= words
        if self._characters < 0:
            raise LimitError(f"{MOST_CHARACTERS:,} characters")
        if self._words < 0:
            raise LimitError(f"{MOST_WORDS:,} words")
        if depth > DEEPEST:
            raise LimitError(f"{DEEPEST} levels of nesting")

    @property
    def is_ample(self) -> bool:
        """Whether there is room to read a loop's body once more."""
        return self._words > MOST_WORDS // 2 and self._characters > MOST_CHARACTERS // 2
