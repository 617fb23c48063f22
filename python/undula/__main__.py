"""The commands behind `undula report`, `check -o` and `modes -o`, and those for configs."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from undula.errors import InputError, MissingPackageError, ResultsError
from undula.file_names import FileNames
from undula.gds import Layer, geometry_yaml, read_shapes
from undula.materials import fit_poles, read_index_table
from undula.model import read_model
from undula.modes import open_modes
from undula.plots.figure import plain_style, save
from undula.plots.mesh import draw_mesh
from undula.plots.mode_fields import draw_mode_fields
from undula.plots.model import draw_model
from undula.report import write_report
from undula.results import open_results
from undula.written_files import WrittenFiles

EXIT_BAD_INPUT = 2
EXIT_INTERRUPTED = 130


def _tell(message: object) -> None:
    print("undula:", *str(message).splitlines(), file=sys.stderr)


def _report(directory: Path) -> None:
    with open_results(directory) as results:
        for path in write_report(results, note=_tell):
            print(path, flush=True)


def _model(directory: Path) -> None:
    model = read_model(directory)
    folder = model.directory.resolve()
    written = WrittenFiles(folder)
    names = FileNames(".png", lambda name: written.is_free(folder / name))
    for name, draw in {"model": draw_model, **({"mesh": draw_mesh} if model.mesh else {})}.items():
        path = folder / names.claim(name)
        with plain_style(), written.writing(path):
            save(draw(model), name.capitalize(), path)
        print(path)


def _modes(directory: Path) -> None:
    planes = open_modes(directory)
    folder = (directory if directory.is_dir() else directory.parent).resolve()
    written = WrittenFiles(folder)
    names = FileNames(".png", lambda name: written.is_free(folder / name))
    with plain_style():
        for name, plane in planes.items():
            for picture in draw_mode_fields(plane):
                path = folder / names.claim(name, *picture.name)
                with written.writing(path):
                    save(picture.figure, f"{name}: {picture.title}", path)
                print(path)


def _fit(arguments: argparse.Namespace) -> None:
    table = read_index_table(arguments.table, arguments.unit)
    if arguments.band:
        table = table.within(*arguments.band)
    fit = fit_poles(
        table.frequency, table.index, most_poles=arguments.poles, tolerance=arguments.tolerance
    )
    print(fit.yaml(arguments.name or arguments.table.stem), end="")
    if fit.rms_error > arguments.tolerance:
        _tell(f"warning: the fit is off by {fit.rms_error:.2%}; raise --poles, or narrow --band")


def _gds(arguments: argparse.Namespace) -> None:
    layers = [Layer.parse(text) for text in arguments.layer]
    print(geometry_yaml(read_shapes(arguments.layout, layers, arguments.cell)), end="")


def _add_fit_options(command: argparse.ArgumentParser) -> None:
    command.add_argument("table", metavar="TABLE", type=Path, help="a text file of x, n and k")
    command.add_argument("--unit", help="of x, unless its heading says: nm, um, GHz, eV ...")
    command.add_argument("--band", nargs=2, type=float, metavar="X", help="fit only between these")
    command.add_argument("--poles", type=int, default=5, help="the most to use; by default 5")
    command.add_argument(
        "--tolerance", type=float, default=0.005, help="the rms error to stop at; by default 0.005"
    )
    command.add_argument("--name", help="of the material; by default the table's")
    command.set_defaults(action=_fit)


def _add_gds_options(command: argparse.ArgumentParser) -> None:
    command.add_argument("layout", metavar="LAYOUT", type=Path, help="a GDSII file")
    command.add_argument(
        "--layer",
        action="append",
        required=True,
        metavar="NUMBER/DATATYPE,MATERIAL,BOTTOM,TOP",
        help="as in 1/0,silicon,0,220nm; may be repeated, and the later wins",
    )
    command.add_argument("--cell", help="by default the only top cell")
    command.set_defaults(action=_gds)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        _tell(f"{message}; see `{self.prog} --help`")
        self.exit(EXIT_BAD_INPUT)


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="python -m undula", description="Prepare and draw Undula's jobs.")
    commands = parser.add_subparsers(dest="command", required=True)
    for name, action, purpose in (
        ("report", _report, "Write DIR/report/index.html and its pictures."),
        ("model", _model, "Draw DIR/preview.h5 into DIR/model.png and mesh.png."),
        ("modes", _modes, "Draw the modes in DIR/modes.h5."),
    ):
        command = commands.add_parser(name, help=purpose, description=purpose)
        command.add_argument("directory", metavar="DIR", type=Path, help="the output folder")
        command.set_defaults(action=lambda arguments, draw=action: draw(arguments.directory))
    for name, add_options, purpose in (
        ("fit", _add_fit_options, "Print a passive material that fits a table of n and k."),
        ("gds", _add_gds_options, "Print the shapes on some layers of a GDSII layout."),
    ):
        add_options(commands.add_parser(name, help=purpose, description=purpose))
    return parser


def main(command_line: Sequence[str] | None = None) -> int:
    arguments = _parser().parse_args(command_line)
    try:
        arguments.action(arguments)
    except (InputError, MissingPackageError, ResultsError, OSError) as error:
        _tell(error)
        return EXIT_BAD_INPUT
    except KeyboardInterrupt:
        return EXIT_INTERRUPTED
    return 0


if __name__ == "__main__":
    sys.exit(main())
