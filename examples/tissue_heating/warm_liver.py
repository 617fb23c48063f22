"""The temperature and the dose after five seconds of sound, and ten of cooling."""

import matplotlib.pyplot as plt

import undula
from undula.heat import Tissue, pennes

heating = undula.open_results("liver.out")["heat"].heating
liver = Tissue(density=1060, specific_heat=3540, conductivity=0.52, perfusion=0.015)
warmed = pennes(heating, [(5, 1), (10, 0)], liver).squeeze()
print(f"hottest: {float(warmed.hottest.max()):.1f} C")
print(f"dose there: {float(warmed.dose.max()):.3g} min")

figure, (left, right) = plt.subplots(1, 2, figsize=(10, 4), layout="constrained")
warmed.peak_temperature.plot.imshow(ax=left, cmap="inferno")
warmed.dose.plot.contour(ax=left, levels=[240], colors="white")
warmed.hottest.plot.line(ax=right)
figure.savefig("temperature.png")
