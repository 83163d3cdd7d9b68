"""TUTTI_TRACE: the file is valid JSON whose spans nest, whatever becomes of the job.

Counts of calls include the H5close that the library makes at exit, and any H5open that starts it.
"""

import json
import os
import re
import signal
import subprocess
import time
import unittest
from decimal import Decimal
from pathlib import Path
from typing import Any

from jobs import command, run, stock_dump

TRACE = Path("tutti-trace.json")
Span = dict[str, Any]
Track = tuple[str, list[Span]]


def nest(spans: list[Span]) -> list[Span]:
    """Gives the outermost spans, each with those inside it. None may straddle another."""
    outermost: list[Span] = []
    stack: list[Span] = []
    for span in sorted(spans, key=lambda span: (span["ts"], -span["end"])):
        while stack and stack[-1]["end"] <= span["ts"]:
            stack.pop()
        assert span["ts"] > 0 and (not stack or span["end"] <= stack[-1]["end"]), span
        assert stack or span["cat"] == "call", span
        (stack[-1]["inner"] if stack else outermost).append(span)
        stack.append(span)
    return outermost


def read_spans(events: list[Span]) -> list[Span]:
    """A span that never ended has an infinite end."""
    spans: list[Span] = []
    unended: list[Span] = []
    for event in events:
        if event["ph"] == "E":
            span = unended.pop()
            assert span["name"] == event["name"]
            span["end"], span["args"] = event["ts"], event.get("args")
        elif event["ph"] in "BX":
            end = event["ts"] + event.get("dur", Decimal("inf"))
            spans.append({**event, "end": end, "inner": []})
            unended += spans[-1:] if event["ph"] == "B" else []
    numbers = sorted(span["args"]["seq"] for span in spans if span["cat"] == "call")
    assert numbers == list(range(1, len(numbers) + 1))
    return nest(spans)


def read_tracks(path: Path = TRACE) -> list[Track]:
    events = json.loads(path.read_bytes().decode("utf-8"), parse_float=Decimal)
    names = {e["pid"]: e["args"]["name"] for e in events if e["name"] == "process_name"}
    assert all(event["pid"] in names for event in events if event["ph"] != "M")
    tracks = [(names[pid], read_spans([e for e in events if e["pid"] == pid])) for pid in names]
    return sorted(tracks, key=lambda track: track[0])


def find(spans: list[Span], name: str) -> list[Span]:
    return [span for span in spans if span["name"] == name]


def phases(span: Span) -> set[str]:
    return {name for inner in span["inner"] for name in {inner["name"], *phases(inner)}}


