import pytest

from benchmarks.near_misses import only_children

FEATURES = """other_entry other_meaning derived_other_meaning sibling_words adjective_for_noun
    closing_adjective other_ordinal""".split()


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("Monday meeting", "Tuesday meeting", {"other_meaning": -1, "sibling_words": -1}),
        ("marine biology", "marine biologist", {"derived_other_meaning": -1}),
        ("bus stop", "bus", {"other_entry": -1}),
        ("larynx muscle", "laryngeal muscle", {"adjective_for_noun": 1}),
        ("iliac vein left", "left iliac vein", {"closing_adjective": 1}),
        ("2nd floor", "two floors", {"other_ordinal": -1}),
        ("2nd floor", "second floor", {}),
        ("car dealership", "automobile dealership", {}),
    ],
)
def test_what_the_dictionary_says(one, other, expected):
    candidates = only_children(one, other)
    row = candidates.pairs.tolist().index([0, candidates.task.first_target])
    found = {name: candidates.plain_features[name][row] for name in FEATURES}
    assert {name: value for name, value in found.items() if value} == expected
