"""A docx file as Word shows it with its changes accepted: one document."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, fromstring
from zipfile import ZipFile

from agriner.doc import Doc
from agriner.documents import limits
from agriner.documents.input_file import InputFile
from agriner.documents.readers.grid import raised, repeatable, table_text
from agriner.errors import AgrinerError

_PARTS = ("header", "document", "footnotes", "endnotes", "footer")
_PAGE_NUMBER = re.compile(r"[\s\d第共页/—-]*")
# A Fallback repeats the text box before it, for old versions of Word.
_UNSEEN = {"del", "moveFrom", "Fallback", "pPr", "rPr", "rt"}
_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_SYMBOL_FONT = {
    **{"2D": "-", "6D": "μ", "7E": "~", "A3": "≤", "B0": "°"},
    **{"B1": "±", "B3": "≥", "B4": "×", "D7": "·"},
}
_WIDEST_SPAN = 63
_PICTURE = re.compile(r"media/.*\.(png|jpe?g)$", re.IGNORECASE)
_CAPTION_CHARACTERS = 100


def read_word(file: InputFile, package: ZipFile) -> Doc:
    texts = []
    for kind in _PARTS:
        for name in sorted(package.namelist()):
            if re.fullmatch(rf"word/{kind}\d*\.xml", name):
                text = _lines(fromstring(package.read(name)), 0)
                if kind == "document" or not _PAGE_NUMBER.fullmatch(text):
                    texts.append(text)
    text = "\n".join(filter(None, dict.fromkeys(texts)))
    pictures = [name for name in package.namelist() if _PICTURE.search(name)]
    if 0 < len(text) < _CAPTION_CHARACTERS * len(pictures):
        file.options.note(
            f"{file.name}: it is mostly pictures, which are not read. "
            "If they are scans, save them as files of their own."
        )
    return file.doc(text or _scanned_text(file, package, pictures))


def _scanned_text(file: InputFile, package: ZipFile, names: list[str]) -> str:
    """Return the text of a document that is nothing but pasted scans."""
    from agriner.documents.readers.image import picture_pages

    pages = [
        page
        for name in sorted(names, key=lambda name: (len(name), name))
        for page in picture_pages(package.read(name))
    ]
    if not any(pages):
        raise file.error("the document has no text.")
    return "\n".join(pages)


def _lines(element: Element, depth: int) -> str:
    lines = "".join(_pieces(element, depth)).split("\n")
    return "\n".join(line.rstrip() for line in lines if line.strip())


def _pieces(parent: Element, depth: int) -> Iterator[str]:
    if depth > limits.NESTING:
        raise AgrinerError(f"nested over the limit of {limits.NESTING} levels.")
    for element in parent:
        tag = element.tag.rpartition("}")[2]
        if tag == "t":
            yield element.text or ""
        elif tag in _CHARACTERS:
            yield _CHARACTERS[tag]
        elif tag == "sym":
            code = (_attribute(element, "char") or "")[-2:].upper()
            yield _SYMBOL_FONT.get(code, " ") if _attribute(element, "font") == "Symbol" else " "
        elif tag == "tbl":
            yield f"\n{table_text(_rows(element, depth))}\n"
        elif tag == "r":
            if _setting(element, "rPr", "vanish") in (None, "0", "false"):
                text = "".join(_pieces(element, depth + 1))
                is_raised = _setting(element, "rPr", "vertAlign") == "superscript"
                yield raised(text) if is_raised else text
        elif tag not in _UNSEEN:
            edge = "\n" if tag == "p" else ""
            yield from (edge, *_pieces(element, depth + 1), edge)


def _rows(table: Element, depth: int) -> Iterator[list[str]]:
    above: list[str] = []
    for row in _members(table, "tr"):
        cells = [""] * _columns(_setting(row, "trPr", "gridBefore"), 0)
        for cell in _members(row, "tc"):
            if _setting(cell, "tcPr", "vMerge") in ("", "continue") and len(cells) < len(above):
                cells.append(repeatable(above[len(cells)]))
            else:
                cells.append(_lines(cell, depth + 1).strip())
            cells += [""] * (_columns(_setting(cell, "tcPr", "gridSpan"), 1) - 1)
        above = cells
        yield cells


def _members(parent: Element, tag: str) -> Iterator[Element]:
    """Yield the rows of a table or the cells of a row, which a form's controls may wrap."""
    for child in parent:
        name = child.tag.rpartition("}")[2]
        if name == tag:
            yield child
        elif name in ("sdt", "sdtContent", "customXml"):
            yield from _members(child, tag)


def _columns(setting: str | None, default: int) -> int:
    return min(int(setting), _WIDEST_SPAN) if setting else default


def _setting(element: Element, group: str, name: str) -> str | None:
    """Return a property's value, "" if it is set without one, or None if it is not set."""
    namespace = element.tag.rpartition("}")[0] + "}"
    properties = element.find(namespace + group)
    found = None if properties is None else properties.find(namespace + name)
    return None if found is None else _attribute(found, "val") or ""


def _attribute(element: Element, name: str) -> str | None:
    return element.get(f"{element.tag.rpartition('}')[0]}}}{name}")
