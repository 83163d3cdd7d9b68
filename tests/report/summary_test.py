"""TUTTI_REPORT on programs that are built to give known figures, or to draw one piece of advice."""

import re
import unittest
from pathlib import Path

from jobs import MPIRUN, PROGRAM, SPREAD, command, run, stock_dump

MIB = 2**20
UNITS = {"B": 1, "KiB": 2**10, "MiB": MIB, "ns": 1, "us": 1e3, "ms": 1e6, "s": 1e9, "": 0}
FIGURE = r"(\d[\d.]* (?:[KM]iB|B|[num]?s)|0|-)"


def amount(figure: str) -> float:
    number, _, unit = figure.partition(" ")
    return float(number) * UNITS[unit]


class Report:
    def __init__(self, text: str) -> None:
        self.text = text
        heading = re.match(rf"(.*): (\d+) ranks?, open for {FIGURE}, {FIGURE} of it in HDF5", text)
        assert heading, text
        self.path, self.ranks = heading[1], int(heading[2])
        self.lifetime, self.time = amount(heading[3]), amount(heading[4])
        times = re.search(r"^  (?:time|mean rank)" + rf" +{FIGURE}" * 6 + "$", text, re.M)
        assert times, text
        self.phases = dict(zip(text.splitlines()[1].split(), map(amount, times.groups())))
        slowest = re.search(r"slowest: rank (\d+)", text)
        self.slowest = int(slowest[1]) if slowest else None
        rows = re.findall(rf"^  (.*?) +(wrote|read) +{FIGURE}(?: +{FIGURE} +(\S+))?", text, re.M)
        self.rows = {(name, verb): rest for name, verb, *rest in rows}
        self.advice = [" ".join(tip.split()) for tip in text.split("  Advice: ")[1:]]


def parse(output: str) -> list[Report]:
    reports = [Report(text) for text in output.split("tutti: report for ")[1:]]
    for report in reports:
        # Each figure is rounded to three digits.
        assert abs(sum(report.phases.values()) - report.time) <= 0.011 * report.time, report.text
        assert report.time <= 1.011 * report.lifetime, report.text
    return reports


def reports_of(name: str, ranks: int = 0, **settings: str) -> list[Report]:
    Path("out.h5").unlink(missing_ok=True)
    reports = parse(run(command(name, ranks), **{"TUTTI_REPORT": "1", **settings}))
    stock_dump("-H")
    return reports


def stored_size(dataset: str) -> int:
    size = re.search(r"SIZE (\d+)", stock_dump("-H", "-p", "-d", dataset))
    assert size
    return int(size[1])


