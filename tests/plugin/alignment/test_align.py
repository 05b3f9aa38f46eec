import random
import warnings

import pytest
import rdflib
from hypothesis import given
from hypothesis import strategies as st

import ontorank
from ontorank.adapters.links import Link, Links, Predicate, Provenance, Verdict
from ontorank.ontologies import BUNDLED, HUMANOID_REFERENCE
from tests.needs import need_module
from tests.sketch import short_pairs, sketch, sketch_graph

BODY = "Body Organ<Body Limb<Body Heart<Organ Liver<Organ Kidney<Organ Arm<Limb "


def aligned(source, target, source_turtle="", target_turtle="", **options):
    """The mappings between two ontologies, beyond the part that they have in common."""
    links = ontorank.align(
        sketch("a", BODY + source, source_turtle),
        sketch("b", BODY + target, target_turtle),
        **options,
    )
    common = {entry.partition("<")[0] for entry in BODY.split()}
    return short_pairs(links) - {(name, name) for name in common}


def examples(*rows):
    links = [
        Link(f"http://example.org/a#{s}", predicate, f"http://example.org/b#{t}", 1, s, t, verdict)
        for s, predicate, t, verdict in rows
    ]
    return Links.from_rows(links, Provenance("align", "by hand"))


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("ElbowJoint", "elbow_joint"),
        ("JointOfTheElbow", "ElbowJoint"),
        ("NerveFibre", "NerveFiber"),
        ("Oesophagus", "Esophagus"),
        ("SpinalGanglia", "SpinalGanglion"),
        ("CoronaryArteries", "CoronaryArtery"),
        ("ThirdVentricle", "Ventricle_III"),
        ("Eyelid", "EyeLid"),
        ("RenalArtery", "KidneyArtery"),
        ("ThymicCapsule", "ThymusCapsule"),
        ("CNS_Neuron", "CentralNervousSystemNeuron"),
    ],
)
def test_names_that_mean_the_same(one, other):
    assert aligned(f"{one}<Organ", f"{other}<Organ") == {(one, other)}


def labelled(one, other):
    return aligned(
        "X1<Organ", "Y1<Organ", f':X1 rdfs:label "{one}" .', f':Y1 rdfs:label "{other}" .'
    )


@pytest.mark.parametrize(
    ("one", "other", "are_same"),
    [
        ("α-helix", "alpha helix", True),
        ("type I collagen", "type 1 collagen", True),
        ("age < 18", "age > 18", False),
        ("0.5 mg dose", "5.0 mg dose", False),
        ("hospital room 101", "hospital room 102", False),
        ("ER to Golgi transport", "Golgi to ER transport", False),
        ("small cell lung carcinoma", "non-small cell lung carcinoma", False),
        ("パン", "バン", False),
    ],
)
def test_signs_numbers_and_direction_count(one, other, are_same):
    assert bool(labelled(one, other)) == are_same


def test_a_model_of_the_first_release_still_tells_left_from_right(shared):
    model = shared / "cases/released-0.1.0/aligner-model/model.json"
    source, target = "LeftUpperArmJoint<Arm Wrist<Arm", "RightUpperArmJoint<Arm Wrists<Arm"
    assert aligned(source, target, model=model) == {("Wrist", "Wrists")}


def test_a_parent_supplies_the_missing_word():
    source, target = "Muscle<Body Masseter<Muscle", "Muscle<Body MasseterMuscle<Muscle"
    assert ("Masseter", "MasseterMuscle") in aligned(source, target)


