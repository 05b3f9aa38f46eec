"""The second paper's baseline: Wu and Palmer's similarity in WordNet's hierarchy."""

from functools import cache

import numpy as np

from ontorank.adapters.evidence.wordnet.database import wordnet

_ROOT = -1  # above every hierarchy, at depth 1


def senses(word: str) -> list[int]:
    lexicon = wordnet()
    return lexicon.senses.of(lexicon.lemmas([word]))[1].tolist()


def wu_palmer(first: str, second: str) -> float:
    """The best over both words' senses; NaN if WordNet lacks one."""
    return max((_between(a, b) for a in senses(first) for b in senses(second)), default=np.nan)


def _between(one: int, other: int) -> float:
    ups, downs = _steps_up(one), _steps_up(other)
    return max(
        2 * _depth(shared) / (2 * _depth(shared) + ups[shared] + downs[shared])
        for shared in ups.keys() & downs.keys()
    )


def _parents(synset: int) -> list[int]:
    return wordnet().hypernyms.of(np.array([synset]))[1].tolist() or [_ROOT]


@cache
def _depth(synset: int) -> int:
    return 1 if synset == _ROOT else 1 + max(map(_depth, _parents(synset)))


@cache
def _steps_up(synset: int) -> dict[int, int]:
    steps = {synset: 0}
    for parent in _parents(synset) if synset != _ROOT else ():
        for ancestor, count in _steps_up(parent).items():
            steps[ancestor] = min(count + 1, steps.get(ancestor, count + 1))
    return steps
