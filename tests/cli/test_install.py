"""An installed copy, moved to another folder, as a user of the program and of the C API meets it."""

import math
import os
import re
import shlex
import subprocess

import pytest


def output(*words, **options):
    done = subprocess.run(words, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def cache(module_tiewise):
    path = module_tiewise.program.parent / "CMakeCache.txt"
    if not path.exists():
        pytest.skip("the program is not in a build folder")
    return dict(re.findall(r"^(\w+):\w+=(.*)$", path.read_text(), re.MULTILINE))


@pytest.fixture(scope="module")
def prefix(module_tiewise, cache):
    output("cmake", "--install", cache["CMAKE_CACHEFILE_DIR"], "--prefix", module_tiewise.folder / "first")
    return (module_tiewise.folder / "first").rename(module_tiewise.folder / "moved")


@pytest.fixture(scope="module")
def library(prefix, cache):
    return prefix / cache["CMAKE_INSTALL_LIBDIR"] / "libtiewise.so"


@pytest.fixture(scope="module")
def example(root, prefix, library, cache):
    environment = {**os.environ, "PKG_CONFIG_PATH": str(library.parent / "pkgconfig")}
    flags = shlex.split(output("pkg-config", "--cflags", "--libs", "tiewise", env=environment))
    if cache["TIEWISE_SANITIZE"]:
        flags.append(f"-fsanitize={cache['TIEWISE_SANITIZE']}")
    compiler = [cache["CMAKE_C_COMPILER"], "-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror"]
    output(*compiler, root / "examples/fit.c", *flags, f"-Wl,-rpath,{library.parent}", "-o", prefix / "fit")
    return prefix / "fit"


def test_the_program_finds_its_library_data_and_modules(prefix, tmp_path):
    (tmp_path / "link").symlink_to(prefix / "bin" / "tiewise")
    assert str(prefix) in output("ldd", prefix / "bin" / "tiewise")
    output("./link", "describe", "faux.mesa.high", "--plot", "mesa.png", cwd=tmp_path)
    assert (tmp_path / "mesa.png").read_bytes().startswith(b"\x89PNG")
    output("./link", "data", "flomarriage", "--export", "flo.graphml", cwd=tmp_path)
    assert "Medici" in output("./link", "data", "flo.graphml", "--csv", "nodes", cwd=tmp_path)


def test_the_library_exports_its_header_and_links_the_core_only(prefix, library):
    header = "".join(file.read_text() for file in (prefix / "include" / "tiewise").glob("*.h"))
    declared = set(re.findall(r"^TW_API [^(]*?(\w+)\(", header, re.MULTILINE))
    exported = {line.split()[-1] for line in output("nm", "-D", "--defined-only", library).splitlines()}
    assert exported == declared
    dynamic = output("readelf", "-d", library)
    assert "[libtiewise.so.0]" in dynamic and not re.search("cairo|expat|libzip", dynamic)


def test_a_program_builds_through_pkg_config(example):
    lines = output(example, "faux.mesa.high", "edges", env={**os.environ, "LC_ALL": "C"}).splitlines()
    assert lines[0] == f"edges {math.log(203 / (205 * 204 / 2 - 203)):.4f}"


def test_a_host_with_decimal_commas_gets_the_same_fit(example, tmp_path):
    if not os.path.exists("/usr/share/i18n/locales/de_DE"):
        pytest.skip("needs the sources of the German locale")
    output("localedef", "-i", "de_DE", "-f", "ISO-8859-1", tmp_path / "de_DE")
    words = [example, "faux.mesa.high", "edges + absdiff('Grade', pow=0.5)"]
    plain = output(*words, env={**os.environ, "LC_ALL": "C"})
    german = output(*words, env={**os.environ, "LC_ALL": "de_DE", "LOCPATH": str(tmp_path)})
    assert "absdiff0.5.Grade " in plain
    assert german == re.sub(r"\.(\d+)$", r",\1", plain, flags=re.MULTILINE)
