# Each is a folder of physics/ with a descriptor.hpp.
set(UNDULA_PHYSICS maxwell acoustic elastic)

configure_file(core/version.hpp.in core/version.hpp @ONLY)
list(TRANSFORM UNDULA_INSTRUCTION_SETS PREPEND InstructionSet:: OUTPUT_VARIABLE built_sets)
list(JOIN built_sets ", " built_sets)
configure_file(backends/cpu/built_sets.hpp.in backends/cpu/built_sets.hpp @ONLY)

undula_library(core
  SOURCES core/huge_pages.cpp
          core/text/characters.cpp core/text/figures.cpp core/text/strings.cpp core/text/suggestions.cpp
          core/text/unit_names.cpp core/text/units.cpp
          core/grid/grid.cpp core/grid/layout.cpp
          core/scenario/scenario.cpp core/scenario/source.cpp
  USES fmt::fmt undula_text_libraries ZLIB::ZLIB)

undula_library(numerics
  SOURCES numerics/fewer_poles.cpp numerics/grid_error.cpp numerics/power_law.cpp numerics/relaxation.cpp
          numerics/signals/band_samples.cpp numerics/signals/closing_window.cpp
          numerics/signals/harmonic_inversion.cpp
          numerics/signals/resampling_filter.cpp numerics/signals/signal.cpp
          numerics/signals/stepped_waveform.cpp numerics/signals/table_band.cpp numerics/signals/table_refining.cpp
          numerics/signals/thinning.cpp numerics/signals/time_warp.cpp numerics/signals/trace_pencil.cpp
          numerics/signals/transform_error.cpp
          numerics/space/absorbing_layer.cpp numerics/space/aperture.cpp numerics/space/condensed_line.cpp
          numerics/space/differences.cpp numerics/space/grading.cpp numerics/space/interpolation.cpp
          numerics/space/lattice_potential.cpp numerics/space/stretched_layer.cpp
  USES undula_core OpenMP::OpenMP_CXX)
# These are a target of their own so that a unity build parses Eigen once. GCC 12 wrongly sees a use after free in it.
add_library(undula_algebra OBJECT numerics/eigenpairs.cpp numerics/signals/filter_bank.cpp numerics/linear_solve.cpp
  numerics/space/sided_fits.cpp numerics/signals/matrix_pencil.cpp)
target_link_libraries(undula_algebra PRIVATE undula_core undula_eigen)
target_compile_options(undula_algebra PRIVATE -O2 ${UNDULA_EIGEN_OPTIONS} $<$<CXX_COMPILER_ID:GNU>:-Wno-use-after-free>)
target_sources(undula_numerics PRIVATE $<TARGET_OBJECTS:undula_algebra>)
# These are written for vectors.
set_source_files_properties(numerics/signals/table_band.cpp numerics/signals/thinning.cpp numerics/signals/time_warp.cpp
  numerics/signals/trace_pencil.cpp PROPERTIES COMPILE_OPTIONS -O3)

undula_library(geometry
  SOURCES geometry/cell_span.cpp geometry/dispersive_parts.cpp geometry/footprint.cpp geometry/material_map.cpp
          geometry/medium.cpp geometry/mixture.cpp geometry/painter.cpp geometry/scene.cpp geometry/scene_index.cpp
          geometry/uniformity.cpp
          geometry/metal/contacts.cpp geometry/metal/metal_cuts.cpp geometry/metal/thin_metal.cpp
          geometry/metal/thin_shapes.cpp geometry/metal/thin_walls.cpp
          geometry/models/cell_samples.cpp geometry/models/model_part.cpp geometry/models/node_models.cpp
          geometry/shapes/box_tree.cpp geometry/shapes/outline.cpp geometry/shapes/placed_solid.cpp
          geometry/shapes/prism.cpp geometry/shapes/shape_queries.cpp geometry/shapes/surface.cpp
          geometry/shapes/surface_patch.cpp geometry/shapes/terrain_shape.cpp geometry/shapes/triangle_queries.cpp geometry/shapes/wrapping.cpp
  USES undula_core OpenMP::OpenMP_CXX)

set(physics_folders cuts mechanical ${UNDULA_PHYSICS})
list(TRANSFORM physics_folders REPLACE "(.+)" "physics/\\1/*.cpp")
file(GLOB_RECURSE physics_sources CONFIGURE_DEPENDS ${physics_folders})
undula_library(physics
  SOURCES physics/face_guard.cpp physics/node_arrays.cpp physics/physics.cpp physics/wavelengths.cpp ${physics_sources}
  USES undula_geometry undula_numerics)
foreach(physics IN LISTS UNDULA_PHYSICS)
  string(APPEND descriptor_includes "#include \"solvers/physics/${physics}/descriptor.hpp\"\n")
  string(APPEND descriptors "${comma}&${physics}::descriptor()")
  string(APPEND scheme_lists "${comma}${physics}::Schemes")
  set(comma ", ")
endforeach()
configure_file(physics/all_physics.hpp.in physics/all_physics.hpp @ONLY)

undula_library(backends
  SOURCES backends/device_array.cpp backends/tasks/box_copies.cpp
          backends/cpu/cpu_backend.cpp backends/cpu/host_memory.cpp backends/cpu/instruction_set.cpp
          backends/cpu/row_events.cpp backends/cpu/row_partition.cpp
          backends/gpu/cards.cpp backends/gpu/tiling.cpp
  USES undula_core OpenMP::OpenMP_CXX ${CMAKE_DL_LIBS})

undula_library(parallel
  SOURCES parallel/communicator.cpp parallel/decomposition.cpp parallel/gpu_aware.cpp parallel/halo_clock.cpp
          parallel/halo_exchange.cpp parallel/launcher.cpp parallel/overlap.cpp parallel/standing_messages.cpp
  USES undula_backends MPI::MPI_C ${CMAKE_DL_LIBS})