def test_synonyms_are_mined_from_the_ontologies_own_lists():
    listed = " ".join(f':{p}Zorb oio:hasExactSynonym "{p} quux" .' for p in ("Red", "Big", "Old"))
    source = "RedZorb<Organ BigZorb<Organ OldZorb<Organ WetZorb<Organ"
    assert aligned(source, "WetQuux<Organ", listed) == {("WetZorb", "WetQuux")}
    assert aligned(source, "WetQuux<Organ") == set()


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("LeftUpperArmJoint", "RightUpperArmJoint"),
        (
            "ShoulderPitchMotor HipPitch HipRoll AnklePitch AnkleRoll",
            "ShoulderRollMotor",
        ),
        ("HipPitch", "LHipPitch RHipPitch"),
    ],
)
def test_the_word_that_tells_siblings_apart_forbids_a_match(source, target):
    under_arm = [" ".join(f"{name}<Arm" for name in side.split()) for side in (source, target)]
    assert aligned(*under_arm) == set()


def test_things_match_things_and_properties_their_own_kind():
    source = ":Grip a owl:Class . :mass a owl:DatatypeProperty . :holds a owl:ObjectProperty ."
    target = """:Grip a owl:NamedIndividual . :mass a owl:ObjectProperty .
        :holds a owl:ObjectProperty . :c a skos:Concept ; skos:prefLabel "tendon"@en ."""
    assert aligned("Tendon", "", source, target) == {
        ("holds", "holds"),
        ("Tendon", "c"),
        ("Grip", "Grip"),
    }


def test_a_property_is_not_its_converse():
    has, part_of = ":hasPart a owl:ObjectProperty .", ":isPartOf a owl:ObjectProperty ."
    assert aligned("", "", has, part_of) == set()
    assert aligned("", "", has + part_of, ":partOf a owl:ObjectProperty .") == {
        ("isPartOf", "partOf")
    }


def test_properties_need_domains_that_meet():
    def on(domain):
        return f":volume a owl:DatatypeProperty ; rdfs:domain :{domain} ."

    assert aligned("", "", on("Heart"), on("Organ")) == {("volume", "volume")}
    assert aligned("", "", on("Heart"), on("Arm")) == set()


def test_deprecated_entities_are_left_out():
    assert aligned("Tendon", "Tendon", ":Tendon owl:deprecated true .") == set()


def test_serial_numbers_are_not_names():
    assert aligned("C_0001 X12 CO2", "C_0001 X12 CO2") == {("CO2", "CO2")}
    labels = ':class1 rdfs:label "dog" .', ':class1 rdfs:label "invoice" .'
    assert aligned("class1", "class1", *labels) == set()


def test_an_iri_that_the_source_only_mentions_can_still_be_matched():
    other = "<http://example.org/b#{}>".format
    mentions = (
        f":Lobe rdfs:subClassOf {other('Liver')} . :Zorb owl:equivalentClass {other('Quux')} ."
    )
    found = aligned("Lobe Zorb", "Quux<Organ", mentions)
    assert found == {("Zorb", "Quux")}
    assert ("Liver", "Liver") in short_pairs(
        ontorank.align(sketch("a", BODY + "Lobe", mentions), sketch("b", BODY))
    )


def test_a_publication_that_both_cite_is_no_match():
    cite = ':{} oio:hasDbXref "PMID:123" .'.format
    assert aligned("Zorb", "Quux", cite("Zorb"), cite("Quux")) == set()


def test_a_shared_iri_supports_its_neighbours_and_is_never_mapped():
    def under(parent, name):
        return (
            f'obo:{parent} a owl:Class . :{name} rdfs:subClassOf obo:{parent} ; rdfs:label "cell" .'
        )

    target = under("BFO_0000040", "Near") + under("BFO_0000015", "Far")
    source = under("BFO_0000040", "Cell") + "obo:BFO_0000015 a owl:Class ."
    links = ontorank.align(sketch("a", "Cell", source), sketch("b", "Near Far", target))
    assert next(iter(links)).object.endswith("#Near")
    assert not any("BFO" in iri for pair in links.pairs() for iri in pair)


def test_equal_names_give_one_entity_two_partners():
    target = ':Adipocyte rdfs:label "fat cell" . :Lipocyte rdfs:label "fat cell" .'
    found = aligned("FatCell<Organ", "Adipocyte<Organ Lipocyte<Organ", "", target)
    assert found == {("FatCell", "Adipocyte"), ("FatCell", "Lipocyte")}


