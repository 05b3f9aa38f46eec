"""XML that is known to be whole, with its entities replaced."""

from xml.parsers import expat

from ontorank.adapters.errors import InputError


def plain_xml(data: bytes, source: str) -> tuple[bytes, str]:
    try:
        expat.ParserCreate("utf-8").Parse(data, True)
    except expat.ExpatError as error:
        raise InputError(source, str(error)) from None
    return data, ""
