"""Holds one writer for each export format, and the XML helpers that two of them share.

`eyedesk.rules.exports` lists the formats. XML is built as a tree, so that users' text is always escaped.
"""

from xml.etree.ElementTree import Element, SubElement, indent, tostring


def add(parent: Element, tag: str, text: str | None = None, /, **attributes: object) -> Element:
    """Appends a child and returns it. An underscore in an attribute's name stands for a hyphen."""
    child = SubElement(parent, tag, {key.replace("_", "-"): str(value) for key, value in attributes.items()})
    child.text = text
    return child


def serialise(root: Element) -> str:
    """Returns the tree as an indented XML document."""
    indent(root, space=" ")
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'
