"""The rows of the platform matrix. scripts/matrix builds each one in build-NAME."""
from dataclasses import dataclass


@dataclass(frozen=True)
class Target:
    """What a row claims to be. Its runner must say the same of itself."""

    name: str
    simd: tuple[str, ...]  # Every instruction set that it has code for, best first.
    system: str = "Linux"
    processor: str = "x86-64"
    compiler: str = "GCC"
    library: str = "libstdc++"
    flags: str = "-O1"
    byte_order: str = "little"
    pointer_bits: int = 64
    int128: str = "native"
    threads: tuple[int, ...] = (1, 2, 7)
    launcher: tuple[str, ...] = ()
    suffix: str = ""

    def claims(self) -> dict[str, str]:
        return {
            "system": self.system,
            "processor": self.processor,
            "compiler": self.compiler,
            "library": self.library,
            "optimization": {"-O0": "off", "-O3 -ffast-math": "fast-math"}.get(self.flags, "on"),
            "byte order": self.byte_order,
            "pointer bits": str(self.pointer_bits),
            "int128": self.int128,
            "threads": "no" if self.system == "Emscripten" else "yes",
            "simd compiled": " ".join(self.simd),
        }

    def modes(self) -> list[tuple[str, int]]:
        """The instruction sets and thread counts that every replay is verified with."""
        if self.launcher:  # Emulation is slow. The snapshots are saved and continued with the count that this leaves.
            return [(self.simd[0], self.threads[0]), ("off", self.threads[-1])]
        return [(simd, threads) for simd in (*self.simd, "off") for threads in self.threads]

    def snapshot_threads(self) -> int:
        return self.threads[len(self.threads) // 2]


def qemu(processor: str, triplet: str) -> tuple[str, ...]:
    return (f"qemu-{processor}", "-L", f"/usr/{triplet}")


TARGETS = [
    Target("gcc", ("AVX2", "SSE4", "SCALAR"), flags="-O3"),
    Target("clang", ("AVX2", "SSE4", "EMU128"), compiler="Clang", library="libc++", flags="-O3 -ffast-math"),
    # One thread, because the counts of lines that it keeps are not atomic.
    Target("unoptimized", ("SSE2",), flags="-O0", int128="portable", threads=(1,)),
    Target("arm64", ("NEON", "NEON_WITHOUT_AES"), processor="ARM64", launcher=qemu("aarch64", "aarch64-linux-gnu")),
    Target(
        "arm32",
        ("NEON_WITHOUT_AES",),
        processor="ARM",
        pointer_bits=32,
        int128="portable",
        launcher=qemu("arm", "arm-linux-gnueabihf"),
    ),
    Target("s390x", ("SCALAR",), processor="s390x", byte_order="big", launcher=qemu("s390x", "s390x-linux-gnu")),
    Target("windows", ("AVX2", "SSE4", "SSE2"), system="Windows", launcher=("wine",), suffix=".exe"),
    Target(
        "wasm",
        ("WASM",),
        system="Emscripten",
        processor="WebAssembly",
        compiler="Clang",
        library="libc++",
        flags="-O2",
        pointer_bits=32,
        threads=(1,),
        launcher=("node",),
        suffix=".js",
    ),
]


def table() -> str:
    """The matrix as docs/platforms.md must show it."""
    head = ["Target", "Machine", "Compiler", "128-bit integers", "SIMD", "Threads", "Runs under"]
    rows = [
        [
            f"`{target.name}`",
            f"{target.processor} {target.system}, {target.pointer_bits}-bit, {target.byte_order}-endian",
            f"{target.compiler}, {target.library}, `{target.flags}`",
            target.int128,
            ", ".join((*target.simd, "off")),
            ", ".join(map(str, target.threads)),
            f"`{target.launcher[0]}`" if target.launcher else "",
        ]
        for target in TARGETS
    ]
    lines = ["| " + " | ".join(row) + " |" for row in (head, *rows)]
    return "\n".join([lines[0], "|---" * len(head) + "|", *lines[1:]]) + "\n"
