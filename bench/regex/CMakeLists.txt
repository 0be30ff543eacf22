find_package(CLI11 REQUIRED)
add_executable(assay-regex)
assay_sources(assay-regex .)
target_link_libraries(assay-regex PRIVATE assay-kit assay-more-backends CLI11::CLI11 fmt::fmt)
# CLI11 runs once, and is slow to optimise.
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0)

# The bundled patterns are compiled in, as a string literal.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS patterns.jsonl)
file(READ patterns.jsonl patterns)
file(CONFIGURE OUTPUT bundled_patterns.inc CONTENT "R\"jsonl(@patterns@)jsonl\"" @ONLY)
target_include_directories(assay-regex PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")

if(ASSAY_SUITE)
  # assay_regex_test(NAME OUTPUT ARGUMENT...) expects assay-regex to print a match of OUTPUT.
  function(assay_regex_test name output)
    add_test(NAME regex-tool.${name} COMMAND assay-regex ${ARGN} WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}/test")
    set_tests_properties(regex-tool.${name} PROPERTIES PASS_REGULAR_EXPRESSION "${output}")
  endfunction()

  add_test(NAME regex-tool.bundled COMMAND assay-regex --check --raw)
  assay_regex_test(raw-is-wrong [[pcre2-raw +"\^\[a-z\]\[a-z0-9-\]\*\$" +"web\\n" +match]] --check --raw)
  assay_regex_test(wrong-label [["backend":"auto","pattern":"a","subject":"b","answer":"no match"]]
                   --check --output json mislabelled.jsonl)
  assay_regex_test(collects-strings [["backend":"ecma","patterns":2,"supported":2,"answers":3,"wrong":0]]
                   --output json --schema schema.json documents.jsonl)
  assay_regex_test(markdown-stays-text [[\| "\\<b\\>\\\|c" \|]] --output markdown schema.json documents.jsonl)
  assay_regex_test(names-the-bad-line [[documents.jsonl:1: .*"pattern"]] documents.jsonl)
endif()
