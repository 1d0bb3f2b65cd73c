"""Loading an edge list with text ids, beside pandas' read_csv and factorize; and how that scales.

tiewise also sorts the nodes and the ties, merges repeats and checks the ids, which pandas does not.
"""

import random
import tempfile
from pathlib import Path

from timing import Peer, mean, parse_options, peak_megabytes, print_table, ratio, time_command

# Ties for each node, and how an id is written.
FILES = {"short": (10, "s{:07d}"), "long": (10, "participant-{:x}@example.org"), "sparse": (2, "id{}")}
ROWS = 1_000_000


def write_ties(path: Path, rows: int, degree: int, form: str) -> None:
    draw = random.Random(1)
    ids = [form.format(number) for number in draw.sample(range(rows * 10 // degree), rows // degree)]
    with path.open("w") as file:
        file.write("from,to\n")
        for _ in range(rows // 10_000):
            ends = draw.choices(ids, k=20_000)
            file.writelines(f"{a},{b}\n" for a, b in zip(ends[::2], ends[1::2], strict=True))


def main() -> None:
    options = parse_options(__doc__, list(FILES), seeds=3, limit=120)
    pandas = Peer("pandas", "peer_pandas.py", "pandas", options)
    speed, growth = [], []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "ties.csv"
        load = (options.tiewise, "stats", path, "edges", "--directed", "--threads", 1)
        for name in options.names:
            seconds, megabytes = [], []
            for rows in (ROWS // 10, ROWS, ROWS * 10):
                write_ties(path, rows, *FILES[name])
                seconds.append(min(time_command(*load) for _ in range(options.seeds)))
                megabytes.append(peak_megabytes(*load))
                if rows == ROWS:
                    peer = mean(pandas.run(name, [path], "load"), "load")
                    speed.append((name, [seconds[-1], peer, ratio(peer, seconds[-1]), megabytes[-1]]))
            growth.append((name, [ratio(v[k + 1], v[k]) for k in (0, 1) for v in (seconds, megabytes)]))
    print_table(["A million ties", "tiewise, s", "pandas, s", "Times faster", "tiewise, MB"], speed)
    print_table(["Growth", "Time to 1M", "Memory to 1M", "Time to 10M", "Memory to 10M"], growth)


if __name__ == "__main__":
    main()
