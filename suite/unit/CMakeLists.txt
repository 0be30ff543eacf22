# Only paths.cpp is told where things are, so that the other files compile alike in every checkout.
add_library(assay-test-paths STATIC paths.cpp)
target_compile_features(assay-test-paths PUBLIC cxx_std_20)
target_compile_definitions(assay-test-paths PRIVATE
  ASSAY_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  ASSAY_PROGRAM_DIR="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}"
  ASSAY_SHARED_DATA="${ASSAY_SHARED_DATA}")

# One test program for each folder here.
file(GLOB tests CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" "*/*.cpp")
list(TRANSFORM tests REPLACE "/.*" "")
list(REMOVE_DUPLICATES tests)
foreach(folder IN LISTS tests)
  assay_tests(${folder})
endforeach()

# A library of its own, so that a unity build keeps its macro from the other tests.
add_library(test-other-layout OBJECT library/other_layout/diagnostics.cpp)
target_include_directories(test-other-layout PRIVATE .)
target_compile_options(test-other-layout PRIVATE -O0)
target_link_libraries(test-other-layout PRIVATE assay)
target_link_libraries(test-library PRIVATE test-other-layout)

set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES "${CMAKE_CURRENT_SOURCE_DIR}/../labels.cmake")
target_link_libraries(test-lint PRIVATE assay::authoring)
target_link_libraries(test-bindings PRIVATE assay::c)
