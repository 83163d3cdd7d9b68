"""Turns results into the cells of Markdown tables, and sums up what the cells say."""
import math
import re
from typing import Callable, Iterable

from catalogue import GOALS, PEERS, SECTIONS, SERIAL, WITH_GOALS, Row
from launcher import Figures
from measuring import Results

Cells = dict[str, str]  # By column.
Tables = dict[str, list[Cells]]  # By heading.

OTHER_LIBRARIES = "Other libraries"
GROWTH = "Ten times the size"
DIRECTIONS = ("write", "read")


def pair(cell: Callable[[str], str]) -> str:
    return " / ".join(map(cell, DIRECTIONS))


def milliseconds(seconds: float) -> str:
    return f"{1000 * seconds:.{2 if seconds < 0.001 else 1 if seconds < 0.1 else 0}f}"


def times(figures: Figures | None) -> str:
    def cell(name: str) -> str:
        time = figures.times.get(name) if figures else None
        return ">" * time.at_least + milliseconds(time.seconds) if time else "-"

    return pair(cell) if figures else ""


def ratio(results: Results, library: str, name: str) -> float:
    return results["stock"].times[name].seconds / results[library].times[name].seconds


def speed(results: Results, library: str, name: str) -> str:
    """Rounded down, so that a row never seems to reach a mark that it misses."""
    value = ratio(results, library, name)
    digits = 2 if value < 10 else 1 if value < 100 else 0
    bound = ">" * results["stock"].times[name].at_least
    return f"{bound}{math.floor(value * 10**digits) / 10**digits:.{digits}f}x"


def limit(figures: Figures, name: str) -> float:
    return sum(time.seconds for label, time in figures.times.items() if label.endswith(name))


def mebibytes(figures: Figures | None, name: str) -> str:
    return f"{figures.amounts[name] / 2**20:.0f}" if figures and name in figures.amounts else "-"


def size(results: Results) -> str:
    if "file" not in results["stock"].amounts:
        return "-"
    return f"{results['tutti'].amounts['file'] / results['stock'].amounts['file'] - 1:+.1%}"


def verdict(row: Row, results: Results, name: str) -> str:
    goal = GOALS[row.name]
    excess = results["tutti"].times[name].seconds / limit(results["limit"], name)
    if goal is None:
        return "goal" if excess <= 1.1 else "no"
    if ratio(results, "tutti", name) >= goal[DIRECTIONS.index(name)]:
        return "goal"
    return "limit" if ratio(results, "tutti", name) >= 2 and excess <= 1.25 else "no"


def comparison(row: Row, results: Results) -> Cells:
    cells = {"Workload": row.name}
    cells |= {name.title(): speed(results, "tutti", name) for name in DIRECTIONS}
    if row.section == WITH_GOALS:
        goal = GOALS[row.name]
        cells["Goal"] = " / ".join(f"{wanted}x" for wanted in goal) if goal else "limit + 10%"
        cells["Met"] = pair(lambda name: verdict(row, results, name))
    if row.section != SERIAL:
        cells["MPI-IO"] = pair(lambda n: speed(results, "mpiio", n)) if "mpiio" in results else ""
    cells["Size"] = size(results)
    cells["Limit, ms"] = pair(lambda name: milliseconds(limit(results["limit"], name)))
    cells["Tutti, ms"] = times(results["tutti"])
    if row.section != SERIAL:
        cells["MPI-IO, ms"] = times(results.get("mpiio"))
    cells["Stock's best, ms"] = times(results["stock"])
    cells["Stock's defaults, ms"] = times(results["defaults"])
    cells["Memory, MiB"] = " : ".join(mebibytes(results[n], "memory") for n in ("tutti", "stock"))
    return cells


def peer_comparison(row: Row, results: Results) -> Cells:
    cells = {"Workload": row.name, "Tutti, ms": times(results["tutti"])}
    cells |= {f"{peer}, ms": times(results.get(peer)) for peer in PEERS}
    files = (mebibytes(results.get(name), "file") for name in ("tutti", *PEERS))
    return cells | {"Their files, MiB": " : ".join(files)}


def growth(row: Row, results: Results) -> Cells:
    small, large = results["small"], results["large"]
    cells = {"Workload": row.name}
    for name in DIRECTIONS:
        cells[name.title()] = f"{large.times[name].seconds / small.times[name].seconds:.1f}x"
    cells["Memory"] = f"{large.amounts['memory'] / small.amounts['memory']:.1f}x"
    cells["Bare I/O"] = pair(
        lambda n: f"{limit(results['large limit'], n) / limit(results['small limit'], n):.1f}x"
    )
    return cells | {"Tutti, ms": times(large), "Memory, MiB": mebibytes(large, "memory")}


def line(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def head(cells: Cells) -> str:
    return f"{line(cells)}\n|---|{'--:|' * (len(cells) - 1)}"


def numbers(cell: str) -> list[float]:
    return [float(number) for number in re.findall(r"-?\d+(?:\.\d+)?", cell)]


def speeds(cells: Cells) -> list[float]:
    return numbers(cells["Write"]) + numbers(cells["Read"])


def named(rows: list[Cells], misses: Callable[[Cells], Iterable[bool]]) -> str:
    """`misses` says whether a row's write and its read are at fault, or else the row as a whole."""
    names = []
    for cells in rows:
        faults = list(misses(cells))
        if any(faults):
            part = "" if all(faults) else f" ({DIRECTIONS[faults.index(True)]})"
            names.append(f"`{cells['Workload']}`{part}")
    return ", ".join(names) or "none"


def summary(tables: Tables) -> list[str]:
    rows = [cells for section in SECTIONS for cells in tables.get(section, [])]
    points = []
    if goals := tables.get(WITH_GOALS):
        missed = named(goals, lambda cells: (word == "no" for word in cells["Met"].split(" / ")))
        points.append(f"Of {len(goals)} rows with goals, those that miss them: {missed}.")
    if rows:
        worst = min(rows, key=lambda cells: min(speeds(cells)))
        slower = named(rows, lambda cells: (value < 1 for value in speeds(cells)))
        mpiio = named(rows, lambda cells: (value < 1 for value in numbers(cells.get("MPI-IO", ""))))
        larger = named(rows, lambda cells: (value > 3 for value in numbers(cells["Size"])))
        points += [
            f"{sum(min(speeds(cells)) >= 2 for cells in rows)} of {len(rows)} rows are at least 2x"
            f" both ways. The worst row is `{worst['Workload']}`.",
            f"Slower than stock: {slower}.",
            f"Slower than stock through MPI-IO: {mpiio}.",
            f"Files more than 3% larger than stock's: {larger}.",
        ]
    if grown := tables.get(GROWTH):
        time = named(grown, lambda cells: (value > 12.5 for value in speeds(cells)))
        memory = named(grown, lambda cells: (value > 12.5 for value in numbers(cells["Memory"])))
        points.append(f"At ten times the size, more than 12.5 times the time: {time}.")
        points.append(f"At ten times the size, more than 12.5 times the memory: {memory}.")
    return points
