# The regex backends that go into the library. "auto" uses none of them, so each may be left out.
option(ASSAY_RE2 "Build the regex backend re2, if RE2 is found" ON)
option(ASSAY_PCRE2 "Build the regex backend pcre2, if PCRE2 is found" ON)
option(ASSAY_STD_REGEX "Build the regex backend std" ON)

target_sources(assay PRIVATE names.cpp translator.cpp)
target_include_directories(assay PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")

# assay_backend(OPTION SOURCE [PKG-CONFIG-MODULE]) adds a backend if its option is on and its module is found.
# The library's properties ASSAY_BACKENDS and ASSAY_BACKEND_MODULES list the options and modules that it has.
function(assay_backend option source)
  if(NOT ${option})
    return()
  endif()
  foreach(module IN LISTS ARGN)
    if(PKG_CONFIG_FOUND)
      pkg_check_modules(ASSAY_${module} QUIET IMPORTED_TARGET GLOBAL ${module})
    endif()
    if(NOT ASSAY_${module}_FOUND)
      message(STATUS "assay: pkg-config finds no ${module}, so that regex backend is left out")
      return()
    endif()
    target_link_libraries(assay PRIVATE PkgConfig::ASSAY_${module})
    set_property(TARGET assay APPEND PROPERTY ASSAY_BACKEND_MODULES ${module})
  endforeach()
  target_sources(assay PRIVATE ${source})
  set_property(TARGET assay APPEND PROPERTY ASSAY_BACKENDS ${option})
  set_property(SOURCE names.cpp TARGET_DIRECTORY assay APPEND PROPERTY COMPILE_DEFINITIONS ${option})
endfunction()

assay_backend(ASSAY_RE2 re2.cpp re2)
assay_backend(ASSAY_PCRE2 pcre2.cpp libpcre2-8)
assay_backend(ASSAY_STD_REGEX std.cpp)

add_subdirectory(more)
