import bz2
import gzip
import json
import lzma
import textwrap

import pytest

from ontorank.adapters.errors import InputError, OntorankWarning
from ontorank.adapters.evidence.corpus import paragraphs as corpus
from ontorank.adapters.evidence.corpus.paragraphs import read_corpus
from ontorank.adapters.evidence.wordnet.database import spelling
from ontorank.adapters.runtime import files

TEXTS = [
    "The zorb grips the flim, at the café.",
    "A zorb needs a quux; so it says.",
    "Gardens grow",
]
PLAIN = "\n".join(TEXTS)
RECORDS = [{"id": "x7", "text": text} for text in TEXTS]
LINES = "\n".join(map(json.dumps, RECORDS))


def table(separator, header="text"):
    rows = [f'x7{separator}"{text}"{separator}2001' for text in TEXTS]
    return "\n".join([separator.join(["id", header, "year"]), *rows])


def paragraphs(path, field=None):
    lines = "\n".join(read_corpus([path], field)).split("\n")
    return list(filter(None, map(spelling, lines)))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", PLAIN.encode()),
        ("a.txt", PLAIN.replace("\n", "\r\n\r\n").encode("utf-8-sig")),
        ("a.txt", PLAIN.replace("\n", "\r").encode("cp1252")),
        ("a.txt", PLAIN.encode("utf-16")),
        ("a.txt.gz", gzip.compress(PLAIN.encode())),
        ("a.jsonl", LINES.encode()),
        ("a.JSONL.xz", lzma.compress(LINES.replace('"text"', '"Text"').encode())),
        ("misnamed.txt", LINES.replace("\n", "\n\n").encode()),
        ("a.json", json.dumps(RECORDS, indent=2).encode()),
        ("a.json", json.dumps(TEXTS).encode()),
        ("a.json", json.dumps({"count": 3, "reply": {"docs": RECORDS}}).encode()),
        ("a.json", json.dumps(dict(enumerate(RECORDS))).encode()),
        ("a.json", ('{"docs": [\n' + LINES.replace("\n", ",\n") + "]}").encode()),
        ("a.jsonl", "\n".join(json.dumps({"_source": r}) for r in RECORDS).encode()),
        ("a.jsonl", LINES.replace('"x7"', "NaN").replace("grow", "grow \\ud83d").encode()),
        ("a.jsonl", json.dumps({"text": PLAIN}).encode()),
        ("a.csv", table(",").encode()),
        ("a.csv", f"My abstracts\n\n{table(';', ' TEXT')}\n;;\n".encode("utf-8-sig")),
        ("a.tsv.bz2", bz2.compress(table("\t").encode())),
        ("a.csv", f"text\n{PLAIN}".encode()),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
@pytest.mark.parametrize("chunk_bytes", [100, 1 << 20])
def test_every_form_gives_the_same_paragraphs(tmp_path, monkeypatch, name, content, chunk_bytes):
    monkeypatch.setattr(files, "_CHUNK_BYTES", chunk_bytes)
    (tmp_path / name).write_bytes(content)
    assert paragraphs(tmp_path / name) == list(map(spelling, TEXTS))


def test_wrapped_lines_are_one_paragraph_but_even_lines_are_not(tmp_path):
    prose = ["The zorb grips the flim and lifts it onto a shelf. It rests there. " * 6, "The end."]
    (tmp_path / "wrapped.txt").write_text("\n\n".join(textwrap.fill(p, 72) for p in prose))
    assert paragraphs(tmp_path / "wrapped.txt") == list(map(spelling, prose))
    (tmp_path / "even.txt").write_text(("word " * 14 + "\n") * 9)
    assert len(paragraphs(tmp_path / "even.txt")) == 9


def test_without_a_text_field_a_record_is_read_whole(tmp_path):
    (tmp_path / "a.jsonl").write_text('{"title": "Zorbs", "year": 3, "abstract": ["They grip"]}')
    (tmp_path / "a.csv").write_text(table(",", "Abstract"))
    assert paragraphs(tmp_path / "a.jsonl") == ["zorbs they grip"]
    assert paragraphs(tmp_path / "a.jsonl", "Abstract") == ["they grip"]
    assert paragraphs(tmp_path / "a.csv")[-1] == "x7 gardens grow 2001"
    assert paragraphs(tmp_path / "a.csv", "abstract")[-1] == "gardens grow"


def test_a_folder_is_read_in_order_and_other_files_are_named(tmp_path):
    (tmp_path / "b").mkdir()
    for name in ("b/two.txt", "a.md", ".hidden.txt", "paper.pdf"):
        (tmp_path / name).write_text(name)
    with pytest.warns(OntorankWarning, match=r"left out 1 file.*paper\.pdf"):
        assert paragraphs(tmp_path) == ["a md", "b two txt"]


@pytest.mark.parametrize(
    ("name", "content", "field", "cause"),
    [
        ("a.jsonl", f'{LINES}\n{{"text": "cut'.encode(), None, "line 4 is not JSON"),
        ("a.jsonl", LINES.encode(), "body", "no record has the field 'body'"),
        ("a.jsonl", b'{"text":' * 5000, None, "line 1 is not JSON"),
        ("a.csv", table(",").encode(), "body", "no column is headed 'body'"),
        ("a.txt", b"\x89PNG\r\n\0\0", None, "not text"),
        ("a.txt.gz", gzip.compress(PLAIN.encode())[:-9], None, "cut short"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_is_named(tmp_path, name, content, field, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=f"{name}: .*{cause}"):
        paragraphs(tmp_path / name, field)


def test_a_record_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "_CHUNK_BYTES", 64)
    monkeypatch.setattr(corpus, "MAX_RECORD_BYTES", 100)
    (tmp_path / "a.jsonl").write_text(json.dumps({"text": "word " * 100}))
    with pytest.raises(InputError, match="over the limit"):
        paragraphs(tmp_path / "a.jsonl")
