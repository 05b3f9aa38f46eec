import pytest

HEAD = """\
#curie_map:
#  AA: http://purl.obolibrary.org/obo/AA_
#  BB: http://purl.obolibrary.org/obo/BB_
#  CC: http://purl.obolibrary.org/obo/CC_
#  oio: http://www.geneontology.org/formats/oboInOwl#
#license: https://creativecommons.org/licenses/by/4.0/
"""
COLUMNS = "subject_id predicate_id object_id mapping_justification predicate_modifier comment"
SOURCE = "1 pump|2 valve|3 blower|4 duct|5 boiler|6 damper|7 flue"
TARGET = "1 pump|2 valve|3 fan|4 duct|5 boiler|6 damper|7 flue"
NEXT_TARGET = (
    "1 pump|2 obsolete valve;is_obsolete: true;replaced_by: BB:20|20 valve|30 fan;alt_id: BB:3"
    "|4 duct|5 boiler|6 obsolete damper;is_obsolete: true"
)


class Folder:
    """Two OBO files and a mapping set, with the commands that take them."""

    def __init__(self, path, cli):
        self.source, self.target = path / "a.obo", path / "b.obo"
        self.set, self._cli = path / "set.sssom.tsv", cli
        self.release("AA", SOURCE)
        self.release("BB", TARGET)

    def release(self, prefix="BB", terms=NEXT_TARGET):
        """Terms are like "1 pump;is_a: AA:2|2 device"."""
        text = f"format-version: 1.2\nontology: {prefix.lower()}\n"
        for term in terms.split("|"):
            number, lines = term.replace(";", "\n").split(" ", 1)
            text += f"\n[Term]\nid: {prefix}:{number}\nname: {lines}\n"
        (self.source if prefix == "AA" else self.target).write_text(text)

    def curate(self, *rows, head=HEAD):
        """Rows are like "AA:1 skos:exactMatch BB:1 Not", and a comment may follow."""
        lines = [COLUMNS.split()]
        for row in rows:
            subject, predicate, object_, *rest = row.split()
            modifier = rest.pop(0) if rest[:1] == ["Not"] else ""
            how = "semapv:ManualMappingCuration"
            lines.append([subject, predicate, object_, how, modifier, " ".join(rest)])
        self.set.write_text(head + "".join("\t".join(cells) + "\n" for cells in lines))

    def rows(self):
        lines = self.set.read_text("utf-8-sig").splitlines()
        header, *rows = (line.split("\t") for line in lines if line[:1] not in "#")
        return [dict(zip(header, cells, strict=False)) for cells in rows]

    def pairs(self):
        return [f"{row['subject_id']}={row['object_id']}" for row in self.rows()]

    def edit(self, old, new):
        text = self.set.read_text()
        assert old in text
        self.set.write_text(text.replace(old, new, 1))

    def try_update(self, *options):
        return self._cli("align", self.source, self.target, "--update", self.set, *options)

    def update(self, *options):
        """Update the set, and make sure that a second run changes nothing."""
        done = self.try_update(*options)
        assert done.status == 0, done.err
        data = self.set.read_bytes()
        assert self.try_update(*options).out.endswith("unchanged\n")
        assert self.set.read_bytes() == data
        return done.out

    def check(self, *options):
        return self._cli("check", self.set, self.source, self.target, *options)


@pytest.fixture
def folder(tmp_path, cli):
    return Folder(tmp_path, cli)
