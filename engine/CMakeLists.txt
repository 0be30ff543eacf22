add_library(assay STATIC)
add_library(assay::assay ALIAS assay)
assay_sources(assay support json regex format schema bundle plan walk report api)
set_target_properties(assay PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)

target_include_directories(assay PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
target_link_libraries(assay
  PUBLIC simdjson::simdjson nlohmann_json::nlohmann_json
  PRIVATE fmt::fmt "$<BUILD_INTERFACE:Boost::boost>" ICU::uc Threads::Threads uriparser::uriparser)
set_source_files_properties(api/compile.cpp PROPERTIES COMPILE_DEFINITIONS ASSAY_VERSION="${PROJECT_VERSION}")
# GCC packs the two pointers of a view into a vector register and back through memory, which stalls the loop.
target_compile_options(assay PRIVATE -fno-tree-slp-vectorize)

add_subdirectory(backends)
add_subdirectory(kit)
add_subdirectory(authoring)
add_subdirectory(cases)