def test_labels_are_compared_language_by_language():
    poison = ':X1 rdfs:label "Gift"@de, "poison"@en .'
    present = ':Y1 rdfs:label "Geschenk"@de, "gift"@en .'
    assert aligned("X1", "Y1", poison, present) == set()
    assert aligned("X1", "Y1", poison, ':Y1 rdfs:label "Gift"@de-AT .') == {("X1", "Y1")}


def test_a_cross_reference_that_only_two_entities_share_is_a_match():
    def refer(*names):
        return " ".join(f':{name} oio:hasDbXref "UBERON:0002370" .' for name in names)

    assert aligned("Zorb", "Quux", refer("Zorb"), refer("Quux")) == {("Zorb", "Quux")}
    assert aligned("Zorb", "Quux Blip", refer("Zorb"), refer("Quux", "Blip")) == set()


def test_a_background_ontology_bridges_names_with_nothing_in_common():
    background = sketch("c", "Zorb", ':Zorb oio:hasExactSynonym "quux" .')
    assert aligned("Zorb<Organ", "Quux<Organ") == set()
    assert aligned("Zorb<Organ", "Quux<Organ", background=background) == {("Zorb", "Quux")}


def test_embeddings_find_what_shares_no_word():
    need_module("sentence_transformers")
    model = "sentence-transformers/all-MiniLM-L6-v2"
    source, target = sketch("a", BODY + "PainInTheHead"), sketch("b", BODY + "Migraine")
    assert ("PainInTheHead", "Migraine") not in short_pairs(ontorank.align(source, target, top=1))
    found = ontorank.align(source, target, top=1, embeddings=model)
    assert ("PainInTheHead", "Migraine") in short_pairs(found)


def test_subsumptions_come_on_request():
    source, target = sketch("a", BODY + "Spleen<Organ"), sketch("b", BODY + "Leg<Limb")
    links = ontorank.align(source, target, subsumptions=True)
    looser = {link[4:6] + link[1:2] for link in links if link.predicate != Predicate.EXACT_MATCH}
    assert looser == {
        ("Spleen", "Organ", Predicate.BROAD_MATCH),
        ("Limb", "Leg", Predicate.NARROW_MATCH),
    }


def test_top_lists_candidates_best_first_and_claims_no_identity():
    links = list(ontorank.align("humanoid-a", "humanoid-b", top=3))
    knee = [link for link in links if link.subject_label == "knee joint"]
    assert len(knee) == 3
    assert "knee" in knee[0].object_label
    assert knee[0].score >= knee[1].score >= knee[2].score
    assert {link.predicate for link in links} == {Predicate.SIMILAR}


def test_examples_are_kept_as_given():
    given_ = examples(
        ("Zorb", Predicate.EXACT_MATCH, "Quux", Verdict.ACCEPTED),
        ("Tendon", Predicate.EXACT_MATCH, "Tendon", Verdict.REJECTED),
        ("Bone", Predicate.BROAD_MATCH, "Bone", Verdict.ACCEPTED),
    )
    source, target = sketch("a", BODY + "Zorb Tendon Bone"), sketch("b", BODY + "Quux Tendon Bone")
    found = {link[4:6]: link for link in ontorank.align(source, target, examples=given_)}
    assert found["Zorb", "Quux"].score == 1
    assert found["Bone", "Bone"].predicate == Predicate.BROAD_MATCH
    assert ("Tendon", "Tendon") not in found
    backwards = {link[4:6]: link for link in ontorank.align(target, source, examples=given_)}
    assert backwards["Bone", "Bone"].predicate == Predicate.NARROW_MATCH


def test_an_accepted_partner_is_the_only_one():
    given_ = examples(("Mouse", Predicate.EXACT_MATCH, "Pointer", Verdict.ACCEPTED))
    assert aligned("Mouse", "Mouse Pointer", examples=given_) == {("Mouse", "Pointer")}


