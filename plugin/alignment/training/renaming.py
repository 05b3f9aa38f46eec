"""Made-up pairs of names: variants that name one thing, and twins that name two.

The changes are those of notation and of English grammar, so they suit any field.
"""

import re
from collections.abc import Callable, Sequence
from itertools import compress
from random import Random
from typing import NamedTuple

from ontorank.adapters.evidence.wordnet.database import ADJECTIVE, wordnet
from ontorank.adapters.text.spelling import CARDINALS, ORDINALS, ROMAN
from ontorank.alignment.training import dictionary_words

_ROMAN_OF = {digits: numeral.upper() for numeral, digits in ROMAN.items()}
_PREFIXES = "non- non un de dis a in anti- pre post sub super hyper hypo inter intra di tri".split()
_SUFFIXES = "er ee or ion ing ic al ate ite ide ol oid ase ose ist ism ity ize y".split()
_WORDS_TRIED = 4
_SIGNS = ["+", "-", "'", "''", "*", "#", "%", "++", " <", " >", " <="]


class Surroundings(NamedTuple):
    """What a change may draw on."""

    random: Random
    parent: str  # the label of the entity's parent
    labels: Sequence[str]  # the other labels of the ontology


def variant(name: str, around: Surroundings) -> tuple[str, str]:
    """Return two names for the thing that `name` stands for."""
    return _changed(name, around, _VARIANTS)


def twin(name: str, around: Surroundings) -> tuple[str, str]:
    """Return two names, near to `name` and to each other, that stand for different things."""
    return _changed(name, around, _TWINS)


def marked_twin(name: str, around: Surroundings) -> tuple[str, str]:
    """Return twins whose names themselves show that they differ, which an added word does not."""
    return _changed(name, around, _MARKED_TWINS)


Words = list[str]
Change = Callable[[Words, Surroundings], tuple[Words, Words]]


def _changed(name: str, around: Surroundings, changes: Sequence[Change]) -> tuple[str, str]:
    """Try changes until one applies. One that does not apply returns the words as they are."""
    while True:
        one, other = around.random.choice(changes)(name.split(), around)
        if one != other:
            return " ".join(one), " ".join(other)


def _at_some_word(
    words: Words, random: Random, *forms: Callable[[str], str]
) -> tuple[Words, Words]:
    at = random.randrange(len(words))
    one, other = ([*words[:at], form(words[at]), *words[at + 1 :]] for form in forms)
    return one, other


def _plural(words: Words, around: Surroundings) -> tuple[Words, Words]:
    last = words[-1]
    if not (last.isalpha() and last[1:].islower() and len(last) > 3) or last[-1] in "sxyh":
        return words, words
    return words, [*words[:-1], last + "s"]


def _typing_error(words: Words, around: Surroundings) -> tuple[Words, Words]:
    def mistyped(word: str) -> str:
        if len(word) < 7 or not word.isalpha():
            return word
        at = around.random.randrange(1, len(word) - 3)
        slips = [word[at + 1] + word[at], word[at], word[at] + word[at : at + 2]]
        if word[at] in "aeiou" and wordnet().find([word])[0] >= 0:
            slips.append(around.random.choice("aeiou") + word[at + 1])
        middle = around.random.choice(slips)
        return word[:at] + middle + word[at + 2 :]

    return _at_some_word(words, around.random, str, mistyped)


def _inverted(words: Words, around: Surroundings) -> tuple[Words, Words]:
    if "of" in words[1:-1]:
        at = words.index("of", 1)
        return words, words[at + 1 :] + words[:at]
    if len(words) < 2 or not all(word.isalpha() and len(word) > 3 for word in words):
        return words, words
    head, rest = words[-1], " ".join(words[:-1])
    return words, [
        around.random.choice([f"{head} of {rest}", f"{head}, {rest}", f"{head} ({rest})"])
    ]


def _coordinated(words: Words, around: Surroundings) -> tuple[Words, Words]:
    other, joint = (
        around.random.choice(around.labels).split()[-1],
        around.random.choice(["and", "or"]),
    )
    return [words[-1], joint, other], [other, joint, words[-1]]


def _numeral(words: Words, around: Surroundings) -> tuple[Words, Words]:
    number, letter = str(around.random.randint(1, 12)), around.random.choice(["", "", "A", "b"])
    if around.random.random() < 0.2:
        return [*words, "type", number], ["type", number, *words]
    if around.random.random() < 0.3:
        return [f"{number}th", *words], [*words, around.random.choice([number, _ROMAN_OF[number]])]
    return [*words, number + letter], [*words, _ROMAN_OF[number] + letter]


def _spelt_sign(words: Words, around: Surroundings) -> tuple[Words, Words]:
    sign, spelt = around.random.choice([("+", "-positive"), ("-", "-negative"), ("-α", "-alpha")])
    return _at_some_word(words, around.random, lambda w: w + sign, lambda w: w + spelt)


def _run_together(words: Words, around: Surroundings) -> tuple[Words, Words]:
    if len(words) < 2 or not (words[0] + words[1]).isalpha():
        return words, words
    return words, [words[0] + words[1], *words[2:]]


