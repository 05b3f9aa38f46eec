"""Sphinx's settings. The source folder is the repository's root, and its README comes first."""

import ontorank

project = "ontorank"
release = ontorank.__version__
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]

root_doc = "README"
include_patterns = ["README.md", "CHANGELOG.md", "docs/**.md", "ontologies/README.md"]
exclude_patterns = [".*", "build"]
myst_heading_anchors = 3
smartquotes = False  # it would turn the dashes of an option in a heading into one

default_role = "literal"
autodoc_default_options = {
    "members": True,
    "member-order": "bysource",
    # scikit-learn adds these, with links into its own manual.
    "exclude-members": "set_fit_request, set_score_request, set_transform_request",
}
autodoc_typehints = "none"  # the docstrings give the types in words
napoleon_custom_sections = [("Attributes", "params_style")]  # so that names can share an entry
napoleon_use_rtype = False

# The type `object` would otherwise be taken for the field of that name.
napoleon_preprocess_types = True
napoleon_type_aliases = {"object": "``object``"}

html_theme = "furo"
html_show_copyright = False
html_copy_source = False

SIDEBAR = {
    "Jobs": "map align review curation similar genes reduce relate hit-services pictures "
    "evaluate train",
    "With other software": "ranksvm rdflib endpoints serve cluster",
    "Reference": "python inputs tables mappings outputs stored-formats examples/README "
    "../ontologies/README",
    "Methods": "alignment-method similarity-method relatedness-method ranking-paper figures",
    "The project": "../CHANGELOG architecture",
}


def add_sidebar(app, page, source):
    """Add the contents here, since in the README they would show as code outside the site."""
    if page == root_doc:
        for caption, pages in SIDEBAR.items():
            entries = "".join(f"docs/{name}\n" for name in pages.split())
            source[0] += f"\n```{{toctree}}\n:hidden:\n:caption: {caption}\n{entries}```\n"


def setup(app):
    app.connect("source-read", add_sidebar)
