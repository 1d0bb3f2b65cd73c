"""Uses an installed package. With --self-contained it may take only glibc from the system."""

import json
import os
import re
import subprocess
import sys
from importlib import import_module
from pathlib import Path

FORMULA = "edges + nodematch('Grade') + gwesp(0.25, fixed=TRUE)"
GLIBC = re.compile(r"/(lib(c|m|dl|pthread|rt)\.so|ld-linux|gconv/)")
HOME = Path(sys.prefix).resolve()


def libraries() -> set[str]:
    return set(re.findall(r"/\S+\.(?:so[.\d]*|ttf)$", Path("/proc/self/maps").read_text(), re.MULTILINE))


def foreign(files: set[str]) -> list[str]:
    return sorted(f for f in files if not GLIBC.search(f) and not Path(f).resolve().is_relative_to(HOME))


def main(self_contained: bool) -> None:
    tiewise = import_module("tiewise")
    package = Path(tiewise.__path__[0])
    assert package.resolve().is_relative_to(HOME)
    if self_contained:
        os.environ["FONTCONFIG_FILE"] = os.environ["FONTCONFIG_PATH"] = "/nonexistent"
    fit = tiewise.ergm("faux.mesa.high", FORMULA, seed=1)
    words = [str(HOME / "bin" / "tiewise"), "ergm", "faux.mesa.high", FORMULA, "--seed=1", "--json"]
    done = subprocess.run([*words, "--plot=fit.png"], capture_output=True, text=True, check=True)
    assert fit.converged and json.loads(done.stdout) == json.loads(fit.to_json())
    assert "Fontconfig" not in done.stderr, done.stderr

    before = libraries()
    assert fit.plot().to_png().startswith(b"\x89PNG") and Path("fit.png").stat().st_size > 5000
    tiewise.data("flomarriage", export="flo.graphml")
    assert tiewise.describe("flo.graphml").values["nodes"] == 16
    assert b"LiberationSans" in fit.plot().to_pdf() or not self_contained
    if self_contained:
        # Python's own libraries are mapped too, so the loader is asked about those of the package.
        binaries = [str(file) for file in (package / "_native").rglob("*.so*")]
        needed = set(re.findall(r"=> (\S+)", subprocess.check_output(["ldd", *binaries], text=True)))
        assert len(needed) > 10 and not foreign(needed | (libraries() - before)), foreign(
            needed | libraries()
        )
    assert len(fit.simulate(2, seed=1)[1].ties) > 50
    print(f"tiewise {tiewise.__version__} works from {HOME.name}.")


main("--self-contained" in sys.argv)
