"""The temperature and the dose after five seconds of sound, and ten of cooling."""

import undula
from undula.heat import Tissue, pennes

heating = undula.open_results("liver.out")["heat"].heating
liver = Tissue(density=1060, specific_heat=3540, conductivity=0.52, perfusion=0.015)
warmed = pennes(heating, [(5, 1), (10, 0)], liver)
print(f"hottest: {float(warmed.hottest.max()):.1f} C")
print(f"dose there: {float(warmed.dose.max()):.3g} min")
warmed.to_netcdf("liver.out/temperature.nc", engine="h5netcdf")
