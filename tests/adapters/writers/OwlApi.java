import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.stream.Collectors;
import org.semanticweb.owlapi.apibinding.OWLManager;
import org.semanticweb.owlapi.model.*;
import org.semanticweb.owlapi.profiles.OWL2DLProfile;

/** Reads lines of `source TAB result`, and says what Protégé's library makes of each result. */
public class OwlApi {
    public static void main(String[] arguments) throws Exception {
        for (String line : Files.readAllLines(Path.of(arguments[0]))) {
            String[] paths = line.split("\t");
            OWLOntology source = load(OWLManager.createOWLOntologyManager(), paths[0]);
            // A result that imports its source finds it in the manager, and not on the network.
            boolean imports = paths[1].contains("importing");
            OWLOntology result = load(
                imports ? source.getOWLOntologyManager() : OWLManager.createOWLOntologyManager(), paths[1]);
            Set<OWLAxiom> axioms =
                result.importsClosure().flatMap(OWLOntology::axioms).collect(Collectors.toSet());
            System.out.printf(
                "%s\t%d\t%d\t%d%n",
                paths[1],
                source.axioms().filter(axiom -> !axioms.contains(axiom)).count(),
                axioms.stream().filter(OwlApi::isLink).count(),
                new OWL2DLProfile().checkOntology(result).getViolations().size());
            result.saveOntology(IRI.create(new File(paths[1] + ".saved")));
        }
    }

    static OWLOntology load(OWLOntologyManager manager, String path) throws Exception {
        return manager.loadOntologyFromOntologyDocument(new File(path));
    }

    static boolean isLink(OWLAxiom axiom) {
        return axiom.annotations().anyMatch(a -> a.getValue().toString().matches(".*ontorank:v1:(job:.*|\\w+\".*)"));
    }
}
