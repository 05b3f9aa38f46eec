"""How `check` and `align --update` print what they find and do."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ontorank.curation.editor import UpdateSummary
    from ontorank.curation.findings import Finding

_SHOWN = 10


def finding_line(file: str, finding: Finding) -> str:
    """Spell a finding as a compiler would, so that editors and CI can link to its line."""
    from ontorank.adapters.tables.display import printable

    return printable(f"{file}:{finding.line}: {finding}" if finding.line else f"{file}: {finding}")


def summary_lines(file: str, summary: UpdateSummary) -> Iterator[str]:
    """List the first few rows of each kind of change, and then count them all."""
    from ontorank.adapters.tables.display import printable

    groups = {
        "New proposals": summary.new,
        "Terms followed": summary.followed,
        "Proposals refreshed": summary.refreshed,
        "Proposals withdrawn": summary.withdrawn,
        "For a person": [finding_line(file, finding) for finding in summary.findings],
    }
    for title, lines in groups.items():
        if lines:
            yield f"{title}: {len(lines):,}"
            yield from (f"  {printable(line)}" for line in lines[:_SHOWN])
        if len(lines) > _SHOWN:
            where = "`ontorank check` lists" if title == "For a person" else "a diff shows"
            yield f"  and {len(lines) - _SHOWN:,} more, which {where}"
    yield f"{file}: {'updated' if summary.has_changes else 'unchanged'}"
