"""How text is written into a cell of a TSV or CSV file so that it stays text, and is read back."""

import re

_FORMULA = re.compile(r"(?!-\d++(?:[.,]\d++)?(?:[eE][-+]?\d++)?\Z)'*\s*[=+\-@]")  # but no number
_NEEDS_QUOTES = re.compile(r'[\t\r\n"]')


def cell(text: str) -> str:
    """Escape text so that it stays one cell, which a spreadsheet does not run as a formula."""
    if text[:1].isalnum() and text.isprintable() and '"' not in text:
        return text
    text = guarded(text)
    if _NEEDS_QUOTES.search(text):
        text = '"' + text.replace('"', '""') + '"'
    return text.replace("\0", "\ufffd")


def csv_cell(text: str) -> str:
    """Escape text as `cell` does. Semicolons are quoted too, as many spreadsheets cut at them."""
    text = cell(text)
    return f'"{text}"' if text[:1] != '"' and ("," in text or ";" in text) else text


def guarded(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    return "'" + text if _FORMULA.match(text) else text


def unguarded(cells: list[str]) -> list[str]:
    """Remove the apostrophe that `cell` puts before text that looks like a formula."""
    return [text[1:] if text[:1] == "'" and _FORMULA.match(text) else text for text in cells]
