#!/usr/bin/env python3
"""Puts the benchmark's output into docs/performance.md, and draws its chart.

    test/bench/run > rows.md && test/bench/report.py rows.md

With --rank it only lists the rows that miss a target, the worst first.
"""

import argparse
import re
import statistics
import sys
from dataclasses import dataclass
from pathlib import Path

DOCS = Path(__file__).resolve().parents[2] / "docs"
CAUSES = Path(__file__).with_name("causes.txt").read_text().splitlines()
START = "<!-- test/bench/report.py writes what follows. -->"
UNITS = {"ns": 1e-9, "us": 1e-6, "ms": 1e-3, "MiB": 1.0}
LETTERS = {"Thrust": "T", "Thrust with a pool": "P", "Thrust, pinned": "P", "Boost.Compute": "B",
           "Boost.Compute, pinned": "Q", "cuBLAS": "C", "ViennaCL": "V", "serial STL": "S", "std::vector": "S",
           "stock uBLAS": "U"}
LEGEND = """\
A cell has ferry's figure; the peer's over ferry's, for the best peer and then for Thrust and ViennaCL; the percentage of
the hardware's limit, which is a plain copy of as many bytes or a transfer from pinned memory; and the letter of a miss.

T is Thrust, and P Thrust with a pool or pinned memory. B is Boost.Compute, and Q the same with pinned memory. C is
cuBLAS, V ViennaCL, S the serial STL and U stock uBLAS."""


@dataclass
class Row:
    work: str
    device: str
    shown: str
    ratios: dict[str, float]  # Each peer's cost over ferry's.
    of_limit: float | None

    @property
    def best_peer(self) -> str:
        return min(self.ratios, key=self.ratios.__getitem__)

    @property
    def ratio(self) -> float:
        return self.ratios[self.best_peer]

    @property
    def is_slower(self) -> bool:
        return bool(self.ratios) and self.ratio < 1 / 1.1

    @property
    def has_room(self) -> bool:
        return bool(self.ratios) and self.of_limit is not None and self.of_limit / self.ratio < 0.45

    @property
    def misses(self) -> bool:
        return self.is_slower or (self.has_room and self.ratio < 2)


def cost(shown: str) -> float:
    number, unit = shown.split()
    return 1 / float(number) if unit == "GB/s" else float(number) * UNITS[unit]


def read_rows(files: list[Path]) -> list[Row]:
    """A later row replaces an earlier one of the same work and device."""
    rows: dict[tuple[str, str], Row] = {}
    for line in (line for file in files for line in file.read_text().splitlines()):
        cells = [cell.strip() for cell in line.split("|")[1:-1]]
        if len(cells) != 6 or not cells[2][:1].isdigit():
            continue
        work, device, shown, peers, limit, _ = cells
        found = (re.fullmatch(r"(.*) ([\d.]+ \S+)( \([\d.]+x\))?", peer) for peer in peers.split("; "))
        ratios = {peer[1]: cost(peer[2]) / cost(shown) for peer in found if peer}
        bound = re.search(r"([\d.]+ \S+) \(\d+%\)", limit)
        rows[work, device] = Row(work, device, shown, ratios, cost(bound[1]) / cost(shown) if bound else None)
    return list(rows.values())


def mark_of(row: Row) -> str:
    """The letter of the cause that docs/performance.md gives for a miss."""
    for line in CAUSES:
        mark, pattern = line.split(maxsplit=1)
        if mark != "#" and re.search(pattern, f"{row.work} | {row.device}"):
            return mark
    return "?"


def times(ratio: float) -> str:
    return f"{ratio:,.0f}x" if ratio >= 100 else f"{ratio:.3g}x" if ratio >= 1 else f"{ratio:.2g}x"


def cell(row: Row) -> str:
    parts = [row.shown]
    if row.ratios:
        named = dict.fromkeys([row.best_peer] + [peer for peer in ("Thrust", "ViennaCL") if peer in row.ratios])
        parts += [f"{times(row.ratios[peer])} {LETTERS.get(peer, peer)}" for peer in named]
    if row.of_limit is not None:
        parts.append(f"{row.of_limit:.0%}")
    return ", ".join(parts) + (f" **{mark_of(row)}**" if row.misses else "")


def against(rows: list[Row], peer: str) -> list[float]:
    return [row.ratios[peer] for row in rows if peer in row.ratios]


