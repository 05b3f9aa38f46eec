"""Individuals matched by their values, on made-up records whose truth is known."""

import numpy as np
import pytest
import rdflib

from ontorank import load
from ontorank.adapters.ontology import local_name
from ontorank.alignment.candidates.value_table import value_words
from ontorank.alignment.candidates.values import compare_values
from ontorank.alignment.task import Task
from tests.record_samples import books, people, record_task
from tests.syntax_samples import PREFIXES


def task_of(*turtles):
    graphs = (
        rdflib.Graph().parse(data=f"{PREFIXES} @prefix : <http://{side}.org/> . {turtle}")
        for side, turtle in zip("ab", turtles, strict=True)
    )
    return Task(*map(load, graphs))


def pair(task, source, target):
    iris = task.iris.tolist()
    return np.array([[iris.index(f"http://a.org/{source}"), iris.index(f"http://b.org/{target}")]])


def likely(task, least=0.5):
    values = compare_values(task)
    pairs = values.pairs[values.found.probability > least]
    return [tuple(map(local_name, task.iris[row])) for row in pairs]


@pytest.mark.parametrize("kind", [people, books])
def test_noisy_records_under_other_properties_are_matched(kind):
    task = record_task(kind, 400, seed=7)
    sides = ({local_name(iri) for iri in side.iris} for side in (task.source, task.target))
    common = set.intersection(*sides) - {"Record"}
    found = likely(task)
    right = sum(source == target for source, target in found)
    assert right > 0.97 * len(found)
    assert right > 0.85 * len(common)


def test_the_properties_that_correspond_are_learned():
    model = compare_values(record_task(books, 200, seed=7))._model
    paths = [[model.table.paths[field] for field in pair.fields] for pair in model.field_pairs]
    named = {tuple("/".join(map(local_name, path.split())) for path in pair) for pair in paths}
    assert named >= {("title", "heading"), ("author/name", "by"), ("pages", "extent")}


def test_households_and_equal_serial_numbers_make_no_matches():
    assert not likely(record_task(people, 600, overlap=0, seed=7), 0.7)
    numbered = "".join(f':n{n} a :Row ; :id "R-{n}" .' for n in range(50))
    assert not likely(task_of(numbered, numbered), 0.05)


def test_different_birth_years_count_against_namesakes():
    task = task_of(
        ':a a :P ; :name "John Smith" ; :born 1950 . :b a :P ; :name "Ada King" ; :born 1815 .',
        ':a a :P ; :label "John Smith" ; :year 1982 . :b a :P ; :label "King, Ada" ; :year 1815 .',
    )
    found = compare_values(task)
    smiths, kings = (found.evidence(pair(task, name, name)) for name in "ab")
    assert smiths.conflict > 1 > kings.conflict
    assert smiths.probability < 0.5 < kings.probability


def test_a_shared_birthplace_says_nothing():
    town = ':v a :Place ; rdfs:label "Ulm" . :p a :Person ; :bornIn :v ; rdfs:label '
    task = task_of(town + '"Albert Einstein" .', town + '"Hildegard Knef" .')
    assert compare_values(task).evidence(pair(task, "p", "p")).probability < 0.2


def test_any_pairs_can_be_scored():
    task = record_task(people, 100)
    found = compare_values(task)
    assert np.array(found.evidence(found.pairs)) == pytest.approx(np.array(found.found))
    assert not np.any(found.evidence(pair(task, "Record", "Record")))


@pytest.mark.parametrize(
    "other", [":A a owl:Class .", ":x a :A .", ':x a :A ; :p "?" .', ':x a :A ; :q "else" .']
)
def test_a_side_with_nothing_to_compare_gives_nothing(other):
    task = task_of(':x a :A ; :p "some text" .', other)
    found = compare_values(task)
    assert not len(found.pairs)
    assert not np.any(found.evidence(pair(task, "A", "A")))


@pytest.mark.parametrize(
    ("one", "other", "equal"),
    [
        ("310/652-3100", "(310) 652 3100", True),
        ("1879-03-14T00:00:00Z", "14 March 1879", True),
        ("1.50", "15e-1", True),
        ("Gödel, Kurt", "KURT GODEL", True),
        ("-1.5", "1.5", False),
        ("watt per kelvin", "kelvin per watt", False),
    ],
)
def test_notation_makes_no_difference(one, other, equal):
    assert (value_words(one) == value_words(other)) == equal
