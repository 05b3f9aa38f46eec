import json

from tests.syntax_samples import SAMPLES


def test_info_says_what_was_read(cli, tmp_path):
    path = tmp_path / "arm.owl"
    path.write_text(
        SAMPLES["OBO"].replace("arm\n", "arm\ndefault-namespace: a\x1b[2J\n", 1), "utf-8"
    )
    facts = json.loads(cli("info", path, "--json").out)
    expected = {"syntax": "OBO", "classes": 5, "individuals": 0, "deprecated": 1, "roots": 2}
    assert expected.items() <= facts.items()
    assert facts["synonyms"] == {"exact": 1, "related": 0, "narrow": 0, "broad": 1}
    assert (facts["edges"]["parent"], facts["existentials"]) == (2, 2)

    shown = cli("info", path).out
    assert ["classes", "5"] in map(str.split, shown.splitlines())
    assert "individuals" not in shown
    assert "\x1b" not in shown


def test_a_bad_file_is_one_line_and_a_failure(cli, tmp_path):
    path = tmp_path / "empty.owl"
    path.touch()
    assert cli("info", path) == (1, "", f"ontorank: error: {path}: the file is empty\n")
