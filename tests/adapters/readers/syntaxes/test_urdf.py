import pytest

from ontorank import OntorankError, load
from ontorank.adapters.ontology import Kind, Relation
from tests.syntax_samples import URDF, facts

ROBOT = "urn:urdf:robot:two%20link:"


@pytest.fixture
def read(tmp_path):
    def write_and_load(text):
        (tmp_path / "robot.xml").write_text(text)
        return load(tmp_path / "robot.xml")

    return write_and_load


def test_links_and_joints_are_individuals_in_a_tree(read):
    robot = read(URDF)
    parts = robot.is_kind(Kind.INDIVIDUAL)
    assert dict(zip(robot.iris[parts], robot.labels[parts], strict=True)) == {
        ROBOT + "link#torso": "torso",
        ROBOT + "link#Elbow": "Elbow",
        ROBOT + "link#camera%2Fframe": "camera/frame",
        ROBOT + "joint#Elbow": "Elbow",
        ROBOT + "joint#mount": "mount",
    }
    assert {fact[1:] for fact in facts(robot) if fact[0] == "asserted"} == {
        ("torso", "childJoint", "Elbow"),
        ("Elbow", "childLink", "Elbow"),
        ("Elbow", "childJoint", "mount"),
        ("mount", "childLink", "camera/frame"),
    }
    assert not parts[robot.edges[Relation.PARENT]].any()


def test_a_joints_type_tells_whether_it_moves(read):
    assert facts(read(URDF)) >= {
        ("type", "Elbow", "RevoluteJoint"),
        ("parent", "RevoluteJoint", "MovableJoint"),
        ("type", "mount", "FixedJoint"),
        ("parent", "FixedJoint", "Joint"),
    }


def test_prefixes_need_no_declaration(read):
    extra = '<gazebo xmlns:xacro="http://ros.org/wiki/xacro"><sensor:camera/></gazebo></robot>'
    assert read(URDF.replace("</robot>", extra)) == read(URDF)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('<link name="torso"/>', "", "joint Elbow has no link torso"),
        ('<child link="Elbow"/>', "", "child of the joint Elbow has no link"),
        ('<link name="torso"/>', "<link/>", "a link has no name"),
        ("</robot>", '<x:m xmlns:x="http://ros.org/wiki/xacro"/></robot>', "run `xacro`"),
        ("</robot>", '<xacro:include filename="a"/></robot>', "run `xacro`"),
        ("camera/frame", "${side}_camera", "run `xacro`"),
        ("</robot>", "", "cut short"),
    ],
)
def test_a_faulty_description_is_refused(read, old, new, cause):
    with pytest.raises(OntorankError, match=cause):
        read(URDF.replace(old, new))
