"""The values that describe a task's individuals, and how far two individuals' values agree.

A field is a path from an individual to a value, on one side of the task: a property, or a link to
another node and then a property of that node.
"""

import re
import unicodedata
from enum import IntEnum

import numpy as np
from rapidfuzz import fuzz
from rapidfuzz.process import cpdist
from scipy.sparse import csr_array, hstack

from ontorank.adapters.numeric.arrays import (
    Bools,
    Ints,
    distinct,
    expand_ranges,
    numbered,
    pair_keys,
    place_in_run,
    ranked_pairs,
    split_keys,
    strings,
)
from ontorank.adapters.numeric.sparse import (
    column_counts,
    entry_rows,
    from_entries,
    paired_dots,
    present,
    row_sums,
    scaled_rows,
    unit_rows,
    weigh_columns,
)
from ontorank.adapters.text.idf import idf
from ontorank.alignment.task import Task

_LONGEST_VALUE = 200  # characters; a longer text describes, and does not identify
_MOST_VALUES = 4  # of one individual in one field
_MOST_LINKS = 12  # that are followed from one individual
_SIMILAR, _PARTLY_SIMILAR = 84, 60  # the percentage of characters that two values share
_SERIAL_GAP = 20  # numbers that lie closer together than this are counted off, as ids or years are
_YEAR_DIGITS = 4  # numbers no longer than this are too few to identify anything
_NUMBER = re.compile(r"[+-]?(?:\d{1,15}(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d{1,2})?")
_TOKEN = re.compile(r"\d+|[^\W\d_]+")
# Apostrophes, accents, and the midnight of a date that is written as a time.
_IGNORED = re.compile("['’\u0300-\u036f]|(?<=\\d)t00:00:00(?:\\.0+)?z?$")
_MONTHS = "january february march april may june july august september october november december"
_MONTH_NUMBER = {
    name: str(number)
    for number, month in enumerate(_MONTHS.split(), 1)
    for name in (month, month[:3])
}
_INVERTED_NAME = re.compile(r"([^,\d]+), ([^,\d]+)")  # "Lovelace, Ada"
_YEAR = re.compile(r"\b[12]\d{3}\b")


class Closeness(IntEnum):
    """How far two values agree, the closest first."""

    EQUAL = 0  # but for case, punctuation and the notation of numbers and dates
    CONTAINED = 1  # one has all the other's words, as a date has its year
    SIMILAR = 2
    PARTLY_SIMILAR = 3
    DIFFERENT = 4
    MISSING = 5


class Shape(IntEnum):
    """The way from an individual to a field's values."""

    OWN = 0
    LINKED = 1  # through a node that the individual points to
    OWNER = 2  # through the only node that points to the individual, as to its address


def value_words(text: str) -> list[str]:
    """Return a value's words and numbers, spelt alike whatever the notation."""
    if _NUMBER.fullmatch(text):
        return [f"{float(text):.15g}"]
    text = _IGNORED.sub("", unicodedata.normalize("NFKD", text).casefold())
    if inverted := _INVERTED_NAME.fullmatch(text):
        text = f"{inverted[2]} {inverted[1]}"
    words = [word.lstrip("0") or "0" for word in _TOKEN.findall(text)]
    if len(words) <= 3 and _YEAR.search(text):
        return sorted(_MONTH_NUMBER.get(word, word) for word in words)  # a date, in any order
    return words


