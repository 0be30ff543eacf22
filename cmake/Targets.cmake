# What all of assay's targets have in common.

# assay_settings(TARGET) sets the project's language standard, warnings and include path.
function(assay_settings target)
  target_compile_features(${target} PRIVATE cxx_std_20)
  target_compile_options(${target} PRIVATE -Wall -Wextra $<$<BOOL:${ASSAY_WERROR}>:-Werror>)
  # g++ 12 sees an overlap that is not there in `"text" + std::string`.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
  target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}/engine")
endfunction()

# assay_sources(TARGET FOLDER...) does that, and adds each folder's .cpp files.
function(assay_sources target)
  assay_settings(${target})
  foreach(folder IN LISTS ARGN)
    file(GLOB sources CONFIGURE_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/${folder}/*.cpp")
    target_sources(${target} PRIVATE ${sources})
  endforeach()
endfunction()

# assay_exports(TARGET PATTERN...) has a shared library export only the visible symbols whose linker names
# match. Without that it would also export the standard library's templates that it instantiates.
function(assay_exports target)
  if(APPLE)
    list(TRANSFORM ARGN PREPEND "LINKER:-exported_symbol,_" OUTPUT_VARIABLE flags)
    target_link_options(${target} PRIVATE ${flags})
  else()
    set(script "${CMAKE_CURRENT_BINARY_DIR}/${target}.map")
    file(CONFIGURE OUTPUT "${script}" CONTENT "{ global: ${ARGN}; local: *; };\n")
    target_link_options(${target} PRIVATE "LINKER:--version-script=${script}")
  endif()
endfunction()

# Until 1.0, any minor version may change the binary interface.
set(assay_library_version VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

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
  set(label unit)
  if(name STREQUAL differential)
    set(label differential)
  endif()
  gtest_discover_tests(test-${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
    PROPERTIES LABELS ${label})
endfunction()

# Labels the tests that this folder has added so far. The folder's own LABELS would miss those that run elsewhere.
function(assay_label_tests label)
  get_directory_property(tests TESTS)
  set_property(TEST ${tests} PROPERTY LABELS ${label})
endfunction()
