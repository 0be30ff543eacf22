find_package(CLI11 REQUIRED)
add_executable(assay-regex)
assay_sources(assay-regex .)
target_link_libraries(assay-regex PRIVATE assay-kit assay-authoring assay-more-backends CLI11::CLI11 fmt::fmt)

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
  add_test(NAME regex-tool.empty-rounds COMMAND assay-regex --check "${CMAKE_CURRENT_SOURCE_DIR}/test/empty-rounds.jsonl")
  assay_regex_test(raw-is-wrong [[pcre2-raw +"\^\[a-z\]\[a-z0-9-\]\*\$" +"web\\n" +match]] --check --raw)
  assay_regex_test(wrong-label [["backend":"auto","pattern":"a","subject":"b","answer":"no match"]]
                   --check --output json mislabelled.jsonl)
  assay_regex_test(collects-strings [["backend":"ecma","patterns":2,"supported":2,"answers":3,"wrong":0]]
                   --generate 0 --output json --schema schema.json documents.jsonl)
  assay_regex_test(markdown-stays-text [[\| "\\<b\\>\\\|c" \|]] --output markdown schema.json documents.jsonl)
  assay_regex_test(names-the-bad-line [[documents.jsonl:1: .*"pattern"]] documents.jsonl)
  assay_regex_test(generated-strings-expose-raw "pcre2-raw +yes[ -]+is wrong on 1 of 2 patterns"
                   --check --raw schema.json documents.jsonl)
  assay_regex_test(says-what-is-declined "re2 +no[ -]+declines 1 of 2 patterns.*re2 +.*it has no lookahead"
                   --check lookahead.json documents.jsonl)
  assay_regex_test(ranks-only-the-usable [["ranking":.."backend":"auto"[^}]*}.,]]
                   --regex auto --regex re2 --output json lookahead.json documents.jsonl)
  assay_regex_test(lists-the-unmet [["unmet":.."pattern":"\^never"}]] --check --output json lookahead.json documents.jsonl)
  assay_regex_test(not-a-library "cannot use schema.json as a regex backend" --regex-library schema.json)
  if(TARGET pcre2-dfa)
    assay_regex_test(own-backend [["backend":"pcre2-dfa","usable":"yes"]]
                     --regex-library $<TARGET_FILE:pcre2-dfa> --output json lookahead.json documents.jsonl)
    # The library's own copy of the limits must stop the match, and not the program.
    string(REPEAT a 100000 long)
    file(CONFIGURE OUTPUT long.jsonl CONTENT "{\"pattern\": \"b\", \"miss\": [\"@long@\"]}" @ONLY)
    assay_regex_test(own-backend-gives-up [["limits_hit":1]] --regex-library $<TARGET_FILE:pcre2-dfa> --regex pcre2-dfa
                     --check --output json "${CMAKE_CURRENT_BINARY_DIR}/long.jsonl")
  endif()
  if(EXISTS "${ASSAY_SHARED_DATA}/regex/patterns.jsonl")
    add_test(NAME regex-tool.real-patterns COMMAND assay-regex --check --generate 0 "${ASSAY_SHARED_DATA}/regex/patterns.jsonl")
  endif()
endif()
assay_label_tests(bench)
