"""A URDF robot's links and joints are read as individuals, joined by the kinematic tree."""

from collections.abc import Iterator
from urllib.parse import quote
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers.expat import ParserCreate

from ontorank.adapters.errors import InputError
from ontorank.adapters.iris.vocabulary import LABEL, OWL, RDFS, SUBCLASS_OF, TYPE
from ontorank.adapters.readers.interpret.triples import Need, Row, Triples
from ontorank.adapters.readers.syntaxes.documents import Document

URDF = "urn:urdf:terms#"
_MOVABLE = ("revolute", "continuous", "prismatic", "floating", "planar")


def read_urdf(document: Document, need: Need) -> Triples:
    robot = _tree(document.data)
    if _is_template(robot):
        raise InputError(document.source, "a xacro template: run `xacro` on it first")
    if robot.find("link") is None:
        raise InputError(document.source, "a robot description with no links")
    iri = "urn:urdf:robot:" + quote(robot.get("name", "").strip(), safe="")
    triples = Triples.from_rows([*_terms(), *_parts(robot, iri, document.source)])
    triples.prefixes = {"urdf": URDF, "link": f"{iri}:link#", "joint": f"{iri}:joint#"}
    return triples


def _tree(data: bytes) -> Element:
    """Parse XML without namespaces, as ROS does, since Gazebo's prefixes often go undeclared."""
    builder, parser = TreeBuilder(), ParserCreate("utf-8")
    parser.StartElementHandler, parser.EndElementHandler = builder.start, builder.end
    parser.Parse(data, True)
    return builder.close()


def _is_template(robot: Element) -> bool:
    declared = {
        key.removeprefix("xmlns:") + ":"
        for element in robot.iter()
        for key, value in element.items()
        if key.startswith("xmlns:") and "xacro" in value
    }
    macros = ("xacro:", *declared)
    return any(element.tag.startswith(macros) for element in robot.iter()) or any(
        "${" in link.get("name", "") for link in robot.findall("link")
    )


def _terms() -> Iterator[Row]:
    parents = {"Fixed": "", "Movable": ""} | {kind.title(): "Movable" for kind in _MOVABLE}
    for kind, parent in parents.items():
        yield f"{URDF}{kind}Joint", SUBCLASS_OF, f"{URDF}{parent}Joint", None
    for name in ("Link", "Joint", *(f"{kind}Joint" for kind in parents)):
        yield URDF + name, TYPE, OWL + "Class", None
    for start, end in (("Link", "Joint"), ("Joint", "Link")):
        yield f"{URDF}child{end}", TYPE, OWL + "ObjectProperty", None
        yield f"{URDF}child{end}", RDFS + "domain", URDF + start, None
        yield f"{URDF}child{end}", RDFS + "range", URDF + end, None


def _parts(robot: Element, iri: str, source: str) -> Iterator[Row]:
    def attribute(element: Element | None, key: str, owner: str) -> str:
        if element is None or not (value := element.get(key, "").strip()):
            raise InputError(source, f"not valid URDF: {owner} has no {key}")
        return value

    def part(tag: str, name: str) -> str:
        # A link and a joint may have the same name.
        return f"{iri}:{tag}#{quote(name, safe='')}"

    def declare(tag: str, name: str, kind: str) -> Iterator[Row]:
        yield part(tag, name), TYPE, OWL + "NamedIndividual", None
        yield part(tag, name), TYPE, URDF + kind, None
        yield part(tag, name), LABEL, name, ""

    yield iri, TYPE, OWL + "Ontology", None
    links = dict.fromkeys(attribute(link, "name", "a link") for link in robot.findall("link"))
    for name in links:
        yield from declare("link", name, "Link")
    for joint in robot.findall("joint"):
        name = attribute(joint, "name", "a joint")
        kind = attribute(joint, "type", f"the joint {name}").lower()
        yield from declare("joint", name, kind.title() * (kind in ("fixed", *_MOVABLE)) + "Joint")
        parent, child = (
            attribute(joint.find(end), "link", f"the {end} of the joint {name}")
            for end in ("parent", "child")
        )
        for link in (parent, child):
            if link not in links:
                raise InputError(source, f"not valid URDF: the joint {name} has no link {link}")
        yield part("link", parent), URDF + "childJoint", part("joint", name), None
        yield part("joint", name), URDF + "childLink", part("link", child), None