undula_library(monitors
  SOURCES monitors/coordinates.cpp monitors/field_monitor.cpp monitors/gauge_sink.cpp monitors/map_monitor.cpp monitors/power_monitor.cpp monitors/memory_sink.cpp
          monitors/pullback.cpp monitors/series.cpp
          monitors/sampling/cut_sampler.cpp monitors/sampling/field_sampler.cpp monitors/sampling/interpolator.cpp
          monitors/sampling/point_routing.cpp monitors/sampling/resampler.cpp monitors/sampling/term_reader.cpp monitors/sampling/trace_path.cpp monitors/sampling/trace_pullback.cpp
          monitors/sampling/trace_warp.cpp monitors/spectra/analysis_pullback.cpp
          monitors/spectra/analysis.cpp monitors/spectra/far_field.cpp monitors/spectra/layered_far_field.cpp
          monitors/spectra/network.cpp
          monitors/spectra/orders.cpp monitors/spectra/patch.cpp monitors/spectra/port_waves.cpp
          monitors/spectra/ringing.cpp
          monitors/spectra/source_spectrum.cpp monitors/spectra/spectral_monitor.cpp monitors/spectra/surface_fields.cpp
          monitors/spectra/witnesses.cpp
          monitors/traces/emission_monitor.cpp monitors/traces/resonance_monitor.cpp
  USES undula_parallel undula_physics)

undula_library(setup
  SOURCES setup/build_scenario.cpp setup/grid.cpp setup/key_paths.cpp setup/places.cpp setup/planes.cpp
          setup/mode_planes.cpp setup/spacing/automatic.cpp setup/spacing/spacing.cpp
          setup/symmetry.cpp setup/time.cpp setup/gradient/keys.cpp setup/gradient/objective.cpp
          setup/advice/advice.cpp setup/advice/matters.cpp
          setup/description/range.cpp
          setup/drive/circuits.cpp setup/drive/dipoles_at_faces.cpp
          setup/drive/initial.cpp setup/drive/sources.cpp setup/drive/survey.cpp setup/drive/transducers.cpp
          setup/drive/layered_waves.cpp setup/drive/waveforms.cpp setup/drive/waves.cpp
          setup/medium/anisotropy.cpp setup/medium/conductors.cpp setup/medium/dispersion.cpp setup/medium/losses.cpp setup/medium/materials.cpp
          setup/medium/medium.cpp setup/medium/models.cpp
          setup/recording/gauges.cpp setup/recording/monitors.cpp setup/recording/pipeline.cpp setup/recording/probes.cpp
          setup/recording/surfaces.cpp setup/recording/traces.cpp
  USES undula_monitors)
target_compile_options(undula_setup PRIVATE ${UNDULA_RUNS_ONCE})

undula_library(engine
  SOURCES engine/actions.cpp engine/catalogue.cpp engine/equipment.cpp engine/plan.cpp engine/round.cpp
          engine/simulation.cpp
          engine/boundaries/bloch_walls.cpp engine/boundaries/cut_energy.cpp engine/boundaries/cut_steps.cpp
          engine/boundaries/layer_viscosity.cpp engine/boundaries/wall_images.cpp
          engine/passes/marked_runs.cpp engine/passes/method.cpp engine/passes/pass_plan.cpp
          engine/passes/timing_cache.cpp engine/passes/tuning.cpp
          engine/sources/source_points.cpp engine/sources/source_set.cpp engine/sources/source_terms.cpp
          engine/sources/idle_fields.cpp engine/sources/spread_source.cpp
          engine/state/device_models.cpp engine/state/device_painter.cpp
          engine/state/initial_state.cpp engine/state/kept_fields.cpp engine/state/painted_medium.cpp engine/state/pole_state.cpp
          engine/state/state_layout.cpp engine/state/subdomain.cpp
          engine/stopping/convergence.cpp engine/stopping/decay_gauge.cpp engine/stopping/watchdog.cpp
  USES undula_monitors)
# It holds the sums of the energy for every scheme. With their inlining forced, it would take minutes to build.
set_source_files_properties(engine/catalogue.cpp PROPERTIES
  COMPILE_DEFINITIONS UNDULA_INLINES_FREELY COMPILE_OPTIONS $<$<CONFIG:Release>:-O2>)
undula_kernels(undula_engine engine/kernels.cpp.in ${UNDULA_PHYSICS})

undula_library(gradient
  SOURCES gradient/adjoint_runs.cpp gradient/adjoint_sources.cpp gradient/chain_rule.cpp gradient/cross_spectra.cpp
          gradient/kernel_sums.cpp gradient/layer_points.cpp gradient/running_products.cpp gradient/store_plan.cpp
          gradient/device_chain.cpp gradient/node_medium.cpp gradient/signal_tables.cpp gradient/waveform_slopes.cpp
          gradient/history.cpp gradient/initial_slopes.cpp gradient/objective.cpp gradient/symmetric_form.cpp
          gradient/needs.cpp
  USES undula_engine)

if(UNDULA_WITH_GPU)
  target_sources(undula_backends PRIVATE
    backends/gpu/devices.cpp backends/gpu/gpu_backend.cpp backends/gpu/profiler_ranges.cpp)
  undula_gpu_sources(undula_backends backends/gpu/launch_tasks.cu)
  target_link_libraries(undula_backends PRIVATE undula_gpu_runtime)
  target_compile_definitions(undula_engine PRIVATE UNDULA_WITH_GPU)
else()
  target_sources(undula_backends PRIVATE backends/gpu/no_devices.cpp)
endif()
