"""Checks that every toolchain, instruction set, and number of threads and ranks trains the same models.

`./run reproduce` installs the tools and calls this. The tests call `mismatches` on their own build alone.
"""

import argparse
import hashlib
import json
import os
import platform
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TABLE = ROOT / "tests/stored/hashes.json"
BUILDS = ROOT / "build/reproduce"
MPIRUN = ["env", "ASAN_OPTIONS=detect_leaks=0"]  # Open MPI leaks, from plug-ins that it has unloaded by then
MPIRUN += ["mpirun", "--oversubscribe", "--allow-run-as-root", "--bind-to", "none", "--mca", "btl", "self,vader"]
MPIRUN += ["--mca", "pml", "ob1"]  # on one machine, so it need not look for a network


@dataclass(frozen=True)
class Way:
    """One way to run the program."""

    name: str
    command: list[str]
    threads: int = 1
    ranks: int = 1
    env: dict[str, str] = field(default_factory=dict)


def has_mpi(program: Path) -> bool:
    libraries = subprocess.run(["ldd", program], capture_output=True, text=True).stdout
    return bool(shutil.which("mpirun")) and "libmpi" in libraries


def ways_of(name: str, command: list[str], with_ranks: bool) -> Iterator[Way]:
    refusal = subprocess.run(command, env=os.environ | {"CHESSRL_SIMD": "?"}, capture_output=True, text=True).stderr
    for path in refusal.partition("offers ")[2].strip().split(", "):
        yield Way(f"{name}, {path}", command, env={"CHESSRL_SIMD": path})
    for threads in [2, 3, 4]:
        yield Way(f"{name}, {threads} threads", command, threads)
    for ranks in [2, 3] if with_ranks else []:
        yield Way(f"{name}, {ranks} ranks", [*MPIRUN, "-n", str(ranks), *command], 4 - ranks, ranks)


def hashes(way: Way, runs: list[str], program: Path) -> Iterator[tuple[str, str]]:
    """Each run's model. `program` makes the files that supervised and nnue learn from."""
    with tempfile.TemporaryDirectory() as folder:
        for game, file in [("chess", "games.pgn"), ("draughts", "games.pdn")]:
            match = [str(program), "match", "greedy", "random", "--game", game, "--pairs", "6", "--pgn", file]
            subprocess.run(match, cwd=folder, capture_output=True, check=True)
        datagen = [str(program), "datagen", "material", "--nodes", "50", "--positions", "3000", "--seed", "1"]
        subprocess.run([*datagen, "--out", "positions.vf"], cwd=folder, capture_output=True, check=True)
        for run in runs:
            if way.ranks > 1 and ("--preset causal" in run or "--parallel-games 1 " in run):
                continue  # a single game of online-td has no chunks
            flags = ["--threads", str(way.threads), "--out", "run", "--force", "--no-rating"]
            command = [*way.command, "train", *run.split(), *flags]
            done = subprocess.run(command, cwd=folder, env=os.environ | way.env, capture_output=True, text=True)
            model = Path(folder, "run/model.safetensors")
            yield run, done.stderr if done.returncode else hashlib.sha256(model.read_bytes()).hexdigest()


def mismatches(way: Way, program: Path) -> list[str]:
    table: dict[str, str] = json.loads(TABLE.read_text())
    return [f"{run}: {found}" for run, found in hashes(way, list(table), program) if found != table[run]]


def build(name: str, *options: str, env: dict[str, str] | None = None) -> str:
    folder = BUILDS / name
    print(f"Building {folder.relative_to(ROOT)}", flush=True)
    configure = ["cmake", "-S", str(ROOT), "-B", str(folder), "-G", "Ninja", "-DCHESSRL_BUILD_TESTS=OFF", *options]
    for command in [configure, ["ninja", "-C", str(folder), f"-j{os.cpu_count()}", "chessrl_app"]]:
        done = subprocess.run(command, env=env, stdout=subprocess.PIPE, text=True)
        if done.returncode != 0:
            sys.exit(done.stdout)
    return str(folder / "bin/chessrl")


