add_library(assay-values STATIC EXCLUDE_FROM_ALL)
assay_sources(assay-values .)
target_link_libraries(assay-values PUBLIC assay)
# Views are compiled here, and the benchmarks time them.
target_compile_options(assay-values PRIVATE $<$<CONFIG:Release>:-O2>)

# Both are used as headers alone. The second file came with Boost 1.83, as did exact parsing of numbers.
find_path(ASSAY_RAPIDJSON_INCLUDE_DIR rapidjson/document.h)
find_path(ASSAY_BOOST_JSON_INCLUDE_DIR boost/json/detail/charconv/from_chars.hpp)
foreach(library IN ITEMS RAPIDJSON BOOST_JSON)
  if(ASSAY_${library}_INCLUDE_DIR)
    target_compile_definitions(assay-values PRIVATE ASSAY_${library})
    target_include_directories(assay-values SYSTEM PRIVATE "${ASSAY_${library}_INCLUDE_DIR}")
  endif()
endforeach()
# These headers may be of a later Boost than the rest of the program's, so they get a namespace of their own.
target_compile_definitions(assay-values PRIVATE boost=boost_of_values BOOST_NO_USER_CONFIG)
