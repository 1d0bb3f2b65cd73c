"""Small files, typed in a test."""


def write(tiewise, files):
    """A slash between spaces ends a line."""
    for name, text in files.items():
        path = tiewise.folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(text.replace(" / ", "\n") + "\n", encoding="utf-8")


def stats(tiewise, *words):
    table = tiewise.json("stats", *words)["tables"]["statistics"]
    return dict(zip(table["term"], table["value"], strict=True))


def tables(tiewise, *words):
    """Of the data as they were read."""
    return tiewise.json("data", *words)["tables"]
