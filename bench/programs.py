"""How each kind of program is timed, and how stock checks the files that Tutti wrote with it."""
import json
import os
import shutil
from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path
from typing import Sequence

from launcher import STOCK, Failure, Figures, Job, Launcher, Side, Time

FILE = "file.h5"


@dataclass(frozen=True)
class Program(ABC):
    prefix: Path
    command: Sequence[str | Path]
    ranks: int  # 0 for a serial program.
    tunable: bool = True

    def job(self, *arguments: str | Path) -> Job:
        return Job(self.prefix, self.ranks, [*self.command, *arguments])

    @abstractmethod
    def time(self, launcher: Launcher, side: Side, folder: Path) -> Figures:
        """Leaves the files of the last write, and no others, in the folder."""

    @abstractmethod
    def verify(self, launcher: Launcher, folders: Sequence[Path]) -> Figures:
        """Has stock read each folder's files. Gives the time of a read, if that is known."""


@dataclass(frozen=True)
class Own(Program):
    """A workload of main.c or of clients.py."""

    workload: str = ""
    needs_mpirun: bool = True  # Even when serial.

    def job(self, *arguments: str | Path) -> Job:
        job = super().job(*arguments)
        return job._replace(ranks=1, bound=False) if self.needs_mpirun and not job.ranks else job

    def time(self, launcher: Launcher, side: Side, folder: Path) -> Figures:
        mode = "tuned" if side.tuned else "default"
        return launcher.trial(side, self.job(mode, self.workload, folder))

    def verify(self, launcher: Launcher, folders: Sequence[Path]) -> Figures:
        side = STOCK._replace(layer="romio341")
        return launcher.trial(side, self.job("verify", self.workload, *folders))


@dataclass(frozen=True)
class Ior(Program):
    """IOR's HDF5 back end. Its times run from open to close, and leave out its checks."""

    transfer: int = 0
    block: int = 128 << 20

    def options(self, launcher: Launcher, folder: Path) -> list[str | Path]:
        block = max(1, int(self.block * launcher.scale) // self.transfer) * self.transfer
        sizes = ["-t", str(self.transfer), "-b", str(block)]
        return ["-a", "HDF5", *sizes, "-G", "7", "-k", "-o", folder / FILE]

    def time(self, launcher: Launcher, side: Side, folder: Path) -> Figures:
        options = self.options(launcher, folder) + ["-w", "-W", "-r", "-i", str(launcher.repeats)]
        options += ["--hdf5.noFill", "--hdf5.collectiveMetadata"] if side.tuned else []
        summary = launcher.work / "ior.json"
        options += ["-O", "summaryFormat=JSON", "-O", f"summaryFile={summary}"]
        figures = Figures(amounts={"memory": launcher.run(side, self.job(*options)).memory})
        for result in json.loads(summary.read_text())["tests"][0]["Results"]:
            # The rate has more digits than the time.
            mebibytes = self.ranks * result["blockKiB"] / 1024
            figures.note(result["access"], Time(mebibytes / result["bwMiB"]))
        return figures

    def verify(self, launcher: Launcher, folders: Sequence[Path]) -> Figures:
        for folder in folders:
            launcher.run(STOCK, self.job(*self.options(launcher, folder), "-r", "-R"))
        return Figures()


@dataclass(frozen=True)
class Cgns(Program):
    """CGNS's benchmark_hdf5. It writes and reads once, and reports 15 phases in milliseconds."""

    elements: int = 1 << 19
    PHASES = {"write": (9, 13, 1, 2, 3, 4, 11), "read": (10, 14, 5, 6, 7, 8, 12)}

    def once(self, launcher: Launcher, side: Side, folder: Path) -> Figures:
        elements = max(1, int(self.elements * launcher.scale) // self.ranks) * self.ranks
        (folder / FILE).unlink(missing_ok=True)
        outcome = launcher.run(side, self.job("-nelem", str(elements), "-R"), folder)
        if "FAILED" in outcome.output:
            raise Failure(f"{side}:\n{outcome.output[-3000:]}")
        (written,), (timing,) = folder.glob("*.cgns"), folder.glob("timing_*.dat")
        written.rename(folder / FILE)
        # After the rank count, each phase has its mean over the ranks, its least and its greatest.
        means = timing.read_text().splitlines()[-1].split()[1::3]
        timing.unlink()
        figures = Figures(amounts={"memory": outcome.memory})
        for name, phases in self.PHASES.items():
            figures.note(name, Time(max(0.001, sum(float(means[phase]) for phase in phases))))
        return figures

    def time(self, launcher: Launcher, side: Side, folder: Path) -> Figures:
        figures = Figures()
        for _ in range(min(launcher.repeats, 3)):
            figures.absorb(self.once(launcher, side, folder))
        return figures

    def verify(self, launcher: Launcher, folders: Sequence[Path]) -> Figures:
        model = launcher.work / "cgns-model"
        os.makedirs(model, exist_ok=True)
        self.once(launcher, STOCK, model)
        for folder in folders:
            files = model / FILE, folder / FILE
            job = Job(self.prefix, 0, (self.prefix / "bin/h5diff", "-c", *files))
            if said := launcher.run(STOCK, job).output:
                raise Failure(f"h5diff says: {said[-3000:]}")
        shutil.rmtree(model)
        return Figures()
