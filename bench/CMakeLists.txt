find_package(benchmark REQUIRED)
# For --filter, whether or not the library has RE2 as a backend.
pkg_check_modules(ASSAY_RE2 REQUIRED IMPORTED_TARGET re2)
find_package(CLI11 REQUIRED)

# Optimise every file, even one that is never timed: the linker may give its copy of a function of
# std::string to the library too.
add_executable(assay-bench)
assay_sources(assay-bench . workloads)
target_include_directories(assay-bench PRIVATE .)
target_link_libraries(assay-bench PRIVATE
  assay-authoring assay-kit assay-values assay-more-backends
  benchmark::benchmark CLI11::CLI11 fmt::fmt PkgConfig::ASSAY_RE2 Threads::Threads)

# What a result depends on besides the source. Debian's RE2 tells its version only in its file's name.
list(GET ASSAY_RE2_LINK_LIBRARIES 0 re2_file)
file(REAL_PATH "${re2_file}" re2_file)
cmake_path(GET re2_file FILENAME re2_file)
string(JOIN ", " libraries "simdjson ${simdjson_VERSION}" "nlohmann/json ${nlohmann_json_VERSION}" "${re2_file}"
  "PCRE2 ${ASSAY_libpcre2-8_VERSION}" "Google Benchmark ${benchmark_VERSION}")
set_property(SOURCE results.cpp PROPERTY COMPILE_DEFINITIONS
  "ASSAY_COMPILER=\"${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION} $<CONFIG>\""
  "ASSAY_LIBRARIES=\"${libraries}\"")
# From 1.8 on, Google Benchmark wants a unit after a time.
target_compile_definitions(assay-bench PRIVATE
  "ASSAY_SECONDS=\"$<$<VERSION_GREATER_EQUAL:${benchmark_VERSION},1.8>:s>\"")

if(ASSAY_SUITE)
  add_test(NAME bench.answers COMMAND assay-bench --check)
  add_test(NAME bench.wrong-answer
    COMMAND assay-bench --check --filter ^corpus/ "${CMAKE_CURRENT_SOURCE_DIR}/test/corpora")
  set_tests_properties(bench.wrong-answer PROPERTIES
    PASS_REGULAR_EXPRESSION "corpus/mislabelled/text: expected valid, got invalid")

  # The tests of the Node tools are skipped until `npm ci` has installed their packages.
  foreach(name adapters against commands dashboard history-branch regressions summary)
    add_test(NAME bench.${name} WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}" COMMAND sh -c
      "command -v node && test -d node_modules/esbuild || { echo Skipped; echo needs Node and its packages: run npm ci; exit 77; }; node bench/test/${name}.test.js")
    set_tests_properties(bench.${name} PROPERTIES
      SKIP_RETURN_CODE 77 ENVIRONMENT "ASSAY_BIN=$<TARGET_FILE_DIR:assay-bench>")
  endforeach()
  assay_label_tests(bench)
endif()

add_subdirectory(regex)
if(ASSAY_CLI)
  add_subdirectory(inputs)
endif()
