"""Draws the band diagram of crystal.yaml into bands.png, and prints its first gap."""

import sys
from itertools import pairwise
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

import undula

PERIOD_OVER_C = 1e-6 / 299_792_458
CORNERS = [("Γ", (0, 0)), ("X", (180, 0)), ("M", (180, 180)), ("Γ", (0, 0))]


def main(steps: int) -> None:
    """It takes so many steps from each corner of the Brillouin zone to the next."""
    legs = [np.linspace(one, other, steps + 1)[1:] for (_, one), (_, other) in pairwise(CORNERS)]
    with undula.Job(Path(__file__).with_name("crystal.yaml")) as job:
        bands = [
            job.run({"boundaries.bloch_phase": [*phases, 0]})["bands"].frequency.values
            * PERIOD_OVER_C
            for phases in np.concatenate(legs).tolist()
        ]
    bands.insert(0, bands[-1])

    figure = Figure(layout="constrained")
    panel = figure.add_subplot(ylabel="frequency (c/a)", xlim=(0, 3 * steps), ylim=(0, 0.7))
    for place, frequencies in enumerate(bands):
        panel.plot([place] * len(frequencies), frequencies, "o", color="C0", clip_on=False)
    panel.set_xticks(range(0, len(bands), steps), [name for name, _ in CORNERS])
    gap = bands[2 * steps][0], bands[steps][1]
    panel.axhspan(*gap, color="gold", alpha=0.4)
    figure.savefig("bands.png", dpi=130)
    print(f"The first gap is from {gap[0]:.4f} to {gap[1]:.4f} c/a")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 8)