def _with_aside(words: Words, around: Surroundings) -> tuple[Words, Words]:
    initials = "".join(word[0] for word in words).upper()
    aside = initials if len(words) > 1 and around.random.random() < 0.5 else around.parent
    return words, [*words, f"({aside})"] if aside else words


def _left_to_parent(words: Words, around: Surroundings) -> tuple[Words, Words]:
    """Leave out the head word where the parent has it, or else add the parent's."""
    head = around.parent.split()[-1:]
    if head == words[-1:]:
        return words, words[:-1] or words
    return words, words if set(head) & set(words) else words + head


def _moved_modifier(words: Words, around: Surroundings) -> tuple[Words, Words]:
    if len(words) < 3 or not all(word.isalpha() and len(word) > 3 for word in words):
        return words, words
    first, *middle, head = words
    return words, around.random.choice([[*middle, first, head], [first, head, "of", *middle]])


def _adjective(words: Words, around: Surroundings) -> tuple[Words, Words]:
    """Turn a noun that modifies the head into an adjective, as "thymus" into "thymic"."""
    at = around.random.randrange(len(words))
    root = re.sub("(us|um|is|a|y|e)$", "", words[at])
    if at == len(words) - 1 or len(root) < 4 or root == words[at] or not root.isalpha():
        return words, words
    return words, [*words[:at], root + around.random.choice(["ic", "al", "ar"]), *words[at + 1 :]]


def _closing_adjective(words: Words, around: Surroundings) -> tuple[Words, Words]:
    if len(words) < 2 or wordnet().usual_parts(wordnet().find(words[:1]))[0] != ADJECTIVE:
        return words, words
    return words, [*words[1:], words[0]]


def _by_dictionary(replacement: Callable[[str, Random], str]) -> Change:
    """Return a change that replaces one of a name's words, or makes two everyday names."""

    def change(words: Words, around: Surroundings) -> tuple[Words, Words]:
        random = around.random
        at = random.randrange(len(words))
        before, word, after = words[:at], words[at], words[at + 1 :]
        for _ in range(_WORDS_TRIED):
            if (other := replacement(word, random)) != word:
                return [*before, word, *after], [*before, other, *after]
            before, word, after = (
                [],
                dictionary_words.some_noun(random),
                random.choice([[], words[-1:]]),
            )
        return words, words

    return change


def _derived_adjective(words: Words, around: Surroundings) -> tuple[Words, Words]:
    one, other = _by_dictionary(dictionary_words.derived_adjective)(words, around)
    return (one, other) if one[-1] == other[-1] else (words, words)


def _unsaid_modifier(words: Words, around: Surroundings) -> tuple[Words, Words]:
    """Leave out a modifier, unless the rest is the name of something else."""
    at = around.random.randrange(len(words))
    rest = words[:at] + words[at + 1 :]
    is_plain = words[at].isalpha() and len(words[at]) > 3 and at < len(words) - 1
    # Only a large ontology shows which words tell nothing apart.
    is_plain &= (len(rest) > 1 and len(around.labels) > 100) or words[at] in around.parent
    return words, rest if is_plain and " ".join(rest) not in around.labels else words


def _other_sign(words: Words, around: Surroundings) -> tuple[Words, Words]:
    one, other = around.random.sample([*_SIGNS, "", "", "", "+", "-", "+", "-"], 2)
    stem = around.random.choice(["", "", str(around.random.randint(1, 9))])
    return _at_some_word(words, around.random, lambda w: w + stem + one, lambda w: w + stem + other)


def _other_mark(words: Words, around: Surroundings) -> tuple[Words, Words]:
    marks = around.random.choice(
        [[*"123456789", "12", "0.5"], "ABCDESX", ["I", "II", "V", "alpha", "beta"]]
    )
    one, other = around.random.sample(marks, 2)
    other = around.random.choice([other, ""])
    return _at_some_word(
        words, around.random, lambda w: f"{w} {one}", lambda w: f"{w} {other}".strip()
    )


def _other_ordinal(words: Words, around: Surroundings) -> tuple[Words, Words]:
    number = around.random.randint(4, 12)
    one = around.random.choice([ORDINALS[number], f"{number}th"])
    return [one, *words], [around.random.choice([CARDINALS[number], str(number)]), *words]


def _swapped_marks(words: Words, around: Surroundings) -> tuple[Words, Words]:
    one, other = around.random.sample("123456789", 2)
    if len(words) > 1 and around.random.random() < 0.5:
        one, other = around.random.choice([(one, other), ("+", "-"), ("+", ""), ("'", "")])
        first, second, *rest = words
        return [first + one, second + other, *rest], [first + other, second + one, *rest]
    return [f"{one},{other}", *words], [f"{other},{one}", *words]