class Trace(unittest.TestCase):
    def setUp(self) -> None:
        TRACE.unlink(missing_ok=True)

    def test_calls_names_and_phases(self) -> None:
        self.assertEqual(run(command("names"), TUTTI_TRACE="1"), "")
        stock_dump("-H")
        ((name, calls),) = read_tracks()
        self.assertRegex(name, r"^report_calls \(.*, pid \d+\)$")
        plain, bad, long = [span["args"]["name"] for span in find(calls, "H5Gcreate2")]
        self.assertEqual(plain, 'quote" back\\ line\n \u20ac \U0001f3bb')
        self.assertEqual(bad.replace("\ufffd", "?"), "bad ? ?? ??? ??")
        self.assertRegex(long, "^\xe9{255}\ufffd$")
        (iteration,) = find(calls, "H5Literate2")
        self.assertEqual(len(find(iteration["inner"], "H5Lexists")), 3)

        (write,) = find(calls, "H5Dwrite")
        self.assertEqual((write["args"]["file"], write["args"]["object"]), ("out.h5", "/data"))
        self.assertIn("codec", phases(write))
        arguments = find(calls, "H5Awrite")[0]["args"]
        self.assertEqual((arguments["object"], arguments["name"]), ("/data", "units"))
        self.assertEqual([span for span in calls if "error" in span["args"]], calls[-1:])
        self.assertIn("'missing' doesn't exist", calls[-1]["args"]["error"])

    def test_ranks_can_be_compared(self) -> None:
        run(command("diverge", 3), TUTTI_TRACE="1")
        stock_dump("-H")
        tracks = read_tracks()
        self.assertEqual([name[:7] for name, _ in tracks], ["rank 0:", "rank 1:", "rank 2:"])
        zero, one, two = [[(call["name"], call["args"]) for call in calls] for _, calls in tracks]
        self.assertEqual(zero, two)
        _, first_difference = next(b for a, b in zip(zero, one) if a != b)
        self.assertEqual(first_difference["name"], "extra")
        # No rank can leave a collective call before the last has entered it.
        for name in "H5Fcreate", "H5Fclose":
            spans = [find(calls, name)[0] for _, calls in tracks]
            self.assertLess(max(span["ts"] for span in spans), min(span["end"] for span in spans))

    def test_hung_job(self) -> None:
        environment = {**os.environ, "TUTTI_TRACE": "1"}
        job = subprocess.Popen(
            command("hang", 2), env=environment, stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
        try:
            deadline = time.monotonic() + 90
            while not self.shows_hang():
                self.assertLess(time.monotonic(), deadline)
                time.sleep(0.1)
            for name, _ in read_tracks():
                os.kill(int(re.findall(r"pid (\d+)", name)[0]), signal.SIGKILL)
        except ProcessLookupError:
            pass  # mpirun ended the second rank first.
        finally:
            job.terminate()
            job.wait(60)
        self.assertTrue(self.shows_hang())

    def shows_hang(self) -> bool:
        try:
            (_, waiting), (_, absent) = read_tracks()
        except (OSError, ValueError):
            return False
        return (
            [call["name"] for call in waiting[-1:] + absent[-1:]] == ["H5Fclose", "H5Gclose"]
            and waiting[-1]["args"]["file"] == "out.h5"
            and any(span["end"].is_infinite() for span in find(waiting[-1]["inner"], "waiting"))
            and absent[-1]["args"]["object"] == "/last"
        )

    def test_children_and_threads(self) -> None:
        self.assertNotIn("tutti", run(command("family"), TUTTI_TRACE="1"))
        self.assertEqual(sorted(len(calls) for _, calls in read_tracks()), [10001, 10001, 10004])

    def test_a_run_replaces_the_last(self) -> None:
        for _ in range(2):
            run(command("busy"), TUTTI_TRACE="it's $a %s")
        self.assertEqual([len(calls) for _, calls in read_tracks(Path("it's $a %s"))], [10001])

    def test_a_live_trace_is_shared_and_mended(self) -> None:
        environment = {**os.environ, "TUTTI_TRACE": "1"}
        with subprocess.Popen(
            command("linger"), env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE
        ) as first:
            assert first.stdout
            first.stdout.readline()
            # What a process leaves if it is killed in the middle of a write.
            with TRACE.open("r+b") as file:
                file.seek(-1, os.SEEK_END)
                file.write(b',{"name":"' + b"x" * 1000)
            run(["sh", "-c", '"$@" & "$@" && wait $!', "sh", *command("busy")], TUTTI_TRACE="1")
        self.assertEqual(sorted(len(calls) for _, calls in read_tracks()), [3, 10001, 10001])

    def test_exit_from_a_signal_handler(self) -> None:
        run(command("interrupted"), TUTTI_TRACE="1")
        self.assertEqual(len(read_tracks()), 1)

    def test_trouble_is_reported_once(self) -> None:
        output = run(command("diverge", 2), TUTTI_TRACE="no/such/folder.json")
        self.assertRegex(output, r"\Atutti: cannot write the trace .*: No such file.*\n\Z")
        self.assertIn("extra", stock_dump("-n"))
        self.assertIn("not a regular file", run(command("busy"), TUTTI_TRACE="."))

    def test_other_files_are_safe(self) -> None:
        TRACE.write_text("[1, 2]")
        self.assertIn("is not a trace", run(command("busy"), TUTTI_TRACE="1"))
        self.assertEqual(TRACE.read_text(), "[1, 2]")

    def test_trouble_later(self) -> None:
        output = run(command("limited"), TUTTI_TRACE="1")
        self.assertRegex(output, r"\Atutti: cannot write the trace .*limit on file sizes\n\Z")
        self.assertIn("after", stock_dump("-n"))
        ((_, calls),) = read_tracks()
        self.assertTrue(0 < len(calls) < 40000)


unittest.main()
