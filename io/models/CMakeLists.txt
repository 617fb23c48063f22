undula_library(models
  SOURCES flat_array.cpp hdf5_array.cpp held_array.cpp model_file.cpp npy_array.cpp oriented_samples.cpp raw_array.cpp
          segy_array.cpp shot_data.cpp stored_array.cpp wavelet.cpp
  USES undula_segy undula_formats undula_results)
