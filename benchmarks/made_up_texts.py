"""Texts whose terms are known because they were made from an ontology's own names.

Curated lists hold only texts that have a term. These add typing errors, extra words and missing
ones, and above all texts that must get nothing: near misses, terms that the ontology lacks, and
foreign names.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import fields, replace
from random import Random
from typing import NamedTuple

import numpy as np

from ontorank.adapters.evidence.wordnet.database import wordnet
from ontorank.adapters.lookup import fold, group
from ontorank.adapters.ontology import Kind, Ontology, Relation, Scope
from ontorank.alignment.training.renaming import Surroundings, twin, variant
from ontorank.term_mapping.readings import REMARKS, dictionary_synonyms
from ontorank.term_mapping.terms import Origin

_COUNTS = {"synonym": 300, "variant": 120, "mistyped": 90, "padded": 130, "dictionary": 40}
_COUNTS |= {"shortened": 150, "twin": 330, "lost": 70, "narrower": 120, "narrowed": 120}
_COUNTS |= {"listed": 30, "plural": 100, "abbreviated": 30, "former": 40}
_COUNTS |= {"initials": 20, "ambiguous": 60, "singular": 40}
_FOREIGN, _HARD, _CODES = 130, 50, 25
_INITIALS = "AABCCDEFGHILMMNOPPRSSTV"
_SMALL = 0.15
_NEGATED = 0.05
_SYMBOLS = 0.05  # the share of near misses that differ in capitals alone, as mW and MW do
_JOINTS = " and ", " and ", " + ", "/", " with ", ", "
_UNITS = "mg ml h min days weeks % mm kg years".split()


class MadeUpText(NamedTuple):
    text: str
    right: set[int]
    kind: str
    # A curator might accept these or not, as with a lost term's parent, but would take no other.
    next_best: frozenset[int] = frozenset()


def made_up_texts(
    ontology: Ontology, foreign: Sequence[str], is_small: bool = False
) -> tuple[Ontology, list[MadeUpText]]:
    """Return texts, and the ontology without the names and terms that would give them away.

    If it `is_small`, it keeps only the terms that have texts, so that a near miss has no rivals.
    """
    random, names, labels = Random(is_small), ontology.names, ontology.labels
    child, parent = ontology.edges[Relation.PARENT].T
    parents, has_children = group(child.tolist(), parent.tolist()), set(parent.tolist())
    is_usable = ~ontology.deprecated & ~ontology.is_kind(Kind.ANNOTATION_PROPERTY)
    terms = [t for t in np.unique(names.owner).tolist() if is_usable[t] and 3 < len(labels[t]) < 60]
    random.shuffle(terms)
    # People type short names far more often than an ontology holds them.
    terms.sort(key=lambda term: len(labels[term].split()) * random.random())
    scale, others = min(len(terms) / 2500, _SMALL if is_small else 1), labels[terms[:2000]].tolist()
    text, is_kept, deprecated = (
        names.text.copy(),
        np.ones(len(names), bool),
        ontology.deprecated.copy(),
    )
    scope, marks = names.scope.copy(), names.marks.astype(np.uint8)
    if is_small:
        deprecated[np.setdiff1d(np.arange(len(ontology)), terms)] = True
    wanted = {kind: int(count * scale) for kind, count in _COUNTS.items()}
    if is_small:
        wanted["twin"] *= 3
    made, own = [], set(map(fold, names.text.tolist()))
    family = _Family(ontology, parents)
    spare: list[int] = []  # synonyms that no text rests on
    for term in terms:
        rows, label = names.rows_of(term), labels[term]
        synonyms = [
            row
            for row in range(rows.start + 1, rows.stop)
            if names.scope[row] <= Scope.RELATED and names.language[row][:2] in ("", "en")
        ]
        fits = {"synonym": bool(synonyms), "lost": term not in has_children}
        fits["twin"], fits["former"] = fits["lost"], fits["synonym"]
        initials = [text[row] for row in synonyms if re.fullmatch("[A-Z]{3,6}", text[row])]
        fits["abbreviated"], fits["singular"] = bool(initials), fits["synonym"]
        spelt = "".join(word[0] for word in label.split()).upper()
        fits["initials"] = len(spelt) > 3 and spelt.isalpha() and fold(spelt) not in own
        fits["ambiguous"] = fits["synonym"] and bool(spare)
        fits["plural"] = (
            bool(re.search("[a-z]{2}[^\\Wsxyh]$", label)) and fold(label + "s") not in own
        )
        inherited = [p for p in parents.get(term, ()) if _words(labels[p]) < _words(label)]
        fits["narrower"] = fits["lost"] and bool(inherited)
        # A shortened name is hardest to place if its term has children, which also fit.
        is_tried = wanted["shortened"] and (term in has_children or random.random() < 0.1)
        short = family.shortened(term, random) if is_tried else ""
        fits["shortened"] = bool(short) and fold(short) not in own
        lay = _lay_names(label, own) if wanted["dictionary"] else []
        fits["dictionary"] = bool(lay)
        if not (kinds := [k for k, left in wanted.items() if left and fits.get(k, True)]):
            deprecated[term] = is_small
            continue
        rare = [kind for kind in ("abbreviated", "dictionary", "shortened") if kind in kinds]
        kind = rare[0] if rare else random.choices(kinds, [wanted[k] for k in kinds])[0]
        wanted[kind] -= 1
        around = Surroundings(random, labels[parents[term][0]] if term in parents else "", others)
        above = frozenset(parents.get(term, ()))
        if kind == "synonym":
            typed = text[random.choice(synonyms)]
            is_kept[[row for row in synonyms if fold(text[row]) == fold(typed)]] = False
        elif kind == "abbreviated":
            typed = random.choice(initials)
        elif kind == "initials":
            typed = spelt
        elif kind == "singular":
            typed = text[row := random.choice(synonyms)]
            text[row] += "s" * typed[-1].islower()
        elif kind == "ambiguous":  # Another term has the same synonym, or the same symbol.
            symbol = random.choice(_INITIALS).lower() + random.choice(["", "", "z", "q"])
            typed = random.choice([symbol, text[synonyms[0]]])
            text[synonyms[0]] = text[spare.pop()] = typed
        elif kind == "former":  # as if it named an obsolete term that this one has replaced
            typed = text[row := random.choice(synonyms)]
            scope[row], marks[row] = Scope.RELATED, Origin.OBSOLETE_TERM
        elif kind == "dictionary":
            typed = random.choice(lay)
        elif kind == "variant":
            text[rows.start], typed = variant(label, around)
        elif kind == "twin":
            text[rows.start], typed = _near_miss(label, around)
            is_kept[rows.start + 1 : rows.stop] = False
            above = frozenset()
        elif kind == "plural":
            typed = label + "s"
        elif kind == "shortened":
            typed = short
        elif kind == "narrowed":
            typed, above = _narrowed(label, around), frozenset([term])
            if fold(typed) in own:
                continue
        elif kind == "listed":
            other = random.choice(terms)
            typed, above = label + random.choice(_JOINTS) + labels[other], frozenset([term, other])
        elif kind in ("lost", "narrower"):
            above = frozenset(inherited) if kind == "narrower" else above
            typed, deprecated[term] = label, True
        else:
            name = text[random.choice([rows.start, rows.start, *synonyms[:1]])]
            typed = _mistyped(name, random) if kind == "mistyped" else _padded(name, random)
        if kind in ("mistyped", "padded", "plural") and len(synonyms) > 1:
            spare.append(synonyms[-1])
        has_term = kind not in ("twin", "lost", "narrower", "narrowed", "listed")
        made.append(
            MadeUpText(typed, {term}, kind) if has_term else MadeUpText(typed, set(), kind, above)
        )
    strangers = [name for name in foreign if fold(name) not in own]
    # The hardest begin with one of the ontology's names, as "lung cancer" does for an anatomy.
    hard = [t for t in strangers if (start := fold(t).rpartition(" ")[0]) in own and len(start) > 3]
    alien = random.sample(strangers, int(_FOREIGN * scale))
    alien[::4] = [_padded(name, random) for name in alien[::4]]
    alien += random.sample(hard, min(len(hard), int(_HARD * scale)))
    codes = (
        "".join(random.choices(_INITIALS, k=random.randint(2, 4)))
        for _ in range(int(_CODES * scale))
    )
    alien += [code for code in codes if fold(code) not in own]
    made += [MadeUpText(name, set(), "foreign") for name in alien]
    changed = replace(names, text=text, scope=scope, marks=marks)
    kept = replace(changed, **{f.name: getattr(changed, f.name)[is_kept] for f in fields(changed)})
    return replace(ontology, names=kept, deprecated=deprecated), made


class _Family:
    """Tells which terms have some words, and whether they all lie below one."""

    def __init__(self, ontology: Ontology, parents: dict[int, list[int]]) -> None:
        self._labels, self._parents = ontology.labels, parents
        self._users = defaultdict[str, set[int]](set)
        for term, name in zip(ontology.names.owner.tolist(), ontology.names.text, strict=True):
            for word in _words(name):
                self._users[word].add(term)

    def shortened(self, term: int, random: Random) -> str:
        """Drop a modifier of the label, if the term is still the most general that fits."""
        words = self._labels[term].split()
        if len(words) < 3:
            return ""
        dropped = words.pop(random.randrange(len(words) - 1))
        rest = " ".join(words).strip(" ,")
        if words[0] == "of" or not re.fullmatch(r"\D{3,}", dropped):
            return ""
        users = sorted((self._users[word] for word in _words(rest)), key=len)
        is_meant = users and all(self._is_below(o, term) for o in set.intersection(*users))
        return rest if is_meant else ""

    def _is_below(self, term: int, above: int, steps: int = 5) -> bool:
        parents = self._parents.get(term, ()) if steps else ()
        return term == above or any(self._is_below(parent, above, steps - 1) for parent in parents)


def _words(name: str) -> set[str]:
    return set(re.findall(r"\w+", name.lower()))


def _narrowed(label: str, around: Surroundings) -> str:
    """Add a modifier, if possible one that a similar label has."""
    others, words = around.random.sample(around.labels, min(len(around.labels), 300)), _words(label)
    similar = (o for o in others if _words(o) & words and not _words(o.split()[0]) & words)
    return f"{next(similar, others[0]).split()[0]} {label}"


def _lay_names(label: str, own: set[str]) -> list[str]:
    """List WordNet's synonyms of a label that has one sense, if the ontology lacks them."""
    lexicon = wordnet()
    if len(lexicon.senses.of(lexicon.find([label]))[1]) != 1:
        return []
    return [name for name in dictionary_synonyms(label) if name not in own and len(name) > 4]


