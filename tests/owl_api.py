"""Java programs that use OWL API, the library inside Protégé, as the tests' oracle."""

import shutil
import subprocess
from pathlib import Path

from tests.needs import need

JARS = Path("/usr/share/java")
LIBRARIES = (
    "owlapi-api owlapi-apibinding owlapi-impl owlapi-parsers owlapi-oboformat owlapi-rio "
    "owlapi-tools rdf4j-* commons-rdf-api commons-io commons-lang3 commons-codec guava caffeine "
    "hppcrt jsonld-java jackson-* http* slf4j-api slf4j-nop jcl-over-slf4j xz atinject-*"
)


def run_with_owl_api(program, *arguments):
    """Run a Java source file, and return its output."""
    need(shutil.which("javac") and (JARS / "owlapi-api.jar").exists(), "a JDK and libowlapi-java")
    jars = [str(jar) for name in LIBRARIES.split() for jar in JARS.glob(f"{name}.jar")]
    java = ["java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp", ":".join(jars), program]
    done = subprocess.run([*java, *arguments], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-3000:]
    return done.stdout
