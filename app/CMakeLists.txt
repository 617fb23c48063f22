file(GLOB bench_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/configs/bench/*.yaml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${bench_files})
set(bench_configs "")
foreach(file IN LISTS bench_files)
  get_filename_component(name ${file} NAME_WE)
  file(READ ${file} text)
  string(APPEND bench_configs "    {\"${name}\", R\"yaml(${text})yaml\"},\n")
endforeach()
configure_file(bench_configs.hpp.in bench_configs.hpp @ONLY)

add_executable(undula
  main.cpp check.cpp converge.cpp convert.cpp info.cpp init.cpp modes.cpp report.cpp run.cpp schema.cpp table.cpp
  bench_files.cpp console.cpp description.cpp picture_folder.cpp progress_display.cpp python.cpp
  refinement/datasets.cpp refinement/findings.cpp)
target_link_libraries(undula PRIVATE undula_job undula_gprmax)
target_compile_options(undula PRIVATE ${UNDULA_RUNS_ONCE})

# These use large header-only libraries, once in a run; optimising them only costs time to build.
add_library(undula_front OBJECT command_line.cpp bench.cpp scaling.cpp stop_request.cpp installation.cpp)
target_link_libraries(undula_front PRIVATE undula_job CLI11::CLI11)
target_compile_definitions(undula_front PRIVATE UNDULA_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_compile_options(undula_front PRIVATE -O0)
target_link_libraries(undula PRIVATE undula_front)
