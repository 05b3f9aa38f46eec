"""Pair features that set the scene: how alike two ontologies are, and so what a near name means."""

import math
from collections.abc import Mapping

import numpy as np

from ontorank.adapters.families import FAMILIES
from ontorank.adapters.numeric.arrays import Bools, Floats, Ints
from ontorank.alignment.names.sequences import NameSequences
from ontorank.alignment.task import Task

_FEW = 10
_INDEPENDENT_VARIATION = 0.4
_SLIGHT_CHANGE = 0.83  # a cosine in the name encoder
_CONTRADICTIONS = """labels_clash other_prefix look_alike_words other_function_word
    extra_function_word sibling_words derived_other_meaning other_entry""".split()
# With few matches to judge by, a fifth of them are taken to be named differently.
_USUAL_VARIATION, _USUAL_MATCHES = 0.2, 10


def overlap(task: Task, anchors: Ints) -> Floats:
    """Return, for each family, the share of the smaller side that has an anchor."""
    anchored, *sizes = (
        np.bincount(task.family[entities], minlength=len(FAMILIES))
        for entities in (
            anchors[:, 0],
            task.is_matchable & task.in_target,
            task.is_matchable & ~task.in_target,
        )
    )
    return np.minimum(anchored / np.maximum(np.minimum(*sizes), 1), 1)


def label_variation(
    names: NameSequences, anchors: Ints, features: Mapping[str, Floats], is_likely: Bools
) -> float:
    """Estimate how often the two ontologies give one thing different labels.

    Two releases of one ontology rarely do, so there a different name means a different thing.
    Near misses must not vouch for each other. So a likely pair counts only if it has no unlinked
    word, and all such pairs together count for no more than the anchors do.
    """
    differing = np.not_equal(*names.written_keys[names.lexicon.first_name[anchors.T]]).sum()
    is_linked = is_likely & (features["weakest_link"] > 0.5) & (features["other_head"] == 0)
    linked = min((is_linked & (features["contrasting_words"] == 0)).sum(), len(anchors))
    usual = _USUAL_VARIATION * _USUAL_MATCHES
    return math.sqrt((differing + linked + usual) / (len(anchors) + linked + _USUAL_MATCHES))


def room_for_paraphrase(task: Task, anchor_count: int, variation: float) -> float:
    """Tell from 0 to 1 how far the task is one between independent views of one field.

    Those have some anchors, word some of them differently, and leave many entities open.
    """
    smaller = np.bincount(task.in_target[task.is_matchable], minlength=2).min()
    left_open = max(smaller - anchor_count, 0)
    enough = min(variation / _INDEPENDENT_VARIATION, 1) * min(anchor_count / _FEW, 1)
    return enough * left_open / (left_open + _FEW)


def may_be_paraphrases(features: Mapping[str, Floats]) -> Bools:
    """Tell which pairs of names differ in nothing that is known to tell things apart."""
    is_contradicted = np.any([features[name] < 0 for name in _CONTRADICTIONS], axis=0)
    # "Muscle tissue" may be a muscle, but a door handle is no door.
    is_changed = (features["head_left_over"] < -0.5) | (features["other_meaning"] < 0)
    encoded = np.maximum(features["entities_encoded"], features["names_encoded"])
    return ~is_contradicted & ~(is_changed & (encoded < _SLIGHT_CHANGE))
