"""Everything that is run for one row."""
import os
import shutil
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from catalogue import PEERS, Row, setting
from launcher import LAYERS, STOCK, Figures, Job, Launcher, Side
from programs import FILE, Program

# By library, and also for "defaults" (stock's) and "limit".
Results = dict[str, Figures]

HOPELESS = 3  # Settings that are this many times slower than others get no further round.


def new_folder(launcher: Launcher, name: str) -> Path:
    folder = launcher.work / "files" / name
    if folder.exists():
        shutil.rmtree(folder)
    folder.mkdir(parents=True)
    return folder


def add_file_size(figures: Figures, folder: Path) -> Figures:
    if not figures.times["write"].at_least:
        files = (path for path in folder.rglob("*") if path.is_file())
        figures.amounts["file"] = sum(path.stat().st_size for path in files)
    return figures


def time_side(launcher: Launcher, program: Program, side: Side) -> Figures:
    folder = new_folder(launcher, side.library)
    if side.is_tutti:
        figures = program.time(launcher.patient(), side, folder)
        return add_file_size(figures.finished("Tutti"), folder)
    figures = add_file_size(program.time(launcher, side, folder), folder)
    shutil.rmtree(folder)
    return figures


def sides_of(program: Program) -> list[Side]:
    layers = LAYERS if program.ranks else LAYERS[:1]
    sides = [STOCK, *(Side("stock", program.tunable, layer) for layer in layers), Side("tutti")]
    sides += [Side("mpiio", layer=layer) for layer in LAYERS if program.ranks]
    return list(dict.fromkeys(sides))


def time_limit(launcher: Launcher, size: int, with_codec: bool) -> Figures:
    """The codec works on the data of the file that Tutti has just written."""
    command: list[str | Path] = [launcher.work / "limit", str(size), new_folder(launcher, "limit")]
    command += [launcher.work / "files/tutti" / FILE] if with_codec else []
    job = Job(setting("STOCK")[0], len(os.sched_getaffinity(0)), command)
    return launcher.patient().trial(STOCK, job).finished("The limit")


def can_do(launcher: Launcher, peer: str, workload: str) -> bool:
    if workload not in PEERS[peer] or not (launcher.work / peer).exists():
        return False
    if not workload.startswith("blosc"):
        return True
    features = setting(peer)[0] / "include/adios2/common/ADIOSConfig.h"
    return "#define ADIOS2_HAVE_BLOSC2" in features.read_text()


def time_peer(launcher: Launcher, row: Row, peer: str) -> Figures:
    on_mpi_io = peer == "PnetCDF"
    figures = Figures()
    for layer in LAYERS if on_mpi_io else LAYERS[:1]:
        folder = new_folder(launcher, peer)
        command: list[str | Path] = [launcher.work / peer, row.name, folder]
        job = Job(setting("STOCK" if on_mpi_io else peer)[0], row.program.ranks, command)
        figures.absorb(add_file_size(launcher.trial(Side(peer, layer=layer), job), folder))
        shutil.rmtree(folder)
    return figures


def is_hopeless(own: Figures, best: Figures) -> bool:
    return all(
        time.at_least or time.seconds > HOPELESS * best.times[name].seconds
        for name, time in own.times.items()
    )


def compare(launcher: Launcher, row: Row, rounds: int) -> Results:
    results: Results = defaultdict(Figures)
    by_side = {side: Figures() for side in sides_of(row.program)}
    for number in range(rounds):
        for side, figures in by_side.items():
            if number == 0 or not is_hopeless(figures, results[side.library]):
                figures.absorb(time_side(launcher, row.program, side))
                results[side.library].absorb(figures)
        if number == 0:
            own = [launcher.work / "files" / name for name in ("tutti", "mpiio") if name in results]
            checked = row.program.verify(launcher.patient(), own).finished("Stock's check")
            if "read" not in results["stock"].times:
                results["stock"].note("read", checked.times["read"])
        size = min(results[name].amounts.get("file", 1 << 62) for name in ("tutti", "stock"))
        results["limit"].absorb(time_limit(launcher, size, with_codec=True))
        for peer in PEERS:
            if can_do(launcher, peer, row.name):
                results[peer].absorb(time_peer(launcher, row, peer))
    shutil.rmtree(launcher.work / "files")
    return {**results, "defaults": by_side[STOCK]}


def grow(launcher: Launcher, row: Row, rounds: int) -> Results:
    """Tutti and bare I/O as "small", and at ten times the size as "large"."""
    results: Results = defaultdict(Figures)
    larger = replace(launcher, scale=10 * launcher.scale, limit=4 * launcher.limit)
    for name, sized in ("small", launcher), ("large", larger):
        for _ in range(rounds):
            results[name].absorb(time_side(sized, row.program, Side("tutti")))
            shutil.rmtree(launcher.work / "files")
            size = results[name].amounts["file"]
            results[f"{name} limit"].absorb(time_limit(sized, size, with_codec=False))
            shutil.rmtree(launcher.work / "files")
    return results
