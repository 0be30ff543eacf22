# The backends that only the programs which compare backends have, and the loader of users' own.
option(ASSAY_MORE_REGEX "Give those programs Hyperscan, Oniguruma, Boost.Regex and ICU's regexes, where found" ON)

add_library(assay-more-backends STATIC EXCLUDE_FROM_ALL more.cpp)
assay_sources(assay-more-backends)
target_link_libraries(assay-more-backends PUBLIC assay PRIVATE fmt::fmt ${CMAKE_DL_LIBS})
target_compile_definitions(assay-more-backends PRIVATE "$<TARGET_PROPERTY:assay,ASSAY_BACKENDS>")

# assay_more_backend(NAME TARGET) adds NAME.cpp if its library's target exists.
function(assay_more_backend name library)
  if(NOT TARGET ${library})
    message(STATUS "assay: the regex backend ${name} is left out, since its library was not found")
    return()
  endif()
  string(TOUPPER "ASSAY_${name}" macro)
  target_sources(assay-more-backends PRIVATE ${name}.cpp)
  target_link_libraries(assay-more-backends PRIVATE ${library})
  set_property(SOURCE more.cpp APPEND PROPERTY COMPILE_DEFINITIONS ${macro})
endfunction()

if(ASSAY_MORE_REGEX AND (ASSAY_SUITE OR ASSAY_BENCH))
  pkg_check_modules(ASSAY_HYPERSCAN QUIET IMPORTED_TARGET libhs)
  pkg_check_modules(ASSAY_ONIGURUMA QUIET IMPORTED_TARGET oniguruma>=6.9.5)
  pkg_check_modules(ASSAY_ICU_REGEX QUIET IMPORTED_TARGET icu-i18n)
  find_package(Boost QUIET OPTIONAL_COMPONENTS regex)
  assay_more_backend(hyperscan PkgConfig::ASSAY_HYPERSCAN)
  # Oniguruma has a regcomp of its own, which would replace the C library's if it came first.
  target_link_libraries(assay-more-backends PRIVATE $<$<PLATFORM_ID:Linux>:-Wl$<COMMA>-lc>)
  assay_more_backend(oniguruma PkgConfig::ASSAY_ONIGURUMA)
  assay_more_backend(boost Boost::regex)
  assay_more_backend(icu PkgConfig::ASSAY_ICU_REGEX)
endif()
