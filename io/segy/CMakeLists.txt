undula_library(segy
  SOURCES convert.cpp gather_geometry.cpp gathers.cpp number_format.cpp observed_gathers.cpp
          segy_file.cpp segy_layout.cpp segy_writer.cpp shots.cpp
          text_header.cpp
  USES undula_formats undula_results)
