import pytest
from hypothesis import given
from hypothesis import strategies as st

import ontorank
from ontorank.adapters.links import Predicate
from tests.sketch import sketch

FOODS = "Apple Pear Plum Cherry Lemon Mango Peach Melon".split()
SHOP = "Goods Tool<Goods Hammer<Tool Saw<Tool Drink<Goods Tea<Drink Coffee<Drink Toy<Goods "
SHOP += "Kite<Toy Doll<Toy Book<Goods Atlas<Book Novel<Book "


def broader(source, target, **options):
    """The score of each (narrower, broader) pair of labels."""
    links = ontorank.align(sketch("a", source), sketch("b", target), subsumptions=True, **options)
    return {
        link[4:6] if link.predicate == Predicate.BROAD_MATCH else link[5:3:-1]: link.score
        for link in links
        if link.predicate != Predicate.EXACT_MATCH
    }


def test_a_class_lies_under_its_parents_partner_and_its_children_need_no_row():
    found = broader(SHOP + "Chisel<Tool Gouge<Chisel", SHOP + "Cocoa<Drink")
    assert found.keys() == {("Chisel", "Tool"), ("Cocoa", "Drink")}
    assert all(0.8 < score < 1 for score in found.values())


def test_nothing_hangs_off_the_root():
    assert not broader(SHOP + "Carpet<Goods LuxuryGoods", SHOP)


def test_a_long_list_of_leaves_is_specific():
    fruits = "Fruit<Goods " + " ".join(f"{name}<Fruit" for name in FOODS)
    assert broader(f"{SHOP} {fruits} Quince<Fruit", f"{SHOP} {fruits}").keys() == {
        ("Quince", "Fruit")
    }


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("GoatCheese", {"Cheese"}),
        ("CheeseOfNormandy", {"Cheese"}),
        ("DanishBlueCheese", {"BlueCheese"}),
        ("CheeseKnife", set()),
        ("RindOfCheese", set()),
        ("BreadAndCheese", set()),
        ("NonCheese", set()),
    ],
)
def test_a_label_names_its_closest_broader_class(name, expected):
    found = broader(SHOP + name, SHOP + "Cheese BlueCheese<Cheese CreamCheese<Cheese")
    assert {broad for narrow, broad in found if narrow == name} == expected


def test_a_parent_tells_which_word_is_the_head():
    target = SHOP + "Cheese BlueCheese<Cheese"
    assert ("CheeseOfFranceMap", "Cheese") not in broader(SHOP + "CheeseOfFranceMap<Map", target)


def test_a_label_counts_for_nothing_where_such_labels_mislead():
    horses = "Horse SeaHorse RockingHorse ClothesHorse PommelHorse"
    assert ("HobbyHorse", "Horse") not in broader(SHOP + "HobbyHorse", SHOP + horses)


def test_the_score_falls_where_the_hierarchies_disagree():
    def score(parent):
        ours, theirs = (" ".join(f"{name}<{p}" for name in FOODS[:3]) for p in ("Toy", parent))
        return broader(f"{SHOP} {ours} Yoyo<Toy", f"{SHOP} {theirs}", min_confidence=0.1)[
            "Yoyo", "Toy"
        ]

    assert score("Book") < 0.6 < 0.85 < score("Toy")


NAMES = ["Tea", "GreenTea", "IcedGreenTea", "Cup", "TeaCup", "Pot", "TeaPot", "Urn"]
EDGES = st.lists(st.tuples(*[st.sampled_from(NAMES)] * 2).map("<".join), min_size=1, max_size=7)


@given(EDGES, EDGES)
def test_rows_are_for_unmatched_classes_and_none_follows_from_another(source, target):
    sides = {"a": source, "b": target}
    links = ontorank.align(*(sketch(n, " ".join(e)) for n, e in sides.items()), subsumptions=True)
    above = {
        tuple(f"http://example.org/{side}#{name}" for name in edge.split("<"))
        for side, edges in sides.items()
        for edge in edges
    }
    for _ in range(3):
        above |= {(low, high) for low, one in above for other, high in above if one == other}
    matched, upward = set(), set()
    for link in links:
        assert 0.4 <= link.score <= 1
        if link.predicate == Predicate.EXACT_MATCH:
            matched |= {link[0], link[2]}
        else:
            upward.add(link[0:3:2] if link.predicate == Predicate.BROAD_MATCH else link[2::-2])
    assert matched.isdisjoint(narrow for narrow, _ in upward)
    for narrow, broad in upward:
        others = {other for same, other in upward if same == narrow}
        assert all((broad, other) in above for other in others if (other, broad) in above)
