"""Writes small xlsx, SPSS and Stata files, without the libraries that read them."""

import struct
import sys
import zipfile
from xml.sax.saxutils import escape

MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def cell(value, place):
    if isinstance(value, str):
        return f'<c r="{place}" t="inlineStr"><is><t>{escape(value)}</t></is></c>'
    return f'<c r="{place}"><v>{value:.17g}</v></c>'


def rows_xml(rows):
    """None is an absent cell."""
    return "".join(
        f'<row r="{r}">'
        + "".join(cell(v, f"{chr(65 + c)}{r}") for c, v in enumerate(row) if v is not None)
        + "</row>"
        for r, row in enumerate(rows, 1)
    )


def links(*pairs):
    listed = (f'<Relationship Id="r{k}" Type="{LINKS}/{a}" Target="{b}"/>' for k, (a, b) in enumerate(pairs))
    return f"<Relationships>{''.join(listed)}</Relationships>"


def write_xlsx(path, sheets, strings="", styles="", settings="", hidden=()):
    """A sheet is rows of values, or the XML of its rows. Its part is not numbered in the tabs' order."""
    parts = [f"worksheets/sheet{len(sheets) - k}.xml" for k in range(len(sheets))]
    tabs = "".join(
        f'<sheet name="{escape(name)}" r:id="r{k}" state="{"hidden" if name in hidden else "visible"}"/>'
        for k, name in enumerate(sheets)
    )
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr("_rels/.rels", links(("officeDocument", "xl/workbook.xml")))
        others = [("sharedStrings", "/xl/strings.xml"), ("styles", "styles.xml")]
        book.writestr("xl/_rels/workbook.xml.rels", links(*[("worksheet", p) for p in parts], *others))
        book.writestr(
            "xl/workbook.xml",
            f'<workbook xmlns="{MAIN}" xmlns:r="{LINKS}">{settings}<sheets>{tabs}</sheets></workbook>',
        )
        book.writestr("xl/strings.xml", f'<sst xmlns="{MAIN}">{strings}</sst>')
        book.writestr("xl/styles.xml", f'<styleSheet xmlns="{MAIN}">{styles}</styleSheet>')
        for part, rows in zip(parts, sheets.values(), strict=True):
            data = rows if isinstance(rows, str) else rows_xml(rows)
            book.writestr(
                f"xl/{part}", f'<worksheet xmlns="{MAIN}"><sheetData>{data}</sheetData></worksheet>'
            )


def is_text(rows, column):
    return any(isinstance(row[column], str) and not row[column].startswith(".") for row in rows[1:])


def write_sav(path, rows, labels=None, missing=None, dates=()):
    """Texts have at most 8 bytes. `missing` gives a variable's codes, or its range as a tuple."""
    names = rows[0]
    out = b"$FL2" + b" " * 60 + struct.pack("<5id", 2, len(names), 0, 0, len(rows) - 1, 100)
    out += b"01 Jan 2400:00:00" + b" " * 67
    for c, name in enumerate(names):
        codes = (missing or {}).get(name, [])
        count = -2 if isinstance(codes, tuple) else len(codes)
        shown = (1 if is_text(rows, c) else 20 if name in dates else 5) << 16 | 8 << 8
        out += struct.pack("<6i", 2, 8 * is_text(rows, c), 0, count, shown, shown)
        out += f"V{c}".encode().ljust(8) + struct.pack(f"<{len(codes)}d", *codes)
    for name, pairs in (labels or {}).items():
        out += struct.pack("<2i", 3, len(pairs))
        for code, label in pairs.items():
            out += struct.pack("<dB", code, len(label.encode())) + label.encode().ljust(
                len(label.encode()) | 7
            )
        out += struct.pack("<3i", 4, 1, names.index(name) + 1)
    long_names = "\t".join(f"V{c}={name}" for c, name in enumerate(names)).encode()
    out += struct.pack("<12i", 7, 3, 4, 8, 20, 0, 0, -1, 1, 1, 2, 65001)
    out += struct.pack("<4i", 7, 13, 1, len(long_names)) + long_names + struct.pack("<2i", 999, 0)
    for row in rows[1:]:
        for c, value in enumerate(row):
            if is_text(rows, c):
                out += (value or "").encode().ljust(8)
            else:
                out += struct.pack("<d", -sys.float_info.max if value is None else value)
    path.write_bytes(out)


def write_dta(path, rows, labels=None, dates=(), encoding="utf-8"):
    """Format 114, with floats as Stata stores numbers by default. A value may be None, or ".a" to ".z"."""
    names, labels = rows[0], labels or {}

    def padded(text, size):
        return text.encode(encoding).ljust(size, b"\0")

    out = struct.pack("<4BHi", 114, 2, 1, 0, len(names), len(rows) - 1) + bytes(81 + 18)
    out += bytes(20 if is_text(rows, c) else 254 for c in range(len(names)))
    out += b"".join(padded(name, 33) for name in names) + bytes(2 * len(names) + 2)
    out += b"".join(padded("%td" if name in dates else "%9.0g", 49) for name in names)
    out += b"".join(padded(name if name in labels else "", 33) for name in names) + bytes(81 * len(names) + 5)
    for row in rows[1:]:
        for c, value in enumerate(row):
            if is_text(rows, c):
                out += padded(value or "", 20)
            elif value is None or isinstance(value, str):
                out += struct.pack("<I", 0x7F000000 + (0x800 * (ord(value[1]) - 96) if value else 0))
            else:
                out += struct.pack("<f", value)
    for name, pairs in labels.items():
        texts = [label.encode(encoding) + b"\0" for label in pairs.values()]
        starts = [sum(map(len, texts[:k])) for k in range(len(texts))]
        table = struct.pack(f"<{2 + 2 * len(pairs)}i", len(pairs), sum(map(len, texts)), *starts, *pairs)
        table += b"".join(texts)
        out += struct.pack("<i", len(table)) + padded(name, 36) + table
    path.write_bytes(out)


WRITERS = {"xlsx": lambda path, rows: write_xlsx(path, {"Data": rows}), "sav": write_sav, "dta": write_dta}
