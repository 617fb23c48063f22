# undula_library(NAME SOURCES ... [USES ...]) makes the library of one folder, undula_NAME.
# USES names what it may depend on; tests/test_layering.py holds the includes to that too.
function(undula_library name)
  cmake_parse_arguments(arg "" "" "SOURCES;USES" ${ARGN})
  add_library(undula_${name} STATIC ${arg_SOURCES})
  target_link_libraries(undula_${name} PUBLIC $<BUILD_INTERFACE:undula_options> ${arg_USES})
  set_property(GLOBAL APPEND PROPERTY UNDULA_LIBRARIES undula_${name})
endfunction()

# undula_adaptor(NAME SOURCE LIBRARIES...) makes an adaptor for Catalyst, where the program looks for it.
function(undula_adaptor name source)
  add_library(undula_adaptor_${name} MODULE ${source})
  target_link_libraries(undula_adaptor_${name} PRIVATE undula_options ${ARGN})
  set_target_properties(undula_adaptor_${name} PROPERTIES
    PREFIX "" OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/undula)
  message(STATUS "In-situ adaptor: ${name}")
endfunction()

# undula_gpu_sources(TARGET SOURCES...) adds sources that hold kernels, as CUDA or as HIP.
function(undula_gpu_sources target)
  target_sources(${target} PRIVATE ${ARGN})
  set_source_files_properties(${ARGN} PROPERTIES LANGUAGE ${UNDULA_GPU_LANGUAGE} SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

# undula_kernels(TARGET TEMPLATE PHYSICS...) fills in the template for each physics and precision, and builds that once
# for each instruction set, and for the GPU.
function(undula_kernels target template)
  foreach(physics IN LISTS ARGN)
    foreach(real float double)
      set(source ${CMAKE_CURRENT_BINARY_DIR}/kernels/${physics}_${real})
      configure_file(${template} ${source}.cpp @ONLY)
      list(APPEND sources ${source}.cpp)
      if(UNDULA_WITH_GPU)
        configure_file(${template} ${source}.cu @ONLY)
        undula_gpu_sources(${target} ${source}.cu)
      endif()
    endforeach()
  endforeach()
  set(avx2_options -mavx2 -mfma)
  set(avx512_options -mavx512f)
  # Beside those two, only a processor without fused multiplication takes the portable ones, and it calls the C library for each.
  if(avx2 IN_LIST UNDULA_INSTRUCTION_SETS)
    set(portable_options -O1)
  endif()
  foreach(set IN LISTS UNDULA_INSTRUCTION_SETS)
    add_library(undula_kernels_${set} OBJECT ${sources})
    set_target_properties(undula_kernels_${set} PROPERTIES UNITY_BUILD OFF)
    target_link_libraries(undula_kernels_${set} PRIVATE undula_options OpenMP::OpenMP_CXX)
    target_compile_definitions(undula_kernels_${set} PRIVATE UNDULA_INSTRUCTION_SET=${set})
    # Optimised in every kind of build: a helper left out of line could be shared between the sets.
    target_compile_options(undula_kernels_${set} PRIVATE -O3 ${${set}_options} ${UNDULA_KERNEL_OPTIONS})
    target_sources(${target} PRIVATE $<TARGET_OBJECTS:undula_kernels_${set}>)
  endforeach()
endfunction()
