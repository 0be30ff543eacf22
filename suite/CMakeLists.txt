# Everything behind assay-suite but its command line.
add_library(assay-harness STATIC)
assay_sources(assay-harness driver)
target_include_directories(assay-harness PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(assay-harness PUBLIC assay::assay fmt::fmt)

set(commit_file "${PROJECT_SOURCE_DIR}/JSON-Schema-Test-Suite/COMMIT")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${commit_file}")
file(STRINGS "${commit_file}" commit LIMIT_COUNT 1)
set_property(SOURCE driver/locations.cpp PROPERTY COMPILE_DEFINITIONS
  ASSAY_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  ASSAY_SHARED_DATA="${ASSAY_SHARED_DATA}"
  ASSAY_SUITE_COMMIT="${commit}")

add_subdirectory(unit)
