undula_library(segy
  SOURCES binary_file.cpp convert.cpp gathers.cpp number_format.cpp segy_file.cpp segy_layout.cpp segy_writer.cpp
          text_header.cpp
  USES undula_formats undula_results)
