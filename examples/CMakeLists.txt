# Each example is a program that checks its own results, and ctest runs it.
foreach(example IN ITEMS mcp a2ui extending)
  add_executable(example-${example} ${example}.cpp)
  assay_sources(example-${example})
  target_link_libraries(example-${example} PRIVATE assay::assay)
  set_target_properties(example-${example} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  add_test(NAME example.${example} COMMAND example-${example})
endforeach()
