# The project's own programs link this one, since some of them use more than its public names.
add_library(assay STATIC)
assay_sources(assay support json regex format schema openapi plan walk api report extras)
set_target_properties(assay PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)

target_include_directories(assay PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
target_compile_features(assay PUBLIC cxx_std_17)
target_link_libraries(assay
  PUBLIC simdjson::simdjson nlohmann_json::nlohmann_json
  PRIVATE fmt::fmt "$<BUILD_INTERFACE:Boost::boost>" ICU::uc Threads::Threads uriparser::uriparser)
set_source_files_properties(api/compile.cpp PROPERTIES COMPILE_DEFINITIONS ASSAY_VERSION="${PROJECT_VERSION}")
# GCC packs the two pointers of a view into a vector register and back through memory, which stalls the loop.
target_compile_options(assay PRIVATE -fno-tree-slp-vectorize)
# Without this, GCC would not inline the public functions, which a shared library exports.
target_compile_options(assay PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-semantic-interposition>)

add_subdirectory(backends)
add_subdirectory(kit)
add_subdirectory(authoring)
add_subdirectory(cases)
add_subdirectory(bindings)

# Users link assay::assay.
if(BUILD_SHARED_LIBS)
  add_library(assay-shared SHARED $<TARGET_OBJECTS:assay>)
  add_library(assay::assay ALIAS assay-shared)
  set_target_properties(assay-shared PROPERTIES OUTPUT_NAME assay EXPORT_NAME assay ${assay_library_version})
  # The functions of namespace assay, const or not, and the type information and tables of its classes.
  assay_exports(assay-shared _ZN5assay* _ZNK5assay* _ZT?N5assay*)
  target_compile_features(assay-shared PUBLIC cxx_std_17)
  target_include_directories(assay-shared
    PUBLIC "$<BUILD_INTERFACE:$<TARGET_PROPERTY:assay,INTERFACE_INCLUDE_DIRECTORIES>>")
  target_link_libraries(assay-shared PUBLIC simdjson::simdjson nlohmann_json::nlohmann_json PRIVATE assay)
else()
  add_library(assay::assay ALIAS assay)
endif()
