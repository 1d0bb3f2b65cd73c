"""The checksum of a saved result, so that a test can damage one past that check."""

import struct

MASK = 2**64 - 1


def stir(total, word):
    total = (total ^ word ^ (word >> 32)) * 0x9E3779B97F4A7C15 & MASK
    return total ^ (total >> 29)


def add(total, data):
    total = (total + len(data)) & MASK
    for start in range(0, len(data) + 1, 8):
        total = stir(total, int.from_bytes(data[start : start + 8], "little"))
    return stir(total, 0)


def add_cell(total, kind, cell):
    if cell is None:
        return add(total, b"")
    return add(total, cell.encode() + b"\0" if kind == "text" else struct.pack("<d", float(cell) + 0.0))


def signed(result):
    total = add_cell(0, "text", result["kind"])
    values = {name: [value] for name, value in result["values"].items()}
    types = {"values": result["types"]["values"], **result["types"]["tables"]}
    for name, table in {"values": values, **result["tables"]}.items():
        total = add_cell(total, "text", name)
        for column, cells in table.items():
            total = add_cell(add_cell(total, "text", column), "text", types[name][column])
            for cell in cells:
                total = add_cell(total, types[name][column], cell)
    return result | {"checksum": f"{total:016x}"}
