"""The report of `ontorank map`: each distinct text with its term, the commonest first."""

from html import escape

import numpy as np

from ontorank.adapters.tables.display import printable
from ontorank.reports.page import counted, page, short_name
from ontorank.term_mapping.sheet_result import MappedSheet

_MOST_TEXTS = 10_000  # in each part
_HEADINGS = "Text", "Rows", "Term", "Label", "Score", "Matched name"


def mapped_texts_report(result: MappedSheet) -> str:
    answers, counts = result.answers, result.row_counts
    terms, is_unmapped = answers.terms, ~answers.is_mapped & ~answers.is_doubtful
    parts = {
        "Doubtful, with the term that fell short": answers.is_doubtful,
        "Unmapped": is_unmapped,
        "Mapped": answers.is_mapped,
    }

    def row(number: int) -> str:
        cells = [answers.texts[number], f"{counts[number]:,}"]
        if not is_unmapped[number]:
            term = answers.term[number, 0]
            cells += terms.curie(term), terms.ontology.labels[term]
            cells += f"{answers.score[number, 0]:.2f}", answers.name[number, 0]
        return "".join(f"<td><bdi>{escape(printable(cell))}</bdi></td>" for cell in cells)

    body = f"<p>{result.summary()}. The cut-off is {answers.cut_off:g}.</p>\n"
    for title, is_listed in parts.items():
        numbers = np.flatnonzero(is_listed)
        shown = numbers[np.argsort(-counts[numbers], kind="stable")][:_MOST_TEXTS].tolist()
        caption = f"The first {len(shown):,} of " * (len(shown) < len(numbers))
        headings = _HEADINGS[:2] if is_listed is is_unmapped else _HEADINGS
        if shown:
            body += (
                f'<h2>{title}</h2>\n<div class="wide"><table>'
                f"<caption>{caption}{counted(len(numbers), 'text')}</caption>\n"
                f"<thead><tr>{''.join(f'<th>{name}</th>' for name in headings)}</tr></thead>\n"
                + "".join(f"<tr>{row(number)}</tr>\n" for number in shown)
                + "</table></div>\n"
            )
    return page(f"Terms for {short_name(str(result.sheet.name))}", body)
