undula_library(formats
  SOURCES formats/binary_file.cpp formats/closed_mesh.cpp formats/destination.cpp formats/durable_file.cpp
          formats/stl.cpp
          formats/tables/point_table.cpp formats/tables/source_table.cpp formats/tables/table.cpp
          formats/tables/table_blocks.cpp formats/tables/table_cells.cpp formats/tables/table_layout.cpp
          formats/tables/table_rows.cpp formats/tables/waveform_table.cpp
          formats/text/decoding.cpp formats/text/text_file.cpp
  USES undula_core undula_text_libraries ZLIB::ZLIB)

set(library_file ${PROJECT_SOURCE_DIR}/configs/materials/library.yaml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${library_file})
file(READ ${library_file} material_library)
configure_file(config/material_library.cpp.in material_library.cpp @ONLY)

# These only declare keys, once at start-up; optimising them would double the time to build. They are a target of
# their own because a file with options of its own is left out of a unity build.
set(config_uses undula_setup undula_models undula_segy yaml-cpp::yaml-cpp nlohmann_json::nlohmann_json)
add_library(undula_keys OBJECT
  config/keys/circuits.cpp config/keys/gradient.cpp
  config/keys/job.cpp config/keys/materials.cpp config/keys/modes.cpp config/keys/monitors.cpp
  config/keys/shapes.cpp config/keys/sources.cpp config/json_schema.cpp
  ${CMAKE_CURRENT_BINARY_DIR}/material_library.cpp)
target_link_libraries(undula_keys PRIVATE ${config_uses})
target_compile_options(undula_keys PRIVATE -O0)

undula_library(config
  SOURCES config/config_files.cpp config/diagnostics.cpp config/loaded_config.cpp config/numbers_at.cpp
          config/override.cpp config/record.cpp
          config/reference_page.cpp config/spelling.cpp config/types.cpp config/typography.cpp config/yaml.cpp
          $<TARGET_OBJECTS:undula_keys>
  USES ${config_uses})
target_compile_options(undula_config PRIVATE ${UNDULA_RUNS_ONCE})

undula_library(results
  SOURCES results_folder.cpp written_files.cpp
          checkpoint/checkpoint_store.cpp
          hdf5/chunks.cpp hdf5/gradient_group.cpp
          hdf5/handle.cpp hdf5/merged_parts.cpp hdf5/mode_file.cpp hdf5/part_file.cpp hdf5/record_reader.cpp
          hdf5/results_heading.cpp hdf5/results_index.cpp hdf5/results_parts.cpp hdf5/results_writer.cpp
          hdf5/stored_variable.cpp hdf5/variable_datasets.cpp
          hdf5/views/mesh_preview.cpp hdf5/views/model_preview.cpp hdf5/views/sidecars.cpp hdf5/views/xdmf.cpp
  USES undula_formats undula_monitors undula_hdf5_libraries nlohmann_json::nlohmann_json)
target_compile_options(undula_results PRIVATE ${UNDULA_RUNS_ONCE})

undula_library(touchstone SOURCES touchstone/networks.cpp touchstone/touchstone.cpp USES undula_results)
target_compile_options(undula_touchstone PRIVATE ${UNDULA_RUNS_ONCE})

add_subdirectory(gprmax)
add_subdirectory(segy)
add_subdirectory(models)
add_subdirectory(checkpoint)
add_subdirectory(insitu)
