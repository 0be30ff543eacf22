# The libFuzzer programs. scripts/fuzz builds them, with the flags that instrument the engine.
function(assay_fuzzer name)
  add_executable(fuzz-${name} ${name}.cpp ${ARGN})
  assay_sources(fuzz-${name})
  target_include_directories(fuzz-${name} PRIVATE "${PROJECT_SOURCE_DIR}/suite")
  target_link_libraries(fuzz-${name} PRIVATE
    assay-authoring assay-cases fmt::fmt Boost::boost uriparser::uriparser)
  if(NOT name STREQUAL "seeds")
    # Only the engine's branches should guide the search.
    target_compile_options(fuzz-${name} PRIVATE -fno-sanitize=fuzzer-no-link)
    target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
  endif()
endfunction()

foreach(name IN ITEMS seeds patterns references formats numbers text)
  assay_fuzzer(${name})
endforeach()
assay_fuzzer(validate mutator.cpp ../driver/forms.cpp)