def _near_miss(label: str, around: Surroundings) -> tuple[str, str]:
    """Return a name and a text for another thing. An added modifier or mark may be a remark."""
    if around.random.random() < _NEGATED:
        return label, around.random.choice(["no ", "not ", "non-", "without "]) + label
    if around.random.random() < _SYMBOLS:
        letters = (label.replace(" ", "") + "xy")[: around.random.choice([2, 2, 3])].lower()
        forms = [letters.upper(), letters[0] + letters[1:].upper(), letters.capitalize()]
        if letters.isalpha():
            name, typed = around.random.sample(forms[:: 1 + (len(letters) > 2)], 2)
            return name, typed
    while True:
        name, typed = around.random.sample(twin(label, around), 2)
        adds_head = typed.rpartition(" ")[0] == name and len(typed.split()[-1]) > 3
        if (adds_head or not set(name.split()) < set(typed.split())) and name.lower() != typed:
            return name, typed


def _mistyped(name: str, random: Random) -> str:
    words = name.split()
    at = max(range(len(words)), key=lambda n: len(words[n]) * random.uniform(0.5, 1))
    word = words[at]
    for _ in range(1 + (len(word) > 10 and random.random() < 0.2) if len(word) > 4 else 0):
        cut, letter = random.randrange(1, len(word) - 1), random.choice("aeioulnrstc")
        one, two = word[cut], word[cut + 1]
        slip = random.choice([two + one, one, two, one + one + two, letter + two, one + letter])
        word = word[:cut] + slip + word[cut + 2 :]
    plural = "s" * (random.random() < 0.2 and name[-1] not in "s)" and name[-1].isalpha())
    return " ".join([*words[:at], word, *words[at + 1 :]]) + plural


def _padded(name: str, random: Random) -> str:
    """Add a remark of common English words, a quantity or a code."""
    lexicon = wordnet()
    words = []
    while len(words) < 2:
        sense = random.randrange(len(lexicon.sense_counts))
        word = lexicon.words[np.searchsorted(lexicon.senses.starts, sense, "right") - 1]
        if lexicon.sense_counts[sense] > 1 and word.isalpha() and len(word) > 3:
            words.append(word)
    words[0] = random.choice([words[0], random.choice(REMARKS)])
    number = random.randint(1, 120)
    remark = random.choice(
        [
            words[0],
            words[0],
            " ".join(words),
            f"{number} {random.choice(_UNITS)}",
            f"{words[0]} {number}",
        ]
    )
    layout = random.choice(
        ["{0}, {1}", "{0}, {1}", "{0} ({1})", "{0} - {1}", "{0}; {1}", "{1} {0}"]
    )
    is_clear = remark in REMARKS or remark[0].isdigit()
    return ("{0} {1}" if is_clear and random.random() < 0.5 else layout).format(name, remark)
