"""clang-tidy on batches of files, skipping a batch that has passed before.

clang-tidy spends nearly all its time in library headers, so the files of neighbouring folders are
checked as one translation unit. Those whose private names clash are put off to a further unit.
"""

import hashlib
import json
import shlex
import subprocess
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from pathlib import Path

from verif.flow.command import ROOT, build_folder

CLANG = "clang-19"
CLANG_TIDY = "clang-tidy-19"
SETTINGS = ROOT / ".clang-tidy"
BATCH_FILES = 20
FILE_OPTIONS = ("-o", "-include")
# C has its own names, and defines functions whose parameters the C library has already named.
NOT_FOR_C = "-readability-identifier-naming,-readability-inconsistent-declaration-parameter-name"
# A quarter of the time would go to the library's templates that nothing instantiates.
ONLY_USED_TEMPLATES = ["-fdelayed-template-parsing", "-Wno-delayed-template-parsing-in-cxx20"]


@dataclass(frozen=True)
class Batch:
    sources: list[Path]
    options: tuple[str, ...]  # The compiler's.


def compile_options(arguments: list[str], source: Path) -> tuple[str, ...]:
    """A compiler's command line, less the compiler, its files and any precompiled header."""
    dropped = (*FILE_OPTIONS, "-c", "-fpch-preprocess", str(source))
    pairs = pairwise(arguments)
    return tuple(
        word for before, word in pairs if word not in dropped and before not in FILE_OPTIONS
    )


def host_options() -> dict[Path, tuple[str, ...]]:
    """The options of each file that CMake compiles."""
    entries = json.loads((build_folder() / "compile_commands.json").read_text())
    return {
        Path(entry["file"]): compile_options(shlex.split(entry["command"]), Path(entry["file"]))
        for entry in entries
    }


def chip_options() -> tuple[str, ...]:
    """The options that d1cc gives clang, and those that the runtime's build adds."""
    source = ROOT / "sw/examples/hello.c"
    with tempfile.TemporaryDirectory() as folder:
        entry = Path(folder, "entry.json")
        d1cc = build_folder() / "bin/d1cc"
        subprocess.run(
            [d1cc, "-MJ", entry, "-c", source, "-o", entry.with_suffix(".o")], check=True
        )
        arguments = json.loads(entry.read_text().rstrip(",\n"))["arguments"]
    own = ("-Wall", "-Wextra", f"-I{ROOT}", f"-I{ROOT}/sw", '-DD1_MARCH=""')
    return (*compile_options(arguments, source), "-Qunused-arguments", *own)


def all_options(each: Iterable[tuple[str, ...]]) -> tuple[str, ...]:
    """Every option of any of these command lines, once."""
    joined = (shlex.join(options).replace("-isystem ", "-isystem") for options in each)
    return tuple(dict.fromkeys(word for line in joined for word in shlex.split(line)))


def batches(options: dict[Path, tuple[str, ...]]) -> list[Batch]:
    """Runs of whole folders, so that a new file seldom moves others to another batch."""
    runs: list[list[Path]] = [[]]
    for _, folder in groupby(
        sorted(options, key=lambda path: path.parent), lambda path: path.parent
    ):
        if len(runs[-1]) >= BATCH_FILES:
            runs.append([])
        runs[-1] += folder
    return [Batch(run, all_options(options[source] for source in run)) for run in runs]


def cache_entry(content: bytes, suffix: str) -> Path:
    folder = build_folder() / "tidy"
    folder.mkdir(exist_ok=True)
    return folder / (hashlib.sha256(content).hexdigest() + suffix)


def translation_unit(batch: Batch) -> Path:
    if len(batch.sources) == 1:
        return batch.sources[0]
    text = "".join(f'#include "{source}"  // NOLINT\n' for source in batch.sources)
    path = cache_entry(text.encode(), batch.sources[0].suffix)
    path.write_text(text)
    return path


def clang(batch: Batch, *action: str) -> subprocess.CompletedProcess[bytes]:
    command = [CLANG, *batch.options, *action, str(translation_unit(batch))]
    return subprocess.run(command, capture_output=True)


def without_clashes(batch: Batch) -> list[Batch]:
    """Splits the batch until each part compiles, or is a single file."""
    if len(batch.sources) == 1:
        return [batch]
    result = clang(batch, "-fsyntax-only", "-w", "-ferror-limit=0")
    if result.returncode == 0:
        return [batch]
    errors = result.stderr.decode(errors="replace").splitlines()
    blamed = {line.partition(":")[0] for line in errors if " error: " in line}
    later = [source for source in batch.sources[1:] if str(source) in blamed]
    later = later or batch.sources[len(batch.sources) // 2 :]
    now = [source for source in batch.sources if source not in later]
    return [part for some in (now, later) for part in without_clashes(replace(batch, sources=some))]


def findings(batch: Batch) -> str:
    own_files = f"--header-filter=^{ROOT}/(verif|sim|sw)/"
    command = [CLANG_TIDY, "--quiet", f"--config-file={SETTINGS}", own_files]
    if batch.sources[0].suffix == ".c":
        command.append(f"--checks={NOT_FOR_C}")
    else:
        command += [f"--extra-arg={option}" for option in ONLY_USED_TEMPLATES]
    command += [str(translation_unit(batch)), "--", *batch.options]
    result = subprocess.run(command, capture_output=True, text=True, errors="replace")
    return "" if result.returncode == 0 else result.stdout or result.stderr or "clang-tidy crashed"


def tidy(batch: Batch) -> str:
    """Returns the findings, or nothing if there are none."""
    settings = SETTINGS.read_bytes() + Path(__file__).read_bytes()
    # Comments and the definitions of macros decide findings too.
    expanded = clang(batch, "-E", "-C", "-dD").stdout
    texts = [source.read_bytes() for source in batch.sources]
    passed = cache_entry(b"".join([settings, repr(batch).encode(), expanded, *texts]), ".passed")
    if passed.exists():
        return ""
    found = "".join(findings(part) for part in without_clashes(batch))
    if not found:
        passed.touch()
    return found
