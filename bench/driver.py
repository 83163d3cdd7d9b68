"""driver.py TUTTI WORK PATTERN: measures the rows that match, prints them, and may publish them."""
import math
import os
import re
import sys
from pathlib import Path
from typing import NoReturn

import measuring
import tables
from catalogue import PEERS, Row, all_rows, setting
from launcher import Failure, Launcher
from publishing import publish

PAGE = Path(__file__).parents[1] / "docs/performance.md"
PUBLISHED_RANKS = 2


def refuse(message: str) -> NoReturn:
    print(message, file=sys.stderr)
    sys.exit(2)


def positive(variable: str, otherwise: float) -> float:
    try:
        number = float(os.environ.get(variable) or otherwise)
    except ValueError:
        number = 0
    return number if 0 < number < math.inf else refuse(f"{variable} must be a number above zero.")


def whole(variable: str, otherwise: int) -> int:
    return math.ceil(positive(variable, otherwise))


def choose(rows: list[Row], pattern: str) -> list[Row]:
    try:
        chosen = [row for row in rows if re.search(pattern, row.name)]
    except re.error as error:
        refuse(f"'{pattern}' is not a regular expression: {error}.")
    if not chosen:
        refuse(f"No workload matches '{pattern}'. There are: {' '.join(row.name for row in rows)}")
    return chosen


def show(measured: tables.Tables, heading: str, cells: tables.Cells) -> None:
    if heading not in measured:
        print(f"\n### {heading}\n\n{tables.head(cells)}")
    measured.setdefault(heading, []).append(cells)
    print(tables.line(cells.values()), flush=True)


def measure(launcher: Launcher, rows: list[Row]) -> tuple[tables.Tables, list[str]]:
    """Gives the tables, and the names of the rows that failed."""
    rounds = whole("ROUNDS", 1)
    measured: tables.Tables = {}
    failed, beside_peers = [], []
    for row in rows:
        try:
            if os.environ.get("GROWTH"):
                results = measuring.grow(launcher, row, rounds)
                show(measured, tables.GROWTH, tables.growth(row, results))
                continue
            results = measuring.compare(launcher, row, rounds)
            show(measured, row.section, tables.comparison(row, results))
            if PEERS.keys() & results.keys():
                beside_peers.append(tables.peer_comparison(row, results))
        except Failure as failure:
            print(f"{row.name} FAILED: {failure}", file=sys.stderr)
            failed.append(row.name)
    for cells in beside_peers:
        show(measured, tables.OTHER_LIBRARIES, cells)
    return measured, failed


def main(tutti: str, work: str, pattern: str) -> int:
    ranks, scale = whole("RANKS", PUBLISHED_RANKS), positive("BENCH_SCALE", 1)
    limit = whole("LIMIT", math.ceil(15 * max(1, scale)))
    launcher = Launcher(Path(tutti), Path(work).absolute(), scale, whole("REPEATS", 5), limit)
    publishing = bool(os.environ.get("PUBLISH"))
    altered = any(re.match("TUTTI_(?!TEST_)", name) for name in os.environ)
    if publishing and (ranks != PUBLISHED_RANKS or scale != 1 or altered):
        refuse("Published figures need the default RANKS and BENCH_SCALE, and no TUTTI_* setting.")

    rows = all_rows(setting("STOCK")[0], launcher.work, ranks)
    chosen = choose(rows, pattern)
    print(f"{ranks} ranks on {len(os.sched_getaffinity(0))} cores, at {scale:g} times the size.")
    measured, failed = measure(launcher, [row for row in chosen if not row.lacking])

    notes = [f"`{row.name}` is skipped: {row.lacking} is not set." for row in chosen if row.lacking]
    notes += [f"`{name}` FAILED." for name in failed]
    print("", *(f"- {point}" for point in tables.summary(measured) + notes), sep="\n")
    if publishing:
        publish(PAGE, measured, [row.name for row in rows if row.name not in failed])
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
