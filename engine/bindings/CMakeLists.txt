# What the C API and the Python package share.
add_library(assay-bindings STATIC EXCLUDE_FROM_ALL)
assay_sources(assay-bindings .)
set_target_properties(assay-bindings PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
target_link_libraries(assay-bindings PUBLIC assay)

if(ASSAY_C OR ASSAY_SUITE)
  add_subdirectory(c)
endif()