def test_a_broad_synonym_is_not_a_name():
    assert (
        aligned("Apoptosis", "CellDeath", ':Apoptosis oio:hasBroadSynonym "cell death" .') == set()
    )


def test_examples_may_be_a_table_of_labels(tmp_path):
    (tmp_path / "pairs.csv").write_text("sonar,ultrasonic sensor\n")
    first = next(iter(ontorank.align("humanoid-a", "humanoid-b", examples=tmp_path / "pairs.csv")))
    assert first[3:6] == (1, "sonar", "ultrasonic sensor")


def test_examples_for_other_ontologies_are_refused():
    with pytest.raises(ontorank.OntorankError, match="other ontologies"):
        ontorank.align(sketch("a", BODY), sketch("b", BODY), examples=HUMANOID_REFERENCE)


def test_the_ranker_learns_from_examples():
    things = [
        "Amber",
        "Basil",
        "Cedar",
        "Dune",
        "Ember",
        "Fern",
        "Grove",
        "Heath",
        "Iris",
        "Juniper",
    ]
    source = sketch("a", BODY + " ".join(things))
    target = sketch("b", BODY + " ".join(f"{t}_{t[::-1]}" for t in things))

    def confidence(verdict):
        rows = [(t, Predicate.EXACT_MATCH, f"{t}_{t[::-1]}", verdict) for t in things[1:]]
        links = ontorank.align(source, target, top=3, examples=examples(*rows) if verdict else None)
        return next(link.score for link in links if link[4:6] == ("Amber", "Amber_rebmA"))

    assert confidence(Verdict.REJECTED) < confidence(None) < confidence(Verdict.ACCEPTED)


def test_google_kl_maps_by_relatedness():
    found = aligned("Automobile Pencil", "Car Volcano", measure="google-kl")
    assert found == {("Automobile", "Car")}


@pytest.mark.parametrize(
    "options",
    [
        {"top": 0},
        {"min_confidence": 2},
        {"method": "x"},
        {"measure": "google-kl", "subsumptions": True},
    ],
)
def test_options_that_make_no_sense_are_refused(options):
    with pytest.raises(ontorank.OntorankError):
        aligned("", "", **options)


def test_the_order_of_triples_does_not_matter():
    graph = rdflib.Graph().parse(BUNDLED["humanoid-a"])
    triples = sorted(graph)
    random.Random(0).shuffle(triples)
    shuffled = rdflib.Graph()
    shuffled += triples
    assert list(ontorank.align(shuffled, "humanoid-b")) == list(ontorank.align(graph, "humanoid-b"))


WORDS = st.sampled_from(["arm", "left", "of", "3", "PC", "é", "+", "?", "", "by", "腕", "cells"])
ENTITIES = st.lists(
    st.tuples(
        st.sampled_from(["owl:Class", "owl:ObjectProperty", "owl:NamedIndividual", "skos:Concept"]),
        st.lists(WORDS, max_size=3).map(" ".join),
        st.sampled_from(["", "@en", "@de"]),
        st.sampled_from(["rdfs:subClassOf", "owl:disjointWith", "rdfs:domain", "rdfs:seeAlso"]),
        st.integers(0, 5),
    ),
    min_size=1,
    max_size=6,
)


@given(ENTITIES, ENTITIES, st.sampled_from([{}, {"top": 2}, {"subsumptions": True}]))
def test_any_two_ontologies_give_distinct_pairs_with_probabilities(source, target, options):
    def built(name, entities):
        lines = (
            f':e{n} a {kind} ; rdfs:label "{label}"{tag} ; {relation} :e{other} .'
            for n, (kind, label, tag, relation, other) in enumerate(entities)
        )
        return sketch_graph(name, turtle="\n".join(lines))

    with warnings.catch_warnings():
        warnings.simplefilter("error")
        warnings.simplefilter("ignore", ontorank.OntorankWarning)
        links = ontorank.align(built("a", source), built("b", target), **options)
    assert len(set(links.pairs())) == len(links)
    assert ((links.scores >= 0) & (links.scores <= 1)).all()