def summary(rows: list[Row], devices: list[str]) -> list[str]:
    lines = ["| Peer | Rows | Geometric mean | Median |", "|---|---|---|---|"]
    for peer in ("Thrust", "Thrust with a pool", "cuBLAS", "Boost.Compute", "ViennaCL", "serial STL", "stock uBLAS"):
        if ratios := against(rows, peer):
            means = times(statistics.geometric_mean(ratios)), times(statistics.median(ratios))
            lines.append(f"| {peer} | {len(ratios)} | {means[0]} | {means[1]} |")
    lines += ["", "| Device | Rows with a peer | Over 10% slower | With room for 2x | Of those, under 2x |",
              "|---|---|---|---|---|"]
    for device in devices:
        own = [row for row in rows if row.device == device and row.ratios]
        roomy = [row for row in own if row.has_room]
        counts = len(own), sum(row.is_slower for row in own), len(roomy), sum(row.ratio < 2 for row in roomy)
        lines.append(f"| {device} | " + " | ".join(map(str, counts)) + " |")
    return lines


def table(rows: list[Row], devices: list[str]) -> list[str]:
    def natural(work: str) -> list[str]:
        scale = {"": 1, " KiB": 2**10, " MiB": 2**20, " GiB": 2**30}
        padded = re.sub(r"(\d(?:,?\d)*)( [KMG]iB|)", lambda m: f"{int(m[1].replace(',', '')) * scale[m[2]]:020}", work)
        return padded.lower().split(", ")

    cells = {(row.work, row.device): cell(row) for row in rows}
    lines = ["| Work | " + " | ".join(devices) + " |", "|---" * (len(devices) + 1) + "|"]
    for work in sorted({row.work for row in rows}, key=natural):
        lines.append(f"| {work} | " + " | ".join(cells.get((work, device), "") for device in devices) + " |")
    return lines


def draw(rows: list[Row], devices: list[str], file: Path) -> None:
    from matplotlib import pyplot, ticker

    peers = ("Thrust", "Thrust with a pool", "Boost.Compute", "ViennaCL", "serial STL")
    strips = {f"{peer}, {device}": against([row for row in rows if row.device == device], peer)
              for peer in peers for device in devices}
    strips = {name: ratios for name, ratios in strips.items() if len(ratios) >= 10}
    figure, axes = pyplot.subplots(figsize=(9, 3.6), layout="constrained")
    for place, ratios in enumerate(strips.values()):
        spread = [place + (i * 0.618 % 1 - 0.5) * 0.6 for i in range(len(ratios))]
        axes.scatter(ratios, spread, s=7, alpha=0.55, linewidths=0, color="#2a6fb0")
        axes.vlines(statistics.geometric_mean(ratios), place - 0.4, place + 0.4, color="#c2410c")
    axes.axvline(1, color="#555555", linewidth=0.8)
    axes.set_xscale("log")
    axes.xaxis.set_major_formatter(ticker.FuncFormatter(lambda ratio, _: times(ratio)))
    axes.set_xlabel("The peer's time over ferry's. A dot is a row, and a bar is their geometric mean.")
    axes.set_yticks(range(len(strips)), list(strips))
    axes.invert_yaxis()
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(file, dpi=110, metadata={"Software": None})


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="+", type=Path, help="what test/bench/run printed")
    parser.add_argument("--rank", action="store_true")
    arguments = parser.parse_args()
    rows = read_rows(arguments.files)
    if not rows:
        parser.error("the files hold no row of the benchmark's table")
    devices = sorted({row.device for row in rows}, key=lambda device: (device != "host", device))
    missed = sorted((row for row in rows if row.misses), key=lambda row: row.ratio)
    if arguments.rank:
        print(*(f"{row.work} | {row.device} | {cell(row)}" for row in missed), "", *summary(rows, devices), sep="\n")
        return 0

    page = DOCS / "performance.md"
    lines = [START, "", "## Summary", "", *summary(rows, devices), "", "## The table", "", LEGEND, "",
             *table(rows, devices), ""]
    page.write_text(page.read_text().split(START)[0] + "\n".join(lines))
    draw(rows, devices, DOCS / "performance.png")
    unexplained = [row for row in missed if mark_of(row) == "?"]
    for row in unexplained:
        print(f"causes.txt has no cause for {row.work} | {row.device}", file=sys.stderr)
    return 1 if unexplained else 0


if __name__ == "__main__":
    sys.exit(main())
