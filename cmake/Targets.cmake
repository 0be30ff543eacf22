# What all of assay's targets have in common.

# assay_sources(TARGET FOLDER...) adds each folder's .cpp files and sets the project's warnings.
function(assay_sources target)
  foreach(folder IN LISTS ARGN)
    file(GLOB sources CONFIGURE_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/${folder}/*.cpp")
    target_sources(${target} PRIVATE ${sources})
  endforeach()
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_compile_options(${target} PRIVATE -Wall -Wextra $<$<BOOL:${ASSAY_WERROR}>:-Werror>)
  # g++ 12 sees an overlap that is not there in `"text" + std::string`.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
  target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}/engine")
endfunction()

# assay_tests(FOLDER LIBRARY...) builds the GoogleTest files of a folder as the program test-<folder>.
function(assay_tests folder)
  get_filename_component(name "${folder}" NAME)
  add_executable(test-${name})
  assay_sources(test-${name} "${folder}")
  target_include_directories(test-${name} PRIVATE "${PROJECT_SOURCE_DIR}/suite/unit")
  # Test bodies gain nothing from the optimiser, and build in a third of the time without it.
  target_compile_options(test-${name} PRIVATE -O0)
  target_link_libraries(test-${name} PRIVATE
    assay-kit assay-test-paths fmt::fmt GTest::gtest_main GTest::gmock ${ARGN})
  set_target_properties(test-${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
  gtest_discover_tests(test-${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
    PROPERTIES LABELS unit)
endfunction()
