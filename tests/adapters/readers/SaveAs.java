import java.io.File;
import java.io.FileOutputStream;
import java.util.Map;
import org.semanticweb.owlapi.apibinding.OWLManager;
import org.semanticweb.owlapi.formats.*;
import org.semanticweb.owlapi.io.FileDocumentSource;
import org.semanticweb.owlapi.model.*;

/** Saves each file of Functional syntax beside itself in every syntax, as Protégé would. */
public class SaveAs {
    public static void main(String[] paths) throws Exception {
        Map<String, OWLDocumentFormat> formats = Map.of(
            "owl", new RDFXMLDocumentFormat(),
            "ttl", new TurtleDocumentFormat(),
            "nt", new NTriplesDocumentFormat(),
            "jsonld", new RDFJsonLDDocumentFormat(),
            "owx", new OWLXMLDocumentFormat(),
            "ofn", new FunctionalSyntaxDocumentFormat(),
            "omn", new ManchesterSyntaxDocumentFormat(),
            "obo", new OBODocumentFormat());
        formats.get("obo").setParameter("obo.validation", false); // it would refuse two labels
        for (String path : paths) {
            OWLOntology ontology = OWLManager.createOWLOntologyManager()
                .loadOntologyFromOntologyDocument(new FileDocumentSource(new File(path), formats.get("ofn")));
            for (var format : formats.entrySet()) {
                try (var stream = new FileOutputStream(path + "." + format.getKey())) {
                    ontology.saveOntology(format.getValue(), stream);
                }
            }
        }
    }
}
