"""Parses a SPARQL query for rdflib, and points at the word that is wrong if it cannot."""

import re
from collections.abc import Iterable, Iterator, Mapping
from difflib import get_close_matches
from typing import Any

from pyparsing import Keyword, ParseBaseException, ParserElement, ParseResults, Token
from rdflib import Literal, Variable
from rdflib.plugins.sparql import parser
from rdflib.plugins.sparql.algebra import translateQuery
from rdflib.plugins.sparql.operators import simplify
from rdflib.plugins.sparql.parserutils import CompValue
from rdflib.plugins.sparql.sparql import Query
from werkzeug import exceptions

_REACHING_OUT = {"ServiceGraphPattern": "SERVICE", "DatasetClause": "FROM"}
_UPDATES = ("INSERT", "DELETE", "LOAD", "CLEAR", "DROP", "CREATE", "COPY", "MOVE", "ADD", "WITH")
_WORD = re.compile(r"""[?$]?[\w:-]+|<[^<>\s]*>|"[^"\n]*"?|'[^'\n]*'?|\S""")
_OPAQUE = re.compile(r"""<[^<>\s]*>|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|#.*""")
_CONTEXT = 60  # characters of the line that are shown on each side of the word

# rdflib ignores a filter that is a lone constant, and respects a conjunction of two.
_NEVER = [Literal(False), Literal(True)]
_HAS_ROWS = "ASK {} HAVING(COUNT(*) > 0)"


class QueryError(exceptions.HTTPException):
    """A refused query. `span` is where the word at fault lies in its text, if that is known."""

    def __init__(self, cause: str, text: str, span: tuple[int, int] | None, code: int = 400):
        super().__init__(cause)
        self.cause, self.span, self.code = cause, span, code
        if span:
            start, end = span
            before, after = text[:start].rpartition("\n")[2], text[start:].partition("\n")[0]
            line = text.count("\n", 0, start) + 1
            self.cause = f"line {line}, column {len(before) + 1}: {cause}"
            marks = " " * len(before[-_CONTEXT:]) + "^" * min(max(end - start, 1), _CONTEXT)
            shown = re.sub(r"\s", " ", before[-_CONTEXT:] + after[:_CONTEXT])
            self.description = f"{self.cause}\n{shown}\n{marks}"


def prepare(text: str, prefixes: Mapping[str, Any]) -> Query:
    """Return the query ready to run, or raise QueryError. It may read the served graph alone."""
    try:
        tree = parser.parseQuery(text)
    except ParseBaseException:
        raise _syntax_error(text) from None
    nodes = list(_nodes(tree))
    declared = {*prefixes, *(node.prefix or "" for node in nodes if node.name == "PrefixDecl")}
    for node in nodes:
        if word := _REACHING_OUT.get(node.name):
            raise QueryError(
                f"{word} is not allowed here", text, _find(text, rf"(?i:{word})\b"), 403
            )
        if node.name == "pname" and (prefix := node.prefix or "") not in declared:
            cause = f"the prefix “{prefix}:” is not declared{_did_you_mean(prefix, declared)}"
            raise QueryError(cause, text, _find(text, f"{re.escape(prefix)}:"))
        _mend(node)
    return translateQuery(tree, initNs=prefixes)


def function_error(cause: str, text: str) -> QueryError:
    """Return a function's complaint, pointing at the function or the measure that it names."""
    named = re.search(r"<urn:ontorank:([^>]+)>|'([^']+)'", cause)
    return QueryError(cause, text, span_of(named[1] or named[2], text) if named else None)


def span_of(word: object, text: str) -> tuple[int, int] | None:
    """Return where a local name or the content of a string first stands in a query."""
    found = re.search(rf"(?<=[:'\"]){re.escape(str(word))}(?!\w)", text)
    return found.span() if found else None