class Figures(unittest.TestCase):
    def check_healthy(self, ranks: int, **settings: str) -> Report:
        written, read = reports_of("healthy", ranks, **settings)
        stock_dump("-b", "-o", "/dev/null")
        size = stored_size("packed")
        for report, verb in (written, "wrote"), (read, "read"):
            self.assertEqual((report.path, report.ranks), ("out.h5", max(ranks, 1)))
            data, stored, ratio = report.rows["/packed", verb]
            self.assertEqual(data, "12.0 MiB")
            self.assertAlmostEqual(amount(stored) / size, 1, delta=0.006)
            self.assertAlmostEqual(float(ratio) * size / (12 * MIB), 1, delta=0.006)
            self.assertIn("256x1024 (1.00 MiB) shuffle+deflate", report.text)
            self.assertGreater(report.phases["codec"], 0)
            self.assertGreater(report.phases["storage"], 0)
            self.assertEqual(report.phases["waiting"] > 0, ranks > 1)
            self.assertEqual(report.phases["exchange"] > 0, ranks > 1)
            # On a busy machine a rank can truly be late.
            self.assertEqual([tip for tip in report.advice if "comes late" not in tip], [])
        self.assertEqual(written.rows["/flat", "wrote"], ["3.00 MiB", "-", "-"])
        self.assertEqual((len(written.rows), len(read.rows)), (2, 1))
        return written

    def test_serial(self) -> None:
        self.assertNotIn("worker", self.check_healthy(0, TUTTI_THREADS="1").text)

    def test_worker_threads(self) -> None:
        self.check_healthy(0, TUTTI_THREADS="4")

    def test_one_host(self) -> None:
        self.check_healthy(3)

    def test_across_hosts(self) -> None:
        self.check_healthy(3, **SPREAD)

    def test_off(self) -> None:
        self.assertEqual(run(command("two_files"), TUTTI_REPORT="0"), "")

    def test_one_rank_asks(self) -> None:
        asking = ["-n", "1", "env", "TUTTI_REPORT=1", PROGRAM, "healthy"]
        written, _ = parse(run([*MPIRUN, "-n", "2", PROGRAM, "healthy", ":", *asking]))
        self.assertEqual((written.ranks, written.rows["/packed", "wrote"][0]), (3, "12.0 MiB"))

    def test_files_are_kept_apart(self) -> None:
        other, first = reports_of("two_files")
        self.assertEqual(other.rows, {("/other", "wrote"): ["512 KiB", "-", "-"]})
        self.assertEqual(first.rows, {(r"/new\x0aline\x1b[2J", "wrote"): ["256 KiB", "-", "-"]})

    def test_datasets_that_are_named_late(self) -> None:
        (report,) = reports_of("named_late")
        sizes = [(name, data) for (name, _), (data, _, _) in report.rows.items()]
        self.assertEqual(sizes, [("/two", "3.00 KiB"), ("/one", "2.00 KiB")])

    def test_direct_chunks(self) -> None:
        (report,) = reports_of("direct_chunks")
        data, stored, _ = report.rows["/data", "wrote"]
        self.assertEqual((data, report.rows["/data", "read"][0]), ("512 KiB", "256 KiB"))
        self.assertAlmostEqual(amount(stored) / stored_size("data"), 1, delta=0.006)

    def test_many_datasets(self) -> None:
        (report,) = reports_of("many_datasets", 2)
        self.assertLess(len(report.text.splitlines()), 20)
        self.assertEqual(report.rows["/shared", "wrote"][0], "12.0 MiB")
        for rank in 0, 1:
            self.assertEqual(report.rows[f"/rank {rank}'s 5000", "wrote"][0], "4.00 MiB")
        total = sum(amount(data) for data, _, _ in report.rows.values())
        self.assertAlmostEqual(total / (20 * MIB + 10000 * 1024), 1, delta=0.006)

    def test_many_files(self) -> None:
        output = run(command("many_files"), TUTTI_REPORT="1")
        shown = len(parse(output))
        self.assertTrue(5 <= shown < 30, output)
        self.assertRegex(output, rf"\ntutti: {301 - shown} more files: .* written, 0 B read;.*\n$")
        self.assertEqual(len(parse(run(command("many_files"), TUTTI_REPORT="all"))), 301)

    def test_file_for_each_rank_of_a_large_job(self) -> None:
        job = {"TUTTI_REPORT": "1", "SLURM_STEP_NUM_TASKS": "1000"}
        self.assertEqual(len(parse(run(command("two_files"), SLURM_PROCID="3", **job))), 2)
        self.assertEqual(run(command("two_files"), SLURM_PROCID="4", **job), "")


class Advice(unittest.TestCase):
    def expect(self, name: str, pattern: str, ranks: int = 0, **settings: str) -> Report:
        # Advice follows the shares of the time, so a stall of the machine rightly silences it.
        for _ in range(3):
            report = reports_of(name, ranks, **settings)[-1]
            tips = [tip for tip in report.advice if name == "late_rank" or "comes late" not in tip]
            if tips:
                break
        self.assertEqual(len(tips), 1, report.text)
        self.assertRegex(tips[0], pattern)
        return report

    def test_tiny_chunks(self) -> None:
        self.expect("tiny_chunks", r"^/data has tiny chunks: 24576 of 256 B .* such as 384x1024\.$")

    def test_tiny_chunks_in_many_datasets(self) -> None:
        pattern = r"^/step 0, with the datasets like it, has tiny chunks: 30720 of 128 B .* 96x256"
        self.expect("tiny_steps", pattern, 2)

    def test_huge_chunks(self) -> None:
        self.expect("huge_chunks", r"^/data has huge chunks, of 32.0 MiB.* such as 512x1024\.$")

    def test_cut_chunks(self) -> None:
        pattern = r"^/data has its chunks cut across ranks: 36.0 MiB of 72.0 MiB .* 384x1024\.$"
        self.expect("cut_chunks", pattern, 2)

    def test_rewrites(self) -> None:
        pattern = r"rewritten often: 60 times .* writing 4.00 MiB meant encoding 64.0 MiB.* 64x1024"
        self.expect("rewrites", pattern)

    def test_partial_reads(self) -> None:
        pattern = r"chunks of 2.00 MiB: reading 4.00 KiB meant decoding 32.0 MiB"
        self.expect("partial_reads", pattern)

    def test_useless_filter(self) -> None:
        self.expect("useless_filter", r"^/data gains nothing from szip: the ratio is (1.00|0.9\d)")

    def test_tiny_transfers(self) -> None:
        self.expect("tiny_transfers", r"^/data has many tiny transfers: 50000, of 16 B on average")

    def test_flushes(self) -> None:
        self.expect("flushes", r"^There are many flushes: 1000, one for every 16 B written")

    def test_late_rank(self) -> None:
        self.assertEqual(self.expect("late_rank", "^Rank 1 comes late", 3, **SPREAD).slowest, 1)

    def test_heavy_rank(self) -> None:
        pattern = r"^Rank 2 holds much of the data: it moved 64.0 MiB against .* mean of 0 B"
        self.assertEqual(self.expect("heavy_rank", pattern, 3).slowest, 2)


unittest.main()
