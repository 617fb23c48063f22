"""The report of a run: its pictures, and the page that holds them."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import xarray as xr
from matplotlib.figure import Figure

from undula.errors import ResultsError
from undula.file_names import FileNames
from undula.model import read_model
from undula.monitor_pictures import draw_monitor
from undula.page import Chapter, files_of_page, write_page
from undula.plots.figure import plain_style, save
from undula.plots.gif import Animation, save_gif
from undula.plots.model import draw_model
from undula.plots.outlines import Outlines
from undula.plots.sections import z_is_depth
from undula.plots.temperature import draw_temperature
from undula.plots.timing import draw_timing
from undula.results import Results
from undula.summary import Summary, facts, network_facts, phases, warning_lines
from undula.written_files import WrittenFiles

_UNFINISHED = {
    "running": "The run is still going, or was killed. This is what it has written so far.",
    "stopped": "The run stopped before its end. This is what it had written by then.",
    "failed": "The run failed. This is what it had written by then.",
}


def write_report(results: Results, note: Callable[[str], None]) -> Iterator[Path]:
    """Write the run's report/ folder, yielding each picture's path, and last the page's.

    `note` is told of whatever is left out.
    """
    report = _Report(results, note)
    summary = report.add_overview()
    yield from report.add_model()
    yield from report.add_monitors(summary)
    yield from report.add_temperature()
    yield from report.add_timing(summary)
    title = f"Undula report: {results.directory.name}"
    with report.written.writing(report.page):
        write_page(report.page, title, report.chapters, results.config)
    yield report.page


class _Report:
    def __init__(self, results: Results, note: Callable[[str], None]) -> None:
        self._results = results
        self._note = note
        self.folder = results.directory / "report"
        self.page = self.folder / "index.html"
        self.chapters: list[Chapter] = []
        self._outlines = Outlines()
        self.written = WrittenFiles(results.directory)
        # Undula 0.1 kept no record, but its page shows which files it wrote.
        if not self.written.lists(self.page):
            for path in files_of_page(self.page):
                self.written.add_contents(path)
        self.written.require_free(self.page)
        self._stills, self._animations = (
            FileNames(ending, lambda name: self.written.is_free(self.folder / name))
            for ending in (".png", ".gif")
        )

    def add_overview(self) -> Summary:
        results = self._results
        overview = self._begin("What was run")
        summary: Summary = {}
        try:
            # Any summary beside a running job is that of an earlier run, which it resumes.
            if results.status != "running":
                summary = results.summary or {}
        except ResultsError as error:
            self._leave_out(overview, str(error))
        overview.facts = facts(results, summary)
        if results.status in _UNFINISHED:
            overview.warnings.append(_UNFINISHED[results.status])

        chapter = self._begin("Warnings")
        chapter.warnings = warning_lines(summary)
        if not chapter.warnings:
            chapter.notes.append("None." if "warnings" in summary else "Not recorded.")
        return summary

    def add_model(self) -> Iterator[Path]:
        chapter = self._begin("Model")
        preview = self._results.directory / "preview.h5"
        if not preview.exists():
            self._leave_out(chapter, "the folder holds no preview.h5, so the model is not drawn")
            return
        try:
            model = read_model(preview)
        except ResultsError as error:
            self._leave_out(chapter, str(error))
            return
        self._outlines = Outlines([*model.monitored, *model.slices.values()])
        with plain_style():
            path = self._save_still(draw_model(model), "Model", "model")
        chapter.pictures.append((path, "The materials, sources, monitors and absorbing layers"))
        yield path

    def add_monitors(self, summary: Summary) -> Iterator[Path]:
        results = self._results
        if not results:
            self._leave_out(self._begin("Monitors"), "the run has no monitors")
        remark = "" if results.status == "finished" else f" (status: {results.status})"
        z_down = z_is_depth(results.physics, results.values())
        for name, monitor in results.items():
            chapter = self._begin(f"{name} ({monitor.attrs.get('type')})")
            chapter.facts = network_facts(summary, name)
            with plain_style():
                note = partial(self._leave_out, chapter)
                for drawn in draw_monitor(results, name, z_down, note, self._outlines):
                    title = f"{name}: {drawn.title}{remark}"
                    if isinstance(drawn, Animation):
                        path = self.folder / self._animations.claim(name, *drawn.name)
                        with self.written.writing(path):
                            save_gif(drawn, title, path)
                    else:
                        path = self._save_still(drawn.figure, title, name, *drawn.name)
                    chapter.pictures.append((path, title))
            yield from (path for path, _ in chapter.pictures)

    def add_temperature(self) -> Iterator[Path]:
        stored = self._results.directory / "temperature.nc"
        if not stored.exists():
            return
        chapter = self._begin("Temperature and dose")
        if stored.stat().st_mtime < stored.with_name("results.h5").stat().st_mtime:
            chapter.warnings.append(f"{stored.name} is older than these results.")
        try:
            warmed = xr.load_dataset(stored, engine="h5netcdf", decode_timedelta=False)
            warmed = warmed[["peak_temperature", "dose", "hottest"]]
        except (OSError, KeyError, ValueError) as error:
            self._leave_out(chapter, f"{stored.name} is not a result of pennes: {error}")
            return
        with plain_style():
            for drawn in draw_temperature(warmed, self._outlines):
                path = self._save_still(drawn.figure, drawn.title, "temperature", *drawn.name)
                chapter.pictures.append((path, drawn.title))
                yield path

    def add_timing(self, summary: Summary) -> Iterator[Path]:
        chapter = self._begin("Where the time went")
        spent = phases(summary)
        if not spent:
            chapter.notes.append("Not recorded: a run writes its times when it ends.")
            return
        with plain_style():
            path = self._save_still(draw_timing(spent), "Where the time went", "timing")
        chapter.notes.append(
            "Bars are means over the ranks; whiskers run from the least to the most. "
            "Hidden work went on behind the computing."
        )
        described = ", ".join(
            f"{each.name} {each.mean:.3g} s ({each.share_text})" for each in spent
        )
        chapter.pictures.append((path, described))
        yield path

    def _save_still(self, figure: Figure, title: str, *name: str) -> Path:
        path = self.folder / self._stills.claim(*name)
        with self.written.writing(path):
            save(figure, title, path)
        return path

    def _begin(self, title: str) -> Chapter:
        self.chapters.append(Chapter(title))
        return self.chapters[-1]

    def _leave_out(self, chapter: Chapter, reason: str) -> None:
        chapter.notes.append(reason)
        self._note(reason)
