"""A small ontology of cells and organs, for the tests of `map`."""

TERMS = {
    1: ("cell",),
    2: ("erythrocyte", "is_a: CC:1", 'synonym: "red blood cell" EXACT []', "alt_id: CC:102"),
    3: ("neutrophil", "is_a: CC:1"),
    4: ("macrophage", "is_a: CC:1"),
    5: ("CD4-positive thymocyte", "is_a: CC:1"),
    6: ("peripheral blood mononuclear cell", "is_a: CC:1"),
    7: ("obsolete scavenger corpuscle", "is_obsolete: true", "replaced_by: CC:4"),
    10: ("organ",),
    11: ("kidney", "is_a: CC:10"),
    12: ("left kidney", "is_a: CC:11"),
    13: ("renal artery", "is_a: CC:10"),
    14: ("esophagus", "is_a: CC:10"),
    15: ("trachea", "is_a: CC:10"),
    16: ("=cmd() <b>organ</b>", "is_a: CC:10"),
}


def write_cells(path, numbers=TERMS):
    stanzas = (
        "\n".join(["[Term]", f"id: CC:{n}", f"name: {TERMS[n][0]}", *TERMS[n][1:]]) for n in numbers
    )
    path.write_text("\n\n".join(["format-version: 1.2\nontology: cc", *stanzas]) + "\n")
    return path
