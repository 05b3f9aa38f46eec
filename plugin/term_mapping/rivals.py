"""How a term stands against the other candidates for its text."""

import numpy as np
from scipy.sparse import csr_array

from ontorank.adapters.numeric.arrays import Floats, Ints, group_sum, pair_keys, run_starts
from ontorank.adapters.numeric.sparse import row_entries
from ontorank.alignment.task import Task

_CLEAR_LEAD = 0.3
_TIE = 0.02
_TEMPERATURE = 0.15


def rivalry(task: Task, text: Ints, term: Ints, features: dict[str, Floats]) -> dict[str, Floats]:
    """Return the features that compare each row with the others of its `text`, which is sorted."""
    starts = run_starts(text)
    group = np.searchsorted(text[starts], text)
    read = 1 + features["share_unread"]
    meaning = features["text_meaning_covered"] * read
    scores = {
        "promise": features["promise"],
        "likeness": features["likeness"] * (1 + read) / 2,
        "term_cosine": features["term_cosine"] * (1 + read) / 2,
        "whole_text_cosine": features["whole_text_cosine"],
        "meaning": meaning * features["name_meaning_covered"],
        "longest_within": features["text_covered"] * read * features["name_all_linked"],
        "whole_letters": features["whole_letters_alike"],
        "named": features["text_in_names"],
        "described": features["text_described"],
    }
    found = {}
    for name, lead in zip(
        scores, _leads(np.array(list(scores.values())), starts, group), strict=True
    ):
        found[f"{name}_behind"] = np.maximum(np.minimum(lead, 0), -2 * _CLEAR_LEAD)
        found[f"{name}_ahead"] = np.minimum(np.maximum(lead, 0), _CLEAR_LEAD)

    # Among the terms that have as much of the text as any, the plainest or most general is meant.
    is_tied = meaning >= np.maximum.reduceat(meaning, starts)[group] - _TIE
    found["ties"] = is_tied * np.log(np.bincount(group, is_tied)[group])
    breakers = "name_meaning_covered", "label_in_text", "descendants", "name_count"
    leads = _leads(np.array([features[name] for name in breakers]) * is_tied, starts, group)
    leads = is_tied * leads.clip(-0.5, 0.5)
    found |= {f"tie_by_{name}": lead for name, lead in zip(breakers, leads, strict=True)}

    # A text that fits several siblings alike means what they have in common.
    promise = features["promise"]
    share = np.exp((promise - np.maximum.reduceat(promise, starts)[group]) / _TEMPERATURE)
    share /= np.bincount(group, share)[group]
    child, parent = _related(task.parents, text, term)
    lower, upper = _related(task.three_above, text, term)
    # A subtype is not meant if its ancestor has all that was typed, unless that is its very name.
    has_all = (features["text_all_linked"] * read * features["text_in_names"] > 1 - _TIE)[upper]
    has_all &= np.maximum(features["same_letters"], features["same_words"])[lower] == 0
    return found | {
        "share_of_promise": share,
        "children_fit": group_sum(parent, share[child], len(term)),
        "descendants_fit": group_sum(upper, share[lower], len(term)),
        "ancestors_fit": group_sum(lower, share[upper], len(term)),
        "ancestor_will_do": -1.0 * (np.bincount(lower, has_all, len(term)) > 0),
    }


def _leads(scores: Floats, starts: Ints, group: Ints) -> Floats:
    """For each row of scores, subtract from each the best other one of its group, or else 0."""
    best = np.maximum.reduceat(scores, starts, axis=1)[:, group]
    is_only_best = (scores == best) & (np.add.reduceat(scores == best, starts, 1)[:, group] == 1)
    others = np.maximum.reduceat(np.where(is_only_best, 0, scores), starts, axis=1)
    return scores - others[:, group]


def _related(above: csr_array, text: Ints, term: Ints) -> tuple[Ints, Ints]:
    """Return each two rows of one text of which the second's term lies `above` the first's."""
    lower, places = row_entries(above, term)
    own, wanted = pair_keys(text, term), pair_keys(text[lower], above.indices[places])
    order = np.argsort(own)
    upper = order[np.minimum(np.searchsorted(own, wanted, sorter=order), len(own) - 1)]
    is_found = own[upper] == wanted
    return lower[is_found], upper[is_found]
