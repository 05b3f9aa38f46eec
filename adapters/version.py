"""The release number, where both the build and the writers of provenance can read it."""

VERSION = "0.2.0"
