# Tools for the authors of schemas: lint, coverage, and making, changing and shrinking documents. The command and
# the harness use all of it, and users link it as assay::authoring for the headers in include/.
add_library(assay-authoring STATIC)
add_library(assay::authoring ALIAS assay-authoring)
assay_sources(assay-authoring . lint)
set_target_properties(assay-authoring PROPERTIES EXPORT_NAME authoring POSITION_INDEPENDENT_CODE ON)
if(NOT ASSAY_INSTALL)
  set_target_properties(assay-authoring PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
target_include_directories(assay-authoring PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
target_link_libraries(assay-authoring PUBLIC assay "$<BUILD_INTERFACE:assay-kit>" PRIVATE fmt::fmt ICU::uc)
