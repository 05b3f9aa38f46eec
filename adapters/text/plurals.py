"""Regular English plurals."""

from collections.abc import Iterator

PLURAL_ENDINGS = (
    *(("s", ""), ("ses", "s"), ("xes", "x"), ("zes", "z")),
    *(("ches", "ch"), ("shes", "sh"), ("men", "man"), ("ies", "y")),
)
"""Each plural ending with its singular, as WordNet's morphy(7WN) has them."""


def singulars_and_plurals(word: str) -> Iterator[str]:
    """Yield the word, then every form that a regular ending could make of it, real or not."""
    yield word
    for plural, singular in (*PLURAL_ENDINGS, ("oes", "o")):  # WordNet lists -oes as irregular
        for old, new in ((singular, plural), (plural, singular)):
            if word.endswith(old):
                yield word.removesuffix(old) + new
