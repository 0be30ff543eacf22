find_package(CLI11 REQUIRED)
pkg_check_modules(ASSAY_YAML REQUIRED IMPORTED_TARGET libfyaml)
pkg_check_modules(ASSAY_TOML REQUIRED tomlplusplus)
pkg_check_modules(ASSAY_ARCHIVES REQUIRED IMPORTED_TARGET zlib libzstd)

add_executable(assay-cli)
assay_sources(assay-cli . commands inputs outputs)
set_target_properties(assay-cli PROPERTIES OUTPUT_NAME assay)
target_link_libraries(assay-cli PRIVATE
  assay-kit fmt::fmt Boost::boost ICU::uc Threads::Threads
  CLI11::CLI11 uriparser::uriparser PkgConfig::ASSAY_YAML PkgConfig::ASSAY_ARCHIVES)
# toml++ is used as headers; inputs/toml_library.h says why.
target_include_directories(assay-cli SYSTEM PRIVATE ${ASSAY_TOML_INCLUDE_DIRS})
# CLI11 runs once, and is slow to optimise fully. Unoptimised, it adds a millisecond to every run.
set_source_files_properties(command.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)
