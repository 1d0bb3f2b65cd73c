"""Makes a wheel self-contained: fill_wheel.py WHEEL FOLDER. Needs Debian or Ubuntu, wheel and patchelf.

It adds every shared library but glibc's, two fonts, and the licence of each. auditwheel would leave out X11,
zlib and Expat, which the modules need and a cluster's nodes may lack.
"""

import hashlib
import os
import platform
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

GLIBC = re.compile(r"(libc|libm|libdl|libpthread|librt|libmvec)\.so|ld-linux|ld64")
FONTS = {"regular.ttf": "Liberation Sans", "bold.ttf": "Liberation Sans:bold"}


def output(*words: str | Path) -> str:
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    return subprocess.check_output(list(map(str, words)), text=True, env={**os.environ, "PATH": path})


def needed_libraries(binaries: list[Path], package: Path) -> dict[str, Path]:
    """By the name that the loader looks for."""
    listing = "".join(output("ldd", binary) for binary in binaries)
    if "not found" in listing:
        sys.exit(f"A library is missing:\n{listing}")
    found = {name: Path(path).resolve() for name, path in re.findall(r"(\S+) => (/.*) \(0x", listing)}
    return {n: path for n, path in found.items() if not GLIBC.match(n) and not path.is_relative_to(package)}


def private_name(name: str, file: Path) -> str:
    """So that another package's copy in the same process is neither used nor displaced."""
    return name.replace(".so", f"-{hashlib.sha256(file.read_bytes()).hexdigest()[:8]}.so", 1)


def carry_libraries(native: Path) -> list[Path]:
    folder = native / "lib"
    if not (folder / "tiewise" / "xml.so").exists():
        sys.exit("The wheel could not read xlsx or GraphML. Install libexpat1-dev and libzip-dev.")
    own = [native / "bin" / "tiewise", *folder.rglob("*.so")]
    libraries = needed_libraries(own, native)
    names = {name: private_name(name, file) for name, file in libraries.items()}
    copies = [Path(shutil.copy(file, folder / names[name])) for name, file in libraries.items()]
    renames = [word for pair in names.items() for word in ("--replace-needed", *pair)]
    for copy in copies:
        output("patchelf", "--set-soname", copy.name, copy)
    for binary in own + copies:
        output("patchelf", *renames, binary)
        output("patchelf", "--set-rpath", f"$ORIGIN/{os.path.relpath(folder, binary.parent)}", binary)
    return list(libraries.values())


def carry_fonts(native: Path) -> list[Path]:
    modules = native / "lib" / "tiewise"
    if not (modules / "cairo.so").exists():
        sys.exit("The wheel was built without cairo, so it could not draw a PNG. Install libcairo2-dev.")
    files = []
    for name, pattern in FONTS.items():
        family, file = output("fc-match", "--format=%{family}\n%{file}", pattern).splitlines()
        if family != FONTS["regular.ttf"]:
            sys.exit("Liberation Sans is missing. Install fonts-liberation.")
        shutil.copy(file, modules / name)
        files.append(Path(file))
    return files


def carry_licences(files: list[Path], folder: Path) -> None:
    """With each package's version, which says where its source is."""
    listing = output("dpkg-query", "--search", *(f"*/{file.parent.name}/{file.name}" for file in files))
    packages = sorted({line.partition(": ")[0] for line in listing.splitlines()})
    folder.mkdir(parents=True)
    for package in (package.partition(":")[0] for package in packages):
        shutil.copy(f"/usr/share/doc/{package}/copyright", folder / package)
    shutil.copytree("/usr/share/common-licenses", folder / "common-licenses")
    system = platform.freedesktop_os_release()["PRETTY_NAME"]
    versions = output("dpkg-query", "--show", *packages)
    (folder / "README").write_text(f"This wheel carries files of these packages of {system}:\n\n{versions}")


def main(wheel: str, folder: str) -> None:
    tool = [sys.executable, "-m", "wheel"]
    tag = f"manylinux_{platform.libc_ver()[1].replace('.', '_')}_{platform.machine()}"
    with tempfile.TemporaryDirectory() as scratch:
        output(*tool, "unpack", "--dest", scratch, wheel)
        (root,) = Path(scratch).resolve().iterdir()
        (about,) = root.glob("*.dist-info")
        native = root / "tiewise" / "_native"
        carry_licences(carry_libraries(native) + carry_fonts(native), about / "licenses" / "carried")
        (about / "WHEEL").write_text(
            (about / "WHEEL").read_text().replace(f"linux_{platform.machine()}", tag)
        )
        os.makedirs(folder, exist_ok=True)
        print(output(*tool, "pack", "--dest-dir", folder, root), end="")


if __name__ == "__main__":
    main(*sys.argv[1:])
