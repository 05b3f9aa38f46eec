import bz2
import gzip
import lzma

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ontorank.adapters.errors import InputError, OutputError
from ontorank.adapters.runtime.files import atomic_write, decode, read_bytes, read_chunks

COMPRESSORS = [gzip.compress, lzma.compress, bz2.compress]


@pytest.mark.parametrize("compress", [bytes, *COMPRESSORS])
@pytest.mark.parametrize("name", ["file.owl", "file.gz"])
def test_content_decides_the_compression(tmp_path, compress, name):
    (tmp_path / name).write_bytes(compress(b"some text"))
    assert read_bytes(tmp_path / name) == b"some text"


@pytest.mark.parametrize("compress", COMPRESSORS)
@pytest.mark.parametrize("damage", [lambda b: b[:-9], lambda b: b[:20] + b"\xff" * 40 + b[60:]])
def test_damaged_archive_is_refused(tmp_path, compress, damage):
    (tmp_path / "a").write_bytes(damage(compress(str(list(range(999))).encode())))
    with pytest.raises(InputError):
        read_bytes(tmp_path / "a")


def test_runaway_archive_is_refused(tmp_path):
    (tmp_path / "a").write_bytes(gzip.compress(bytes(1 << 20)) * 4000)
    sizes = []
    with pytest.raises(InputError, match="500 times"):
        sizes.extend(map(len, read_chunks(tmp_path / "a")))
    assert sum(sizes) < 300 << 20


@settings(max_examples=500)
@given(
    st.text(st.characters(categories=["L", "N", "P", "S", "Zs"]), min_size=1),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_unicode_text_reads_back(text, encoding):
    assert decode(text.encode(encoding), "file") == text


@pytest.mark.parametrize("text", ["name: Bézier’s", "„groß“", "3 Å² für", "«\xa0été\xa0»"])
def test_windows_text_reads_back(text):
    assert decode(text.encode("cp1252"), "file") == text


@pytest.mark.parametrize("text", ["Sjögren", "β cell", "5′ end", "37 °C", "сердце", "心脏病"])
def test_one_stray_byte_does_not_garble_the_rest(text):
    with pytest.raises(InputError, match="mixes UTF-8"):
        decode(text.encode() + "\ncafé\n".encode("cp1252"), "file")


def test_binary_data_is_refused():
    with pytest.raises(InputError, match="not text"):
        decode(b"\x89PNG\r\n\x1a\n\0\0\0\r", "file")


def test_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    (tmp_path / "a").write_text("old")
    with pytest.raises(KeyboardInterrupt), atomic_write(tmp_path / "a") as stream:
        stream.write(b"new")
        raise KeyboardInterrupt
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("a", "old")]


def test_missing_folder_is_named(tmp_path):
    with pytest.raises(OutputError, match="nowhere"), atomic_write(tmp_path / "nowhere" / "a"):
        pass
