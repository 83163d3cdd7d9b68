"""Runs one program on one library, and gathers its times and its peak memory."""
import os
import signal
import subprocess
import tempfile
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple, Sequence

LAYERS = ("ompio", "romio341")
PATIENCE = 5  # What may not be given up fails after this many times the limit.


class Failure(Exception):
    """A program failed, or read a wrong value."""


class Side(NamedTuple):
    """A library and its settings. Only "tutti" and "mpiio" are Tutti."""

    library: str
    tuned: bool = False
    layer: str = LAYERS[0]

    @property
    def is_tutti(self) -> bool:
        return self.library in ("tutti", "mpiio")


STOCK = Side("stock")


class Time(NamedTuple):
    seconds: float
    at_least: bool = False  # It was given up after this long.


@dataclass
class Figures:
    """The least of each figure that has been seen. Times are named as trial.h says."""

    times: dict[str, Time] = field(default_factory=dict)
    amounts: dict[str, int] = field(default_factory=dict)  # "file" and "memory", in bytes.

    def note(self, name: str, time: Time) -> None:
        self.times[name] = min(time, self.times.get(name, time))

    def finished(self, what: str) -> "Figures":
        if any(time.at_least for time in self.times.values()):
            raise Failure(f"{what} did not finish")
        return self

    def absorb(self, other: "Figures") -> None:
        for name, time in other.times.items():
            self.note(name, time)
        for name, amount in other.amounts.items():
            self.amounts[name] = min(amount, self.amounts.get(name, amount))


class Job(NamedTuple):
    """A command from a conda-forge environment. It runs without mpirun if `ranks` is 0."""

    prefix: Path
    ranks: int
    command: Sequence[str | Path]
    bound: bool = True  # A serial program is not, so that it has all the cores.


class Outcome(NamedTuple):
    output: str
    memory: int  # The peak of the largest process, in bytes.
    given_up: bool


@dataclass(frozen=True)
class Launcher:
    tutti: Path
    work: Path  # Holds the programs that bench/run built, and all the files.
    scale: float
    repeats: int
    limit: int  # The seconds after which one write or read by another library is given up.

    def patient(self) -> "Launcher":
        return replace(self, limit=PATIENCE * self.limit)

    def environment(self, side: Side) -> dict[str, str]:
        added = {
            "OMPI_MCA_io": side.layer,
            "BENCH_SCALE": str(self.scale),
            "BENCH_REPEATS": str(self.repeats),
            "BENCH_LIMIT": str(self.limit),
        }
        if side.is_tutti:
            added["BENCH_TUTTI"] = str(self.tutti)
        else:
            added["HDF5_PLUGIN_PATH"] = os.environ["STOCK_PLUGINS"]
        if side.library == "mpiio":
            added["TUTTI_BACKEND"] = "mpiio"
        return {**os.environ, **added}

    def run(self, side: Side, job: Job, folder: Path | None = None) -> Outcome:
        hung = str(max(120, PATIENCE * self.limit))
        words: list[str | Path] = ["timeout", "--foreground", "-k", "5", hung]
        if job.ranks > 0:
            words += [job.prefix / "bin/mpirun", "-n", str(job.ranks)]
            words += [] if job.bound else ["--bind-to", "none"]
        if side.is_tutti:
            words += [self.tutti, "run"]
        with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
            process = subprocess.Popen(
                [*words, *job.command],
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=errors,
                cwd=folder or self.work,
                env=self.environment(side),
            )
            # The usage covers every descendant, and so every rank.
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(status)
            output.seek(0)
            errors.seek(0)
            given_up = process.returncode in (-signal.SIGALRM, 128 + signal.SIGALRM)
            if process.returncode != 0 and not given_up:
                said = (output.read() + errors.read())[-3000:]
                raise Failure(f"{side} ended with status {process.returncode}:\n{said}")
            return Outcome(output.read(), 1024 * usage.ru_maxrss, given_up)

    def trial(self, side: Side, job: Job) -> Figures:
        """Runs a program whose output is that of trial.h."""
        outcome = self.run(side, job)
        figures = Figures()
        begun = None
        for words in map(str.split, outcome.output.splitlines()):
            if len(words) == 2 and words[0] == "begin":
                begun = words[1]
            elif len(words) == 2 and words[0] == begun:
                figures.note(words[0], Time(float(words[1])))
                begun = None
        if outcome.given_up and begun:
            figures.note(begun, Time(self.limit, at_least=True))
        elif outcome.given_up or not figures.times:
            raise Failure(f"{side} gave no times:\n{outcome.output[-3000:]}")
        else:
            figures.amounts["memory"] = outcome.memory
        return figures
