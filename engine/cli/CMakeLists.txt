find_package(CLI11 REQUIRED)
pkg_check_modules(ASSAY_YAML REQUIRED IMPORTED_TARGET yaml-0.1)
pkg_check_modules(ASSAY_TOML REQUIRED IMPORTED_TARGET tomlplusplus)

add_executable(assay-cli)
assay_sources(assay-cli .)
set_target_properties(assay-cli PROPERTIES OUTPUT_NAME assay)
target_link_libraries(assay-cli PRIVATE
  assay-kit fmt::fmt Boost::boost ICU::uc Threads::Threads
  CLI11::CLI11 PkgConfig::ASSAY_URIPARSER PkgConfig::ASSAY_YAML PkgConfig::ASSAY_TOML)
# CLI11 runs once, and is slow to optimise fully. Unoptimised, it adds a millisecond to every run.
set_source_files_properties(arguments.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)