def _swapped_words(words: Words, around: Surroundings) -> tuple[Words, Words]:
    other = around.random.choice(around.labels).split()[-1]
    joint = around.random.choice(
        [" ", " ", " ", "-", "-", " of ", " of ", " to ", " per ", " with ", "/"]
    )
    first, *rest = words if joint in ("-", " to ", "/") else words[-1:]
    return [first + joint + other, *rest], [other + joint + first, *rest]


def _exchanged(words: Words, around: Surroundings) -> tuple[Words, Words]:
    if len(words) < 3:
        return words, words
    one = around.random.randrange(len(words) - 2)
    other = around.random.randrange(one + 2, len(words))
    changed = words.copy()
    changed[one], changed[other] = words[other], words[one]
    return words, changed


def _repeated(words: Words, around: Surroundings) -> tuple[Words, Words]:
    return _at_some_word(words, around.random, str, lambda word: f"{word} {word}")


def _prefixed(words: Words, around: Surroundings) -> tuple[Words, Words]:
    one, other = around.random.sample(_PREFIXES, 2)
    one = around.random.choice([one, "", ""])
    return _at_some_word(words, around.random, lambda w: one + w, lambda w: other + w)


def _other_suffix(words: Words, around: Surroundings) -> tuple[Words, Words]:
    root = words[-1][:-2]
    if len(root) < 4 or not root.isalpha():
        return words, words
    one, other = around.random.sample(_SUFFIXES, 2)
    return [*words[:-1], around.random.choice([words[-1], root + one])], [
        *words[:-1],
        root + other,
    ]


def _other_syllable(words: Words, around: Surroundings) -> tuple[Words, Words]:
    """Change two letters early in a word, which is more than a slip of the finger."""

    def changed(word: str) -> str:
        syllable = around.random.choice("bcdgklmnprst") + around.random.choice("aeiou")
        is_new = len(word) > 7 and syllable[0] != word[2] and syllable[1] != word[3]
        return word[:2] + syllable + word[4:] if is_new else word

    return _at_some_word(words, around.random, str, changed)


def _look_alike(words: Words, around: Surroundings) -> tuple[Words, Words]:
    """Change one letter so that another word of the dictionary results."""

    def neighbour(word: str) -> str:
        if not 4 < len(word) < 10 or not word.isalpha() or wordnet().find([word])[0] < 0:
            return word
        word = word.lower()
        near = [
            word[:at] + c + word[at + 1 :]
            for at in range(1, len(word) - 1)
            for c in "aeiounrlt"
            if c != word[at]
        ]
        return next(compress(near, wordnet().find(near) >= 0), word)

    return _at_some_word([word.lower() for word in words], around.random, str, neighbour)


def _other_function_word(words: Words, around: Surroundings) -> tuple[Words, Words]:
    one, other = around.random.sample(
        ["to", "from", "with", "without", "in", "before", "after", "per"], 2
    )
    last = around.random.choice(around.labels).split()[-1]
    return [*words, one, last], [*words, other, last]


def _new_head(words: Words, around: Surroundings) -> tuple[Words, Words]:
    head = around.random.choice(around.labels).split()[-1]
    return words, words if head in [*words, *around.parent.split()] else [*words, head]


def _part_of_compound(words: Words, around: Surroundings) -> tuple[Words, Words]:
    compound = dictionary_words.some_compound(around.random)
    return [compound], [dictionary_words.part_of_compound(compound, around.random)]


def _new_modifier(words: Words, around: Surroundings) -> tuple[Words, Words]:
    modifier, at = (
        around.random.choice(around.labels).split()[0],
        around.random.randrange(len(words)),
    )
    is_new = modifier not in [*words, *around.parent.split()]
    return words, [*words[:at], modifier, *words[at:]] if is_new else words


def _other_case(words: Words, around: Surroundings) -> tuple[Words, Words]:
    symbol = words[0][: around.random.choice([2, 2, 3, 4])]
    if len(symbol) == 2 and around.random.random() < 0.5:
        return [symbol.upper(), *words[1:]], [symbol.capitalize(), *words[1:]]
    return [symbol.upper()], [around.random.choice([symbol.lower(), symbol.capitalize()])]


_VARIANTS: tuple[Change, ...] = (
    *(_plural, _plural, _inverted, _inverted, _typing_error, _numeral, _run_together),
    *(_with_aside, _spelt_sign, _coordinated, _moved_modifier, _moved_modifier),
    *(_adjective, _left_to_parent) * 3,
    *(_unsaid_modifier,) * 3,
    *(_by_dictionary(dictionary_words.synonym), _derived_adjective) * 2,
    _closing_adjective,
)
_MARKED_TWINS: tuple[Change, ...] = (
    *(_other_syllable, _swapped_marks, _repeated, _prefixed, _other_function_word, _other_ordinal),
    *(_other_sign, _other_mark, _exchanged, _other_suffix, _look_alike, _part_of_compound) * 2,
    *(_by_dictionary(dictionary_words.derived_noun), _other_case) * 2,
    *(_by_dictionary(dictionary_words.sibling), _swapped_words) * 4,
)
_TWINS = (*_MARKED_TWINS, *(_new_head, _new_head, _new_modifier) * 3)