class ValueTable:
    """Rows of (field, individual, value), sorted in that order.

    Attributes
    ----------
    paths : list of str
        The IRIs along each field's path, with spaces between. "^" marks a step backwards.
    shapes, in_target : ndarray
        Each field's `Shape`, and its side.
    words : csr_array
        Values by words, weighted so that the product of two rows is their TF-IDF cosine.
    """

    def __init__(self, task: Task) -> None:
        owner = task.numbers(lambda side: side.values.owner)
        texts, text = numbered(task.joined(lambda side: side.values.text))
        spelt = [" ".join(value_words(t)) if len(t) <= _LONGEST_VALUE else "" for t in texts]
        values, value_of_text = numbered(spelt, known=[""])
        predicates, predicate = numbered(task.joined(lambda side: side.values.predicate))
        own = np.column_stack([owner, predicate, value_of_text[text]])[value_of_text[text] > 0]

        # A step is 0 for none, 1 + a property's number forwards, and that + size backwards.
        steps = _steps(task)
        step, row = rows_of(steps[:, 2], own[:, 0])
        individual = np.append(own[:, 0], steps[step, 0])
        value = np.append(own[:, 2], own[row, 2])
        paths = np.append(own[:, 1], pair_keys(steps[step, 1], own[row, 1]))
        keys, field = np.unique(2 * paths + task.in_target[individual], return_inverse=True)
        first_step, last = split_keys(keys // 2)
        self.in_target: Bools = keys % 2 == 1
        names = ["", *(task.iris + " "), *("^" + task.iris + " ")]
        self.paths = [names[s] + predicates[p] for s, p in zip(first_step, last, strict=True)]
        is_linked = np.array([" " in path for path in self.paths], dtype=bool)
        self.shapes: Ints = np.where(first_step > task.size, Shape.OWNER, is_linked)

        # A value that an individual has twice, as its label and its name, is one piece of evidence.
        # It stays in the field of the shortest path, and then in the most used one.
        by_preference = np.lexsort((-np.bincount(field)[field], self.shapes[field]))
        keys = pair_keys(individual, value)[by_preference]
        rows = by_preference[np.unique(keys, return_index=True)[1]]
        rows = rows[np.argsort(field[rows], kind="stable")]
        rows = rows[task.is_matchable[individual[rows]]]
        rows = rows[place_in_run(pair_keys(field[rows], individual[rows])) < _MOST_VALUES]
        self.field, self.individual, self.value = field[rows], individual[rows], value[rows]
        self.texts = strings(values)
        self._years = np.array(list(map(_year_of, values)), dtype=np.intp)

        split = [text.split() for text in values]
        vocabulary, word = numbered(word for words in split for word in words)
        of_value = np.repeat(np.arange(len(values)), [len(words) for words in split])
        self._has_word = present(from_entries(of_value, word, (len(values), len(vocabulary))))
        self._word_counts = row_sums(self._has_word)
        self._lengths = np.bincount(of_value, minlength=len(values))
        uses = self._has_word.T @ np.bincount(self.value, minlength=len(values))
        self.words = unit_rows(weigh_columns(self._has_word, idf(uses, len(self.value))))

    def rows_in(self, field: int) -> slice:
        """Return the rows of a field."""
        return slice(*np.searchsorted(self.field, [field, field + 1]).tolist())

    def holders(self, field: int) -> Ints:
        """Return the individuals that have a value in the field."""
        return distinct(self.individual[self.rows_in(field)])

    def profiles(self, size: int) -> csr_array:
        """Return a unit TF-IDF row for each entity, over its whole values and their words."""
        halves = []
        for is_chosen in (self.shapes != Shape.OWNER, self.shapes == Shape.OWNER):
            rows = is_chosen[self.field]
            has = from_entries(self.individual[rows], self.value[rows], (size, len(self.texts)))
            halves += [has, has @ self.words]
        features = csr_array(hstack(halves, format="csr"))
        weights = idf(column_counts(features), len(distinct(self.individual)))
        return unit_rows(weigh_columns(features, weights))

    def shared_words(self, pairs: Ints) -> tuple[csr_array, csr_array]:
        """Return two source-field-by-target-field matrices about some pairs of individuals.

        The first sums their values' cosines, and the second counts the pairs that have both.
        """
        order = np.argsort(self.individual, kind="stable")
        pair, rows = rows_of(pairs.ravel(), self.individual[order])
        pair, field, words = pair // 2, self.field[order[rows]], self.words[self.value[order[rows]]]
        row = entry_rows(words)
        keys, column = np.unique(pair_keys(pair[row], words.indices), return_inverse=True)
        has_word = from_entries(field[row], column, (len(self.paths), len(keys)), words.data)
        has_field = present(from_entries(field, pair, (len(self.paths), len(pairs))))
        cosines, counts = (
            csr_array(
                scaled_rows(has, 1.0 * ~self.in_target) @ scaled_rows(has, 1.0 * self.in_target).T
            )
            for has in (has_word, has_field)
        )
        return cosines, counts

    def is_serial(self, field: int) -> bool:
        """Tell whether a field's values are counted off, so that unrelated lists share them."""
        texts = self.texts[distinct(self.value[self.rows_in(field)])[:1000]]
        listed = "\n".join(texts.tolist()).replace(" ", "")
        numbers = [digits[-15:] for digits in re.sub(r"[^\d\n]+", "", listed).split()]
        stems = set(re.sub(r"\d+", "", listed).split())
        if len(numbers) < len(texts) or len(stems) > 1 + len(texts) // 10:
            return False
        gaps = np.diff(np.sort([0, *map(int, numbers)]))
        return bool(np.median(gaps) < _SERIAL_GAP or max(map(len, numbers)) <= _YEAR_DIGITS)

    def is_dated(self, field: int) -> bool:
        """Tell whether a field's values are years or dates."""
        return bool(self._years[self.value[self.rows_in(field)]].all())

    def compare(self, fields: Ints, pairs: Ints) -> tuple[Ints, Ints]:
        """Return each pair's best `Closeness` between two fields, and the source's value."""
        left, right = (self.rows_in(field) for field in fields.tolist())
        pair, left_row = rows_of(pairs[:, 0], self.individual[left])
        which, right_row = rows_of(pairs[pair, 1], self.individual[right])
        pair, left_values = pair[which], self.value[left][left_row[which]]
        *values, inverse = ranked_pairs(left_values, self.value[right][right_row])
        closest = np.full(len(pairs), pair_keys(np.array([Closeness.MISSING]), np.array([0])))
        np.minimum.at(closest, pair, pair_keys(self._levels(*values)[inverse], left_values))
        return split_keys(closest)

    def _levels(self, left: Ints, right: Ints) -> Ints:
        if not len(left):
            return left
        shared = paired_dots(self._has_word, left, self._has_word, right)
        fewer, more = np.sort([self._word_counts[left], self._word_counts[right]], axis=0)
        spelling = cpdist(self.texts[left], self.texts[right], scorer=fuzz.ratio)
        conditions = [
            left == right,
            (shared == fewer) & (self._lengths[left] != self._lengths[right]) | (shared == more),
            spelling >= _SIMILAR,
            (spelling >= _PARTLY_SIMILAR) | (shared > fewer / 2),
        ]
        levels = np.select(conditions, range(len(conditions)), Closeness.DIFFERENT)
        one, other = self._years[left], self._years[right]
        return np.where((one != other) & (one * other > 0), Closeness.DIFFERENT, levels)


def _year_of(value: str) -> int:
    """Return the year of a value that is a year or a date, and otherwise 0."""
    words = value.split()
    years = _YEAR.findall(value) if len(words) <= 3 and all(map(str.isdigit, words)) else []
    return int(years[0]) if len(years) == 1 and max(map(len, words)) == _YEAR_DIGITS else 0


def _steps(task: Task) -> Ints:
    """Return (individual, step, node) rows for the links that are followed."""
    subject, link, node = task.numbers(lambda side: side.assertions).T
    _, group, sizes = np.unique(pair_keys(node, link), return_inverse=True, return_counts=True)
    forwards = np.column_stack([subject, 1 + link, node])[place_in_run(subject) < _MOST_LINKS]
    # Only a link that nearly always has one subject for each object leads to an owner.
    is_alone = sizes[group] == 1
    is_owning = np.bincount(link, is_alone) > 0.9 * np.bincount(link)
    backwards = np.column_stack([node, 1 + task.size + link, subject])[is_alone & is_owning[link]]
    return np.concatenate([forwards, backwards])


def rows_of(wanted: Ints, sorted_owners: Ints) -> tuple[Ints, Ints]:
    """Return each place in `wanted` beside each row that has that owner."""
    starts = np.searchsorted(sorted_owners, wanted)
    return expand_ranges(starts, np.searchsorted(sorted_owners, wanted, side="right") - starts)
