import io

from ontorank.adapters.evidence.corpus.index import CorpusIndex, _write


def index_texts(texts, source):
    """An index of texts in which each line is a paragraph, without the readers in between."""
    stream = io.BytesIO()
    _write(texts, stream)
    return CorpusIndex(stream.getvalue(), source)
