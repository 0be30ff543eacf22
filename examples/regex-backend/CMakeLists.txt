# A project of its own. Copy this folder, and build it against an installed assay.
cmake_minimum_required(VERSION 3.22)
project(pcre2-dfa LANGUAGES CXX)

if(NOT TARGET assay::assay)
  find_package(assay REQUIRED)
endif()
find_package(PkgConfig REQUIRED)
pkg_check_modules(PCRE2 REQUIRED IMPORTED_TARGET libpcre2-8)

add_library(pcre2-dfa MODULE backend.cpp)
target_link_libraries(pcre2-dfa PRIVATE assay::assay PkgConfig::PCRE2)
