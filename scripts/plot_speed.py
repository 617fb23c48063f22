#!/usr/bin/env python3
"""Times the benchmark jobs on cubes of several sizes, and draws their rates.

For example: scripts/plot_speed.py build/bin/undula docs/speed.png
"""

import argparse
import json
import subprocess

from matplotlib.figure import Figure

SIZES = (64, 96, 128, 192, 256, 384, 512, 768, 1024)
# The label, the job, its flags, and the largest size that is worth its set-up.
CURVES: tuple[tuple[str, str, list[str], int], ...] = (
    ("Maxwell", "maxwell", [], 1024),
    ("Maxwell, one step a pass", "maxwell", ["--steps-per-pass", "1"], 1024),
    ("acoustic, order 8", "acoustic", [], 768),
    ("elastic, order 4", "elastic", [], 512),
)


def resized(job: str, cells: int) -> list[str]:
    """The flags that make a job's grid a cube of this many cells, its layers included."""
    layer, spacing = (10, 1e-3) if job == "maxwell" else (16, 10.0)
    side = (cells - 2 * layer) * spacing
    middle = side / 2
    keys: dict[str, object] = {
        "time.steps": 1_000_000,
        "grid.max": [side] * 3,
        "sources.0.position": [middle] * 3,
        "monitors.rx.positions": [[middle + 10 * spacing, middle, middle]],
    }
    if job == "maxwell":
        keys["geometry.0.min"] = [middle - cells * spacing / 4] * 3
        keys["geometry.0.max"] = [middle + cells * spacing / 4] * 3
    return [f"--set={key}={value}" for key, value in keys.items()]


def gigacells_per_second(undula: str, job: str, flags: list[str], cells: int) -> float:
    seconds = "2" if cells > 512 else "0.5"
    command = [undula, "bench", job, "--json", "--seconds", seconds, *flags, *resized(job, cells)]
    (result,) = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
    return float(result["cells_per_second"]) / 1e9


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("undula")
    parser.add_argument("picture")
    options = parser.parse_args()
    figure = Figure(figsize=(6.4, 3.6), layout="constrained")
    axes = figure.subplots()
    for label, job, flags, largest in CURVES:
        sizes = [size for size in SIZES if size <= largest]
        rates = [gigacells_per_second(options.undula, job, flags, size) for size in sizes]
        print(
            label,
            *(f"{size}: {rate:.1f}" for size, rate in zip(sizes, rates, strict=True)),
            sep="  ",
        )
        axes.plot(sizes, rates, marker="o", markersize=4, label=label)
    axes.set_xscale("log")
    axes.set_xticks(SIZES, [str(size) for size in SIZES])
    axes.minorticks_off()
    axes.set(
        xlabel="cells along each side, absorbing layers included", ylabel="Gcell/s", ylim=(0, None)
    )
    axes.grid(alpha=0.3)
    axes.legend(frameon=False)
    figure.savefig(options.picture, dpi=110)


if __name__ == "__main__":
    main()
