"""What people have said of mappings: in a column of a spreadsheet, or in SSSOM's own slots."""

import re
from collections.abc import Collection
from itertools import zip_longest

import numpy as np

from ontorank.adapters.errors import InputError
from ontorank.adapters.iris.link_vocabulary import MANUAL_CURATION, SEMAPV
from ontorank.adapters.links import Verdict
from ontorank.adapters.numeric.arrays import Bools, Ints, Strings, numbered
from ontorank.adapters.tables.table import Table

VERDICT_HEADING = re.compile(
    r"(?:(?:review|reviewer|curation|curator|mapping|match|my|final)_)?"
    r"(?:verdict|status|decision|judge?ment)|review"
    r"|(?:is_)?(?:correct|ok|keep|accept|accepted|approve|approved|confirmed|valid|same|equivalent)"
)
# Under such a heading "yes" means no, and a blank may mean yes.
_NEGATIVE_HEADING = re.compile(r"(?:is_)?(?:wrong|incorrect|reject|rejected|delete|remove)")

_ACCEPTING = {"accepted", "accept", "approved", "approve", "confirmed", "correct"}
_REJECTING = {"rejected", "reject", "declined", "decline", "denied", "incorrect", "wrong"}
_UNDECIDED = {"", "none", "undecided", "pending", "open", "todo", "proposed", "unreviewed"}
_YES = {"yes", "y", "true", "ok", "right", "keep", *"✓✔☑✅"}
_NO = {"no", "n", "false", *"✗✘❌"}
_ONES, _ZEROS = {"1", "1.0"}, {"0", "0.0"}  # pandas saves a column with gaps as decimals
_VERDICT_OF = (
    dict.fromkeys(_UNDECIDED, Verdict.NONE)
    | dict.fromkeys(_ACCEPTING | _YES | _ONES, Verdict.ACCEPTED)
    | dict.fromkeys(_REJECTING | _NO | _ZEROS, Verdict.REJECTED)
    | dict.fromkeys(("unsure", "maybe", "?"), Verdict.UNSURE)
)
# These are no verdicts to be relied on, but a column of them is no note to be passed over either.
_OBJECTIONS = _NO | {"bad", "fp", "different", "invalid", "no match", "nein", "non", "nee", "não"}
_MARKS = {"x", "good", "tp", "same", "valid", "match", "ja", "oui", "si", "sí", "sim"}
# A column of digits is more often a score.
_TICKS = _VERDICT_OF.keys() - _ONES - _ZEROS | _OBJECTIONS | _MARKS


def verdict_column(
    table: Table, ignored: Collection[int], extensions: Collection[str] = ()
) -> list[str] | None:
    """Return the cells in which someone has judged the rows, outside the `ignored` columns.

    A column that seems to judge them in a way that is not clear is an error, since passing over it
    would take wrong rows for right ones. One of SSSOM's `extensions` has a meaning of its own,
    unless both its name and its cells say otherwise.
    """
    if (chosen := table.pick("verdict", [])) is not None:
        return table.columns[chosen]
    found = []
    for place, (name, cells) in enumerate(zip_longest(table.header, table.columns, fillvalue="")):
        # A bare `label` is also what machine learning calls the right answer.
        if place in ignored or (name != "label" and name.endswith(("label", "name", "score"))):
            continue
        words = {cell.casefold() for cell in set(cells)}
        if name in extensions and name != "verdict":
            is_found = bool(VERDICT_HEADING.fullmatch(name) and words & (_TICKS - _UNDECIDED))
        else:
            is_found = _holds_verdicts(name, words, table.source)
        if is_found:
            found.append(place)
    used = [n for n in found if set(map(str.casefold, table.columns[n])) - _UNDECIDED]
    chosen = table.pick("verdict", used or found[:1])
    return None if chosen is None else table.columns[chosen]


def _holds_verdicts(name: str, words: set[str], source: object) -> bool:
    if VERDICT_HEADING.fullmatch(name):
        return True
    are_ticks = words <= _TICKS and bool(words - _UNDECIDED)
    if _NEGATIVE_HEADING.fullmatch(name):
        is_unclear = any(words)
    elif are_ticks and (not name or words & (_ACCEPTING | _REJECTING)):
        return True
    else:
        is_varied = are_ticks and (len(words) > 1 or words <= _OBJECTIONS)
        is_unclear = is_varied or bool(name and words & _REJECTING)
    if is_unclear:
        advice = "fill it with accepted, rejected or unsure and head it `verdict`, or remove it"
        raise InputError(source, f"the column {name!r} seems to judge the rows: {advice}")
    return False


def verdicts_of(records: Table, justifications: Strings, is_denial: Bools) -> Ints:
    """Return each record's `Verdict`, from a verdict, a reviewer or the justification, in turn.

    A record that says no is rejected, unless its reviewer does not agree with it.
    """
    verdicts = np.zeros(len(records), dtype=np.uint8)
    is_curated = (justifications == MANUAL_CURATION) | (justifications == SEMAPV + "MappingReview")
    verdicts[is_curated] = Verdict.ACCEPTED
    if cells := records.column("comment"):  # A review of ontorank's notes its doubt here.
        is_unsure = np.array([cell.split(";")[0] == "unsure" for cell in cells])
        verdicts[is_curated & is_unsure] = Verdict.UNSURE
    if cells := records.column("confidence"):  # To SSSOM, 0 is "fully unsure".
        verdicts[is_curated & (records.numbers(cells) == 0)] = Verdict.UNSURE
    # SSSOM's reviewers confirm by default, but beside an empty verdict one has only been assigned.
    for slot in () if "verdict" in records.header else ("reviewer_id", "reviewer_label"):
        if cells := records.column(slot):
            verdicts[np.array(list(map(bool, cells)))] = Verdict.ACCEPTED
    agreement = np.full(len(records), np.nan)
    if cells := records.column("reviewer_agreement"):
        agreement = records.numbers(cells)
        by_sign = [Verdict.REJECTED, Verdict.UNSURE, Verdict.ACCEPTED]
        verdicts = np.select([agreement < 0, agreement == 0, agreement > 0], by_sign, verdicts)
    if cells := records.column("verdict"):
        words, codes = numbered(cells)
        given = np.array([_verdict(word, records.source) for word in words])[codes]
        verdicts = np.where(np.array(list(map(bool, words)))[codes], given, verdicts)
    is_denial = is_denial | _is_negated(records)
    verdicts[is_denial] = np.where(agreement[is_denial] <= 0, Verdict.UNSURE, Verdict.REJECTED)
    return verdicts.astype(np.uint8)


def _verdict(word: str, source: object) -> Verdict:
    if word.casefold() not in _VERDICT_OF:
        advice = "write accepted, rejected or unsure, or leave it empty"
        raise InputError(source, f"the verdict {word[:80]!r} is unknown: {advice}")
    return _VERDICT_OF[word.casefold()]


def _is_negated(records: Table) -> Bools:
    cells = records.column("predicate_modifier") or [""] * len(records)
    for modifier in set(cells):
        if modifier.casefold() not in ("", "not") and not modifier.endswith("NegatedPredicate"):
            cause = f"the predicate_modifier {modifier[:80]!r} is not `Not`"
            raise InputError(records.source, cause)
    return np.array(list(map(bool, cells)), dtype=bool)
