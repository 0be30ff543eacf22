# A project that uses assay from outside; scripts/check-package builds it.
cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES CXX)

if(ASSAY_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(assay GIT_REPOSITORY "${ASSAY_GIT_URL}" GIT_TAG main)
  FetchContent_MakeAvailable(assay)
else()
  find_package(assay 0.1 REQUIRED)
endif()

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE assay::assay)

add_executable(linter EXCLUDE_FROM_ALL linter.cpp)
target_link_libraries(linter PRIVATE assay::authoring)
