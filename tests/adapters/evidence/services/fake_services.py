"""Loopback servers that count documents in each service's query language, and fail as it does."""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit


class Reply(NamedTuple):
    body: object
    status: int = 200
    headers: dict | None = None


def holds(document, phrase):
    words = [" ".join(re.findall(r"\w+", text.lower())) for text in (phrase, document)]
    return bool(words[0]) and f" {words[0]} " in f" {words[1]} "


class Service(ThreadingHTTPServer):
    """`script` holds replies to give first; None there stands for an honest answer."""

    def __init__(self, documents):
        super().__init__(("127.0.0.1", 0), Handler)
        self.documents, self.script, self.requests = list(documents), [], []
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=[0.005], daemon=True).start()

    def stop(self):
        self.shutdown()
        self.server_close()

    def count(self, test):
        return sum(map(test, self.documents))

    def count_boolean(self, query, term):
        """Only (a OR b) AND (c OR d) is understood, so any other syntax fails the test."""
        groups = [
            [re.fullmatch(term, part)[1] for part in re.fullmatch(r"\((.*)\)", g)[1].split(" OR ")]
            for g in query.split(" AND ")
        ]
        return groups, self.count(lambda d: all(any(holds(d, p) for p in g) for g in groups))


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        self.form = dict(parse_qsl(urlsplit(self.path).query or self.body))
        service = self.server
        service.requests.append(self)
        reply = (service.script and service.script.pop(0)) or service.answer(self)
        data = (reply.body if isinstance(reply.body, str) else json.dumps(reply.body)).encode()
        self.send_response(reply.status)
        for name, value in {"Content-Length": len(data), **(reply.headers or {})}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    do_POST = do_GET

    def log_message(self, *_):
        pass


PHRASE = r'"([^"\\*?~:\[\]()]+)"'


class Wikipedia(Service):
    busy = (
        Reply({"error": {"code": "maxlag", "info": "Waiting", "lag": 7}}, 200, {"Retry-After": 5}),
        Reply({"error": {"code": "cirrussearch-too-busy-error", "info": "Search is too busy"}}),
        Reply({"batchcomplete": True, "query": {"search": []}}),
        Reply(
            {
                "warnings": {"search": {"warnings": "Timed out, only partial results"}},
                "query": {"searchinfo": {"totalhits": 0}},
            }
        ),
    )
    refusal = Reply({"error": {"code": "search-text-disabled", "info": "the cause"}})

    def answer(self, request):
        if request.form.get("meta") == "siteinfo":
            return Reply({"query": {"statistics": {"articles": len(self.documents)}}})
        query = request.form["srsearch"]
        if len(query) > 300 or not re.fullmatch(f"(-?{PHRASE} ?)+", query):
            return Reply({"error": {"code": "cirrussearch-query-too-long", "info": query}})
        terms = re.findall(f"(-?){PHRASE}", query)
        count = self.count(lambda d: all(holds(d, p) != bool(minus) for minus, p in terms))
        return Reply({"query": {"searchinfo": {"totalhits": count}}})


class PubMed(Service):
    busy = (
        Reply({"error": "API rate limit exceeded", "count": "4", "limit": "3"}, 429),
        Reply('{"esearchresult": {"ERROR": "Search Backend failed: Exception:\n\'closed\'"}}'),
    )
    refusal = Reply({"esearchresult": {"ERROR": "the cause"}})

    def answer(self, request):
        query = request.form["term"]
        if query == "all[sb]":
            return Reply({"esearchresult": {"count": str(len(self.documents))}})
        assert not re.search(r'"\S+"\[tiab:~0]|"[^"]* [^"]*"\[tiab]', query.replace(" OR ", '""'))
        groups, count = self.count_boolean(query, PHRASE + r"\[tiab(?::~0)?]")
        result = {"count": str(count)}
        known = {p: any(holds(d, p) for d in self.documents) for g in groups for p in g}
        if unknown := [phrase for phrase in known if not known[phrase]]:
            # It searches for something else instead, and says so only in a warning.
            result = {"count": "3", "warninglist": {"quotedphrasesnotfound": unknown}}
        return Reply({"esearchresult": result})


class EuropePmc(Service):
    busy = (Reply({"version": "6.9"}), Reply({"errCode": 503, "errMsg": "Unavailable"}))
    refusal = Reply({"errCode": 404, "errMsg": "the cause"})

    def answer(self, request):
        query = request.form["query"]
        if len(query) >= 1500:
            return self.refusal
        if query == "*":
            return Reply({"hitCount": len(self.documents)})
        return Reply({"hitCount": self.count_boolean(query, f"TITLE_ABS:{PHRASE}")[1]})


class Elasticsearch(Service):
    busy = (
        Reply({"count": 0, "_shards": {"total": 2, "successful": 1, "skipped": 0, "failed": 1}}),
        Reply({"count": 0, "_shards": {"total": 2, "successful": 1, "skipped": 0, "failed": 0}}),
    )
    refusal = Reply({"error": {"type": "index_not_found_exception", "reason": "the cause"}}, 404)

    def answer(self, request):
        assert request.path == "/papers/_count"
        query = json.loads(request.body)["query"]
        shards = {"total": 1, "successful": 1, "skipped": 0, "failed": 0}
        return Reply({"count": self.count(lambda d: self.matches(query, d)), "_shards": shards})

    def matches(self, query, document):
        match query:
            case {"bool": {"filter": clauses}}:
                return all(self.matches(clause, document) for clause in clauses)
            case {"bool": {"should": clauses}}:
                return any(self.matches(clause, document) for clause in clauses)
            case {"match_phrase": {"text.keyword": value}}:  # a keyword is not analysed
                return document == value
            case {"match_phrase": fields}:
                return holds(document, fields.get("text", ""))
            case {"exists": {"field": name}}:
                return name in ("text", "text.keyword")
        raise AssertionError(query)
