find_package(benchmark REQUIRED)

add_executable(assay-bench)
assay_sources(assay-bench . workloads)
target_include_directories(assay-bench PRIVATE .)
# g++ 12 sees an overlap that is not there in `"text" + std::string`.
target_compile_options(assay-bench PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
target_link_libraries(assay-bench PRIVATE
  assay::assay benchmark::benchmark fmt::fmt PkgConfig::ASSAY_RE2 Threads::Threads)

# What a result depends on besides the source, for the report. From 1.8 on, a time needs its unit.
set_property(SOURCE results.cpp PROPERTY COMPILE_DEFINITIONS
  "ASSAY_COMPILER=\"${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION} $<CONFIG>\""
  "ASSAY_LIBRARIES=\"simdjson ${simdjson_VERSION}, nlohmann/json ${nlohmann_json_VERSION}, RE2 ${ASSAY_RE2_VERSION}, PCRE2 ${ASSAY_PCRE2_VERSION}, Google Benchmark ${benchmark_VERSION}\"")
target_compile_definitions(assay-bench PRIVATE
  "ASSAY_SECONDS=\"$<$<VERSION_GREATER_EQUAL:${benchmark_VERSION},1.8>:s>\"")

if(ASSAY_SUITE)
  add_test(NAME bench.answers COMMAND assay-bench --check)
  add_test(NAME bench.wrong-answer COMMAND assay-bench --check --filter ^corpus/ "${CMAKE_CURRENT_SOURCE_DIR}/test")
  set_tests_properties(bench.wrong-answer PROPERTIES
    PASS_REGULAR_EXPRESSION "corpus/mislabelled/text: expected valid, got invalid")
endif()
