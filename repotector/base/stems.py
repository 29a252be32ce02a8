"""Reduces an English word in lower case, so that its forms meet."""

_ENDINGS = (("ations", "ation", "ing", "ies", "ied", "ers", "er", "ed", "s"), ("e", "y"))
_SHORTEST_STEM = 3


def singular(word: str) -> str:
    """The word without its plural ending.

    For names, where `order` and `ordering` are different things and only number may vary.
    """
    return f"{word[:-3]}y" if word.endswith("ies") else word.removesuffix("s")


def stem(word: str) -> str:
    """The word without its inflection.

    For prose, where `retry`, `retries` and `retried` are about the same thing.
    """
    for endings in _ENDINGS:
        stems = (word.removesuffix(each) for each in endings if word.endswith(each))
        word = next((each for each in stems if len(each) >= _SHORTEST_STEM), word)
    return word[:-1] if len(word) > _SHORTEST_STEM and word[-1] == word[-2] else word