def _syntax_error(text: str) -> QueryError:
    start, expected = _furthest_failure(text)
    if not (word := _WORD.search(text, start)):
        end = len(text.rstrip())
        return QueryError("the query ends too soon; is a “}” or “)” missing?", text, (end, end))
    if word[0].upper() in _UPDATES:
        return QueryError("this server is read-only, and takes no updates", text, word.span())
    advice = _did_you_mean(word[0].upper(), expected)
    return QueryError(f"“{word[0][:_CONTEXT]}” is not expected here{advice}", text, word.span())


def _furthest_failure(text: str) -> tuple[int, set[str]]:
    """Return how far into an invalid query the parser got, and the keywords that it tried there.

    The parser's own error lies at the start of the clause that it gave up on. So the text is
    parsed again, with every token of the grammar reporting where it fails.
    """
    furthest, expected = 0, set[str]()

    def note(_text: str, at: int, token: ParserElement, _error: Exception) -> None:
        nonlocal furthest, expected
        if at > furthest:
            furthest, expected = at, set()
        if at == furthest and isinstance(token, Keyword):
            expected.add(token.match.upper())

    # Tabs and Unicode escapes would be expanded first, which shifts the positions.
    plain = re.sub(r"\\(.)", lambda found: "__" if found[1] in "uU" else found[0], text)
    tokens = [t for t in parser.Query.visit_all() if isinstance(t, Token) and t.skipWhitespace]
    try:
        for token in tokens:
            token.set_fail_action(note)
        parser.Query.parse_string(plain.replace("\t", " "), parse_all=True)
    except ParseBaseException:
        pass
    finally:
        for token in tokens:
            token.failAction = None
    return furthest, expected


def _did_you_mean(word: str, choices: Iterable[str]) -> str:
    near = get_close_matches(word, sorted(choices), 1, 0.7)
    return f"; did you mean {near[0]}?" if near and near[0] != word else ""


def _find(text: str, pattern: str) -> tuple[int, int] | None:
    """Return the span of a word outside strings, IRIs and comments."""
    code = _OPAQUE.sub(lambda found: " " * len(found[0]), text)
    found = re.search(rf"(?<![\w:?$-]){pattern}", code)
    return found.span() if found else None


def _mend(node: CompValue) -> None:
    """Rewrite a valid part of a query that rdflib gets wrong into one that it gets right."""
    if node.name == "GroupGraphPatternSub" and node.part:
        node["part"] = list(_mended_parts(node.part))
    if node.name == "ConstructQuery" and not node.template:
        # rdflib takes an empty template for the short form, and fails on that with a LIMIT.
        is_short = node.where and node.where.name not in ("GroupGraphPatternSub", "SubSelect")
        triples = node.where.part[0].triples if is_short else None
        node["template"] = triples or [[Variable("never bound")] * 3]
        node.setdefault("where", CompValue("GroupGraphPatternSub"))
    conditions = []
    if node.groupby:  # With no matches there are no groups, where rdflib makes an empty one.
        conditions += parser.parseQuery(_HAS_ROWS)[1].having.condition
    if node.name in ("InlineData", "ValuesClause") and node.value and not node.var:
        # Rows without variables get a column that binds nothing.
        node["var"], node["value"] = ["no variable"], [["UNDEF"]] * len(node.value)
    if node.valuesClause is not None and not node.valuesClause.value:
        conditions += _NEVER
        del node["valuesClause"]
    if conditions:
        stated = node.having.condition if node.having else []
        node["having"] = CompValue("HavingClause", condition=[*stated, *conditions])


def _mended_parts(parts: Iterable[CompValue]) -> Iterator[CompValue]:
    """Yield a group's parts with filters for an empty `VALUES`, and no lone constant filter."""
    for part in parts:
        if part.name == "InlineData" and not part.value:
            yield from (CompValue("Filter", expr=holds) for holds in _NEVER)
        elif part.name == "Filter" and isinstance(simplify(part.expr), Literal):
            yield from (part, CompValue("Filter", expr=Literal(True)))
        else:
            yield part


def _nodes(node: Any) -> Iterator[CompValue]:
    if isinstance(node, CompValue):
        yield node
        node = list(dict.values(node))
    if isinstance(node, list | ParseResults):
        for child in node:
            yield from _nodes(child)
