"""Links an export's object code, with the `export` extra's Zig or with the system's own tools."""

import platform
import shutil
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from sunwise.app.export.machine_code import WASM
from sunwise.configs.errors import InputError

_EXTRA = 'install the export extra: pip install ".[export]" in the checkout'
_STACK = 1 << 18  # bytes, for WebAssembly


class System(NamedTuple):
    words: tuple[str, ...]  # by which a triple names it
    in_llvm: str
    in_zig: str
    library: str  # the file's name


_SYSTEMS = (
    System(("linux",), "unknown-linux-gnu", "linux-gnu", "libsunwise.so"),
    System(("darwin", "macos"), "apple-macosx11", "macos", "libsunwise.dylib"),
    System(("windows", "mingw32"), "w64-windows-gnu", "windows-gnu", "sunwise.dll"),
)


class Linker(NamedTuple):
    triple: str  # as LLVM spells it
    output: str
    command: list[str]

    def link(self, code: bytes, names: list[str]) -> bytes:
        """`names` are the functions to export."""
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "sunwise.o").write_bytes(code)
            own = [f"--export={name}" for name in names] if self.triple == WASM else ["-lm"]
            command = [*self.command, "sunwise.o", "-o", self.output, *own]
            done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
            if done.returncode:
                raise InputError(f"the linker failed:\n{done.stderr.strip()}")
            return Path(folder, self.output).read_bytes()


def _zig() -> list[str] | None:
    return (
        [sys.executable, "-m", "ziglang"]
        if find_spec("ziglang")
        else ["zig"]
        if shutil.which("zig")
        else None
    )


def wasm_linker() -> Linker:
    program = ["wasm-ld"] if shutil.which("wasm-ld") else (zig := _zig()) and [*zig, "wasm-ld"]
    if not program:
        raise InputError(f"--format js needs a linker; {_EXTRA}, or the system's: apt install lld")
    flags = "--no-entry", "--strip-all", "--allow-undefined", "--export=__heap_base", "--stack-first"
    return Linker(WASM, "sunwise.wasm", [*program, *flags, "-z", f"stack-size={_STACK}"])


def _parsed(triple: str) -> tuple[str, System]:
    first, *rest = triple.strip().lower().split("-")
    processor = {"amd64": "x86_64", "arm64": "aarch64"}.get(first, first)
    found = [system for system in _SYSTEMS if any(word.startswith(system.words) for word in rest)]
    if (
        processor not in ("x86_64", "aarch64")
        or not found
        or any(word.startswith(("android", "musl")) for word in rest)
    ):
        raise InputError(
            "--target should name x86_64 or aarch64, and then linux (with glibc), macos or windows, "
            f"as in aarch64-linux-gnu, not {triple!r}"
        )
    return processor, found[0]


def native_linker(target: str | None) -> Linker:
    """For a shared library. The default is this machine."""
    host = f"{platform.machine()}-{platform.system()}"
    processor, system = _parsed(target or host)
    is_host = not target or (platform.system().lower() in system.words and _parsed(host)[0] == processor)
    own = shutil.which("cc" if is_host else f"{processor}-{system.in_zig}-gcc")
    program = [own] if own else (zig := _zig()) and [*zig, "cc", "-target", f"{processor}-{system.in_zig}"]
    if not program:
        other = ", or a C compiler: apt install gcc" if is_host else ""
        raise InputError(f"--format c needs a linker for {processor}-{system.in_zig}; {_EXTRA}{other}")
    named = [f"-Wl,-install_name,@rpath/{system.library}"] if "macos" in system.words else []
    return Linker(f"{processor}-{system.in_llvm}", system.library, [*program, "-shared", *named])
