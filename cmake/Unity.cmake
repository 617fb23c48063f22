# CI, the packages and some presets join the files of a target into few translation units, which spares parsing the
# standard library for each. So a name in an unnamed namespace must be unique in its target, or be listed here.
set_source_files_properties(io/config/reference_page.cpp DIRECTORY io PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set_source_files_properties(solvers/physics/elastic/elastic.cpp DIRECTORY solvers
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# Two warnings would blame a file for its neighbours. Unused constants are otherwise sought in the main file alone.
target_compile_options(undula_options INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-Wno-shadow>
  "$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage;-Wunused-const-variable=2>")

if(NOT DEFINED CACHE{CMAKE_UNITY_BUILD_BATCH_SIZE})
  set(CMAKE_UNITY_BUILD_BATCH_SIZE 20)
endif()
