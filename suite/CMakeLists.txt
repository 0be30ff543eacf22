# Everything behind assay-suite but its command line.
add_library(assay-harness STATIC)
assay_sources(assay-harness driver)
target_include_directories(assay-harness PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(assay-harness PUBLIC assay-cases assay-values fmt::fmt PRIVATE assay-more-backends)

set(commit_file "${PROJECT_SOURCE_DIR}/JSON-Schema-Test-Suite/COMMIT")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${commit_file}")
file(STRINGS "${commit_file}" commit LIMIT_COUNT 1)
set_property(SOURCE driver/locations.cpp PROPERTY COMPILE_DEFINITIONS
  ASSAY_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  ASSAY_SHARED_DATA="${ASSAY_SHARED_DATA}"
  ASSAY_SUITE_COMMIT="${commit}")

add_library(assay-differential STATIC)
assay_sources(assay-differential generate differential)
# Nearly as fast as full optimisation here, and much quicker to build.
target_compile_options(assay-differential PRIVATE -O1)
find_package(BZip2 REQUIRED)
target_link_libraries(assay-differential PUBLIC assay-harness assay-authoring PRIVATE BZip2::BZip2)

find_package(CLI11 REQUIRED)
add_executable(assay-suite)
assay_sources(assay-suite .)
# CLI11 runs once, and is slow to optimise.
target_compile_options(assay-suite PRIVATE -O0)
target_link_libraries(assay-suite PRIVATE assay-differential CLI11::CLI11)

if(ASSAY_INSTALL)
  include(GNUInstallDirs)
  set(data "${CMAKE_INSTALL_DATADIR}/assay")
  install(DIRECTORY adapters ajv cases recorded DESTINATION "${data}" USE_SOURCE_PERMISSIONS PATTERN CMakeLists.txt EXCLUDE)
  install(FILES ../package.json DESTINATION "${data}")
  set(package_folder "${CMAKE_INSTALL_DATADIR}/cmake/assay-suite")
  file(RELATIVE_PATH package_to_programs "${CMAKE_INSTALL_FULL_DATADIR}/cmake/assay-suite" "${CMAKE_INSTALL_FULL_BINDIR}")
  configure_file(../cmake/assay-suite-config.cmake.in assay-suite-config.cmake @ONLY)
  install(FILES "${CMAKE_CURRENT_BINARY_DIR}/assay-suite-config.cmake" DESTINATION "${package_folder}")
endif()

option(ASSAY_ADAPTERS "Build the adapters for valijson and RapidJSON, where those are present" ON)
if(ASSAY_ADAPTERS)
  add_subdirectory(adapters)
endif()

add_subdirectory(unit)
target_link_libraries(test-authoring PRIVATE assay-authoring)
target_link_libraries(test-driver PRIVATE assay-harness)
add_dependencies(test-driver assay-suite)
target_link_libraries(test-differential PRIVATE assay-differential)
add_dependencies(test-differential assay-suite)

# Not through assay_tests, since these are named after their parameter, which makes `ctest -R 2020-12` work.
add_executable(test-conformance)
assay_sources(test-conformance conformance)
target_compile_options(test-conformance PRIVATE -O0)
target_link_libraries(test-conformance PRIVATE assay-harness GTest::gtest_main)
set_target_properties(test-conformance PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
gtest_discover_tests(test-conformance DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES "${CMAKE_CURRENT_SOURCE_DIR}/labels.cmake")

# Skipped until `npm ci` has installed ajv, and without real tools to fill the arguments of.
add_test(NAME defaults.ajv WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}" COMMAND sh -c
  "command -v node && test -d node_modules/ajv -a -f \"$1\" || exit 77; node suite/ajv/defaults.test.js \"$0\" \"$1\""
  "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/assay" "${ASSAY_SHARED_DATA}/mcp/tools.jsonl")
set_tests_properties(defaults.ajv PROPERTIES SKIP_RETURN_CODE 77)