def arm_libraries() -> Path:
    """Unpacks Debian's packages for AArch64 into a folder. It needs no root, and leaves the system as it is."""
    root, apt = BUILDS / "arm64-root", BUILDS / "arm64-apt"
    if root.exists():
        return root
    for part in ["lists/partial", "archives/partial"]:
        (apt / part).mkdir(parents=True, exist_ok=True)
    (apt / "status").touch()
    settings = {
        "Dir::State": apt,
        "Dir::State::status": apt / "status",
        "Dir::Cache": apt,
        "APT::Sandbox::User": "root",
    }
    command = ["apt-get", "-qq", "-oAPT::Architecture=arm64", "-oAPT::Architectures=arm64", "-oDebug::NoLocking=1"]
    command += [f"-o{name}={value}" for name, value in settings.items()]
    subprocess.check_call([*command, "update"])
    packages = (
        "libfmt-dev nlohmann-json3-dev libcli11-dev libxsimd-dev libxtensor-dev libarchive-dev libssl-dev libgomp1"
        " libzstd-dev zlib1g-dev"
    )
    subprocess.check_call([*command, "install", "-y", "--download-only", "--no-install-recommends", *packages.split()])
    for package in (apt / "archives").glob("*.deb"):
        if not re.match("libc6-dev|linux-libc-dev", package.name):  # the cross compiler has its own
            subprocess.check_call(["dpkg-deb", "-x", package, apt / "root"])
    return (apt / "root").rename(root)


def aarch64() -> list[str]:
    root = arm_libraries()
    libraries = f"{root}/usr/lib/aarch64-linux-gnu:{root}/lib/aarch64-linux-gnu"
    program = build(
        "aarch64",
        "-DCMAKE_SYSTEM_NAME=Linux",
        "-DCMAKE_SYSTEM_PROCESSOR=aarch64",
        "-DCMAKE_CXX_COMPILER=aarch64-linux-gnu-g++",
        f"-DCMAKE_FIND_ROOT_PATH={root}",
        f"-DCMAKE_CXX_FLAGS=-isystem {root}/usr/include/aarch64-linux-gnu",
        f"-DCMAKE_EXE_LINKER_FLAGS=-Wl,-rpath-link,{libraries}",
        "-DCHESSRL_MPI=OFF",
    )
    return [
        "qemu-aarch64",
        "-L",
        "/usr/aarch64-linux-gnu",
        "-E",
        f"LD_LIBRARY_PATH=/usr/aarch64-linux-gnu/lib:{libraries}",
        program,
    ]


def newest() -> list[str]:
    """With conda-forge's compiler and libraries."""
    prefix = ROOT / "build/newest"
    env = os.environ | {"PATH": f"{prefix}/bin:{os.environ['PATH']}"}
    compiler = f"-DCMAKE_CXX_COMPILER={prefix}/bin/{platform.machine()}-conda-linux-gnu-c++"
    return [build("newest", compiler, f"-DCMAKE_PREFIX_PATH={prefix}", "-DCHESSRL_MPI=OFF", env=env)]


def clang(name: str, *options: str) -> list[str]:
    """With Debian's Clang and conda-forge's OpenMP."""
    prefix = ROOT / "build/openmp"
    env = os.environ | {"CPLUS_INCLUDE_PATH": f"{prefix}/include", "LDFLAGS": f"-L{prefix}/lib -Wl,-rpath,{prefix}/lib"}
    return [build(name, "-DCMAKE_CXX_COMPILER=clang++-19", *options, env=env)]


DEBUG = ["-DCMAKE_BUILD_TYPE=Debug", "-DCMAKE_CXX_FLAGS_DEBUG=-O0"]
TOOLCHAINS = {
    "gcc": lambda: [str(ROOT / "build/bin/chessrl")],
    "gcc-debug": lambda: [build("gcc-debug", *DEBUG)],
    "clang": lambda: clang("clang"),
    "clang-debug": lambda: clang("clang-debug", *DEBUG),
    "newest": newest,
    "aarch64": aarch64,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="./run reproduce", description=__doc__)
    parser.add_argument("toolchains", nargs="*", help=f"some of {', '.join(TOOLCHAINS)} (default: all)")
    parser.add_argument(
        "--write", action="store_true", help="rewrite the table, after a change that should alter models"
    )
    arguments = parser.parse_args()
    if unknown := set(arguments.toolchains) - set(TOOLCHAINS):
        parser.error(f"unknown toolchain {unknown.pop()!r}")
    program = ROOT / "build/bin/chessrl"
    if arguments.write:
        table = dict(hashes(Way("", [str(program)]), list(json.loads(TABLE.read_text())), program))
        TABLE.write_text(json.dumps(table, indent=2) + "\n")
        return
    failed = False
    for name in arguments.toolchains or TOOLCHAINS:
        command = TOOLCHAINS[name]()
        for way in ways_of(name, command, has_mpi(Path(command[-1]))):
            wrong = mismatches(way, program)
            print(f"{way.name}: {'DIFFERENT' if wrong else 'the same'}", *wrong, sep="\n  ", flush=True)
            failed = failed or bool(wrong)
    sys.exit(failed)


if __name__ == "__main__":
    main()
