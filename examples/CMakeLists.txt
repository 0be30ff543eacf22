# Each example is a program that checks its own results, and ctest runs it.
function(assay_example name source)
  add_executable(example-${name} ${source})
  assay_sources(example-${name})
  target_compile_options(example-${name} PRIVATE -O0)
  target_link_libraries(example-${name} PRIVATE assay::assay)
  set_target_properties(example-${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  add_test(NAME example.${name} COMMAND example-${name})
endfunction()

foreach(name IN ITEMS mcp a2ui extending)
  assay_example(${name} ${name}.cpp)
endforeach()

# So is the C++ block of each of these pages.
foreach(page IN ITEMS README.md docs/library.md docs/extending.md)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/${page}")
  file(READ "${PROJECT_SOURCE_DIR}/${page}" text)
  string(REGEX MATCH "```cpp\r?\n([^`]*)```" block "${text}")
  set(program "${CMAKE_MATCH_1}")
  cmake_path(GET page STEM name)
  file(CONFIGURE OUTPUT ${name}.cpp CONTENT "@program@" @ONLY)
  assay_example(page-${name} "${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp")
endforeach()

add_test(NAME example.orders COMMAND assay-cli validate schema.json orders.jsonl
         WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}/orders")
set_tests_properties(example.orders PROPERTIES PASS_REGULAR_EXPRESSION "orders.jsonl:3:.*2 valid, 1 invalid")

if(ASSAY_libpcre2-8_FOUND)
  add_subdirectory(regex-backend)
  assay_sources(pcre2-dfa)
endif()

assay_label_tests(unit)
