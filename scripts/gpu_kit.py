"""Packs the GPU check into a folder that runs on a machine where nothing of this project is installed.

Usage: gpu_kit.py BUILD_FOLDER
"""

import io
import re
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PROGRAMS = ["chessrl", "export_inputs", "gpu_rates", "unit_tests"]
SCRIPTS = ["gpu_check.py", "measure.py", "torch_gpu.py", "torch_resnet.py"]
# These must be the other machine's own, since they belong to its dynamic linker.
C_LIBRARY = re.compile(r"lib(c|m|dl|rt|pthread|resolv|util)\.so\.")

CHECK = """#!/bin/sh
# Tests and measures the CUDA backend on this machine's card. --help lists its stages.
set -e
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
trap 'exit 130' HUP INT TERM
tar -xzf "$(dirname "$0")/programs.tar.gz" -C "$folder"
CHESSRL_BIN=$folder/bin python3 -B -u "$folder/gpu_check.py" "$@"
"""
# Only our programs get the libraries that travel with them, and PyTorch does not.
LAUNCHER = """#!/bin/sh
kit=$(dirname "$0")/..
LD_LIBRARY_PATH=$kit/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH} exec "$kit/libexec/$(basename "$0")" "$@"
"""


def libraries_of(program: Path) -> dict[str, Path]:
    listing = subprocess.check_output(["ldd", program], text=True)
    found = re.findall(r"^\s*(\S+) => (/.*) \(0x", listing, re.MULTILINE)
    return {name: Path(path).resolve() for name, path in found if not C_LIBRARY.match(name)}


def pack(programs: Path, archive: Path) -> None:
    """Compressed, since one of the libraries alone has 30 MB."""
    with tarfile.open(archive, "w:gz", compresslevel=6) as tar, tempfile.TemporaryDirectory() as folder:
        libraries: dict[str, Path] = {}
        for name in PROGRAMS:
            subprocess.check_call(["strip", "-o", Path(folder) / name, programs / name])
            tar.add(Path(folder) / name, f"libexec/{name}")
            launcher = tarfile.TarInfo(f"bin/{name}")
            launcher.size, launcher.mode = len(LAUNCHER), 0o755
            tar.addfile(launcher, io.BytesIO(LAUNCHER.encode()))
            libraries |= libraries_of(programs / name)
        for name, path in sorted(libraries.items()):
            tar.add(path, f"lib/{name}")
        for name in SCRIPTS:
            tar.add(ROOT / "benchmarks" / name, name)


def main(build: Path) -> None:
    tried = subprocess.run([build / "bin/gpu_rates", "cuda", "0", "describe"], capture_output=True, text=True)
    if "this build has no CUDA" in tried.stderr:
        print(tried.stderr.strip(), file=sys.stderr)
        sys.exit(2)
    kit = build / "gpu-kit"
    kit.mkdir(exist_ok=True)
    pack(build / "bin", kit / "programs.partial")
    archive = (kit / "programs.partial").replace(kit / "programs.tar.gz")
    (kit / "check").write_text(CHECK)
    (kit / "check").chmod(0o755)
    print(f"{kit} has {archive.stat().st_size / 2**20:.0f} MiB. Copy it to the GPU's machine, and run its file check.")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
