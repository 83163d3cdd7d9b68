"""Puts measured rows into the page on performance, and redraws its summary and its chart.

The page is the only store: a row that was not measured again stays as it is."""
import math
import re
import textwrap
from pathlib import Path

from catalogue import SECTIONS
from tables import GROWTH, OTHER_LIBRARIES, Cells, Tables, head, line, speeds, summary

WRITE_COLOUR, READ_COLOUR = "#1f5fa8", "#d9822b"
ROW_HEIGHT, WIDTH, TOP = 20, 860, 50


def find_block(page: str, name: str) -> re.Match[str]:
    block = re.search(rf"^<!-- {re.escape(name)} -->\n(.*?)^<!-- end -->$", page, re.M | re.S)
    if not block:
        raise SystemExit(f"The page has no block between '<!-- {name} -->' and '<!-- end -->'.")
    return block


def replace_block(page: str, name: str, lines: list[str]) -> str:
    block = find_block(page, name)
    # Without the blank line, Markdown would take the closing comment for a row.
    return page[: block.start(1)] + "\n".join([*lines, "", ""]) + page[block.end(1) :]


def parse_table(text: str) -> list[Cells]:
    rows = [[cell.strip() for cell in row[1:-1].split("|")] for row in text.strip().splitlines()]
    return [dict(zip(rows[0], row)) for row in rows[2:]]


def merge(old: list[Cells], new: list[Cells], order: list[str]) -> list[Cells]:
    kept = [cells for cells in old if not new or list(cells) == list(new[0])]
    by_name = {cells["Workload"]: cells for cells in kept + new}
    return [by_name[name] for name in order if name in by_name]


def place(ratio: float) -> float:
    """Along a logarithmic axis, from a quarter to a hundred."""
    return 330 + 78 * math.log2(min(max(ratio, 0.25), 100))


def bar(ratio: float, top: int, colour: str) -> str:
    left, right = sorted((place(1), place(ratio)))
    box = f"x='{left:.0f}' y='{top}' width='{1 + right - left:.0f}' height='7'"
    return f"<rect {box} fill='{colour}'/>"


def chart(tables: Tables) -> str:
    marks, top = [], TOP
    for section in filter(tables.get, SECTIONS):
        marks.append(f"<text x='4' y='{top + 14}' font-weight='bold'>{section}</text>")
        top += ROW_HEIGHT
        for cells in tables[section]:
            write, read = speeds(cells)
            name = cells["Workload"]
            marks.append(f"<text x='170' y='{top + 11}' text-anchor='end'>{name}</text>")
            marks += [bar(write, top, WRITE_COLOUR), bar(read, top + 7, READ_COLOUR)]
            top += ROW_HEIGHT
    grid = []
    for ratio in (0.5, 1, 2, 4, 8, 16, 32, 64):
        colour = "#555" if ratio in (1, 2) else "#ddd"
        grid.append(f"<path d='M{place(ratio):.0f} {TOP - 6}V{top}' stroke='{colour}'/>")
        grid.append(f"<text x='{place(ratio):.0f}' y='38' text-anchor='middle'>{ratio}x</text>")
    opening = [
        f"<svg xmlns='http://www.w3.org/2000/svg' width='{WIDTH}' height='{top + 10}'"
        " font-family='sans-serif' font-size='12'>",
        "<rect width='100%' height='100%' fill='white'/>",
        f"<text x='{place(1):.0f}' y='16'>Speed against stock at its best: "
        f"<tspan fill='{WRITE_COLOUR}'>write</tspan>, "
        f"<tspan fill='{READ_COLOUR}'>read</tspan></text>",
    ]
    return "\n".join([*opening, *grid, *marks, "</svg>", ""])


def publish(path: Path, measured: Tables, order: list[str]) -> None:
    """`order` names every row that the benchmark has."""
    page, tables = path.read_text(), {}
    for name in (*SECTIONS, OTHER_LIBRARIES, GROWTH):
        rows = merge(parse_table(find_block(page, name)[1]), measured.get(name, []), order)
        tables[name] = rows
        if rows:
            page = replace_block(page, name, [head(rows[0]), *(line(r.values()) for r in rows)])
    points = [
        textwrap.fill(f"- {point}", 100, subsequent_indent="  ", break_on_hyphens=False)
        for point in summary(tables)
    ]
    path.write_text(replace_block(page, "Summary", points))
    path.with_name("speed.svg").write_text(chart(tables))
