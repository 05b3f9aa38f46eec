"""Names as sequences of words, numbers, signs and symbols.

Running text can lose its punctuation, but a name cannot: HER2+ is not HER2-, and 3'-O is not 3-O.
"""

import re
import unicodedata
from collections.abc import Sequence
from enum import IntEnum

from ontorank.adapters.text.tokens import LETTERS, Tokens, plain_chunk, tokenize_by

MINUS = "−"
BREAK = "‚"
"""The token for a comma or an opening bracket between words, as in "artery, renal"."""


class Role(IntEnum):
    """What a token does in a name. A letter, a number and a sign are called marks."""

    WORD = 0
    FUNCTION = 1
    NEGATION = 2
    LETTER = 3
    NUMBER = 4
    SIGN = 5


GREEK = {
    chr(code): unicodedata.name(chr(code)).split()[-1].lower().replace("lamda", "lambda")
    for code in range(ord("α"), ord("ω") + 1)
}
PREPOSITIONS = frozenset(
    "to from into in on for by with without per at as via over under between than within "
    "through during after before against".split()
)
CONJUNCTIONS = frozenset(["and", "or"])
_ROLES = {
    **dict.fromkeys([*PREPOSITIONS, *CONJUNCTIONS, "/"], Role.FUNCTION),
    **dict.fromkeys(["non", "not", "no", "without", "anti"], Role.NEGATION),
    **dict.fromkeys(GREEK.values(), Role.LETTER),
}
_SAME_MARK = {
    **dict.fromkeys("‐‑‒–—−₋", "-"),
    "⁻": f" {MINUS} ",
    **dict.fromkeys("′’ʹ´", "'"),
    "″": "''",
    "‴": "'''",
    "≥": ">=",
    "≤": "<=",
    "⩾": ">=",
    "⩽": "<=",
    "⋅": "·",
    "∙": "·",
    "♯": "#",
    "º": "°",
    "™": "",
    "®": "",
    "©": "",
    BREAK: ",",
}
_OTHER_MARK = re.compile(f"[{''.join(_SAME_MARK)}]")
# After a number an exponent needs its mark, as 10² is not 102. After a letter, m^2 is m2.
_EXPONENT = re.compile("[⁰¹²³⁴-⁹⁻](?<=[0-9].)(?<!⁻(?![¹²³⁴-⁹]))")
_NEEDLESS_CARET = re.compile(r"\^(?<=[A-Za-z]\^)(?=-?\d)")
# A hyphen joins two things. Where it has nothing on one side, it is a sign.
_MINUS_SIGN = re.compile(
    r"""-(?![A-Za-z(\[])(?:
        (?<=[\s(\[=<>^]-)(?=\.?\d)   # -10
      | (?<=\de-)(?=\d)              # 1e-3
      | (?<=[^\s-]-)(?=[\s,])        # HER2-
      | (?=[/)\]])                   # (-), p53 -/-
    )""",
    re.VERBOSE,
)
_THOUSANDS = re.compile(r",(?<=\d,)(?=\d{3}(?!\d))")
_ASIDE_START = re.compile(r" [(\[](?<=[\w)\]'+] .)")
_TOKEN = re.compile(
    rf"""
    [IVX]{{2,}}[a-e](?![a-z])        # IIa
    | {LETTERS}
    | \d+(?:\.\d+)* | (?<![\w.])\.\d+
    | [<>!]= | (?<=[\dα-ω])'+ | (?<=(?<![A-Za-z])[A-Z])'+(?![A-Za-z])
    | [^\w\s.'"`;?!|\\“”‘«»„]
    """,
    re.VERBOSE,
)


def tokenize_names(names: Sequence[str]) -> Tokens:
    """Split names into lower-case tokens, in their order and with their signs and symbols.

    >>> tokens = tokenize_names(["(-)-carvone", "5′ UTR, .5 mg"])
    >>> [tokens.vocabulary[number] for number in tokens.ids]
    ['−', 'carvone', '5', "'", 'utr', '‚', '0.5', 'mg']
    """
    return tokenize_by(names, _spaced, _split_chunk)


def role_of(token: str) -> Role:
    """Return the role of a token in its normal spelling."""
    if token in _ROLES:
        return _ROLES[token]
    if token[0].isdigit():
        return Role.NUMBER
    if token[0].isalpha():
        # One character is a whole word in Chinese and Japanese, which have no case.
        return Role.LETTER if len(token) == 1 and token.islower() else Role.WORD
    return Role.SIGN


def _spaced(text: str) -> str:
    """Replace the punctuation that only separates by spaces, once the signs are told from it."""
    if not text.isascii():
        text = _OTHER_MARK.sub(lambda mark: _SAME_MARK[mark[0]], _EXPONENT.sub(r"^\g<0>", text))
    text = _NEEDLESS_CARET.sub(" ", text)
    text = _MINUS_SIGN.sub(f" {MINUS} ", f" {text}".replace("_", " "))
    text = _THOUSANDS.sub("", text)
    text = _ASIDE_START.sub(f" {BREAK} ", text.replace(", ", f" {BREAK} "))
    for mark in "-,:()[]{}":
        text = text.replace(mark, " ")
    return text


def _split_chunk(chunk: str) -> list[str]:
    if chunk.isascii() and chunk.isalpha() and chunk[1:].islower():
        return [chunk.lower()]
    tokens = [token.casefold() for token in _TOKEN.findall(plain_chunk(chunk).replace("⁄", "/"))]
    return ["0" + token if token[0] == "." else token for token in tokens]
