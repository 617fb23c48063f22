# `cmake --build build --target tests` builds these; CTest runs them.
file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *.cpp)
list(FILTER test_sources EXCLUDE REGEX "_(fuzzer|adaptor)\\.cpp$|/outside/[^/]*$")
find_package(rapidcheck QUIET)
if(NOT rapidcheck_FOUND)
  message(STATUS "RapidCheck was not found, so there are no property tests")
  list(FILTER test_sources EXCLUDE REGEX "_property_test\\.cpp$")
endif()
add_executable(undula_tests EXCLUDE_FROM_ALL ${test_sources})
target_link_libraries(undula_tests PRIVATE undula_job GTest::gtest GTest::gmock $<TARGET_NAME_IF_EXISTS:rapidcheck>)
target_compile_options(undula_tests PRIVATE $<IF:$<BOOL:${UNDULA_SANITIZE}>,-O0,-O1>)
undula_adaptor(recording cli/recording_adaptor.cpp)
set_target_properties(undula_adaptor_recording PROPERTIES EXCLUDE_FROM_ALL ON)
add_custom_target(tests DEPENDS undula undula_tests undula_adaptor_recording)

set(mpi_environment
  OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
  OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
  OMPI_MCA_mpi_yield_when_idle=1
  HWLOC_COMPONENTS=-gl) # or MPI knocks at the X servers of other tests, and is loudly turned away
# Tests run side by side, so a thread that waits must not spin.
set(waiting OMP_WAIT_POLICY=passive)

include(GoogleTest)
gtest_discover_tests(undula_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
  PROPERTIES TIMEOUT 600 ENVIRONMENT ${waiting})

set(python ${PROJECT_SOURCE_DIR}/.venv/bin/python)
if(NOT EXISTS ${python})
  set(python python3)
endif()
file(GLOB cli_tests CONFIGURE_DEPENDS cli/test_*.py)
if(UNDULA_GPU_LANGUAGE STREQUAL "HIP")
  file(REAL_PATH ${CMAKE_HIP_COMPILER} hip_compiler)
  get_filename_component(llvm_tools ${hip_compiler} DIRECTORY)
  find_program(LLVM_READELF llvm-readelf HINTS ${llvm_tools})
  list(APPEND cli_tests ${CMAKE_CURRENT_SOURCE_DIR}/test_amd_kernels.py)
endif()
foreach(path IN LISTS cli_tests ITEMS ${CMAKE_CURRENT_SOURCE_DIR}/test_layering.py ${PROJECT_SOURCE_DIR}/python/tests)
  file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR} ${path})
  add_test(NAME ${name} COMMAND ${python} -m pytest -q -rs -p no:cacheprovider ${path})
  set_tests_properties(${name} PROPERTIES
    TIMEOUT 900
    COST 100 # started first, so that the short C++ tests fill the gaps at the end
    # A file whose tests all need a GPU counts as skipped, not as passed.
    SKIP_REGULAR_EXPRESSION "\n[0-9]+ skipped in "
    ENVIRONMENT "UNDULA=$<TARGET_FILE:undula>;READELF=${LLVM_READELF};MPIEXEC=${MPIEXEC_EXECUTABLE};PYTHONPATH=${PROJECT_SOURCE_DIR}/python;${waiting};${mpi_environment}")
endforeach()
