find_package(CLI11 REQUIRED)
pkg_check_modules(ASSAY_YAML REQUIRED IMPORTED_TARGET libfyaml)
pkg_check_modules(ASSAY_TOML REQUIRED tomlplusplus)
pkg_check_modules(ASSAY_ARCHIVES REQUIRED IMPORTED_TARGET zlib libzstd)
pkg_check_modules(ASSAY_NETTLE REQUIRED IMPORTED_TARGET nettle)

add_executable(assay-cli)
assay_sources(assay-cli . commands inputs outputs scan)
set_target_properties(assay-cli PROPERTIES OUTPUT_NAME assay)
target_link_libraries(assay-cli PRIVATE
  assay-authoring assay-cases assay-kit fmt::fmt Boost::boost ICU::uc Threads::Threads
  CLI11::CLI11 uriparser::uriparser PkgConfig::ASSAY_YAML PkgConfig::ASSAY_ARCHIVES PkgConfig::ASSAY_NETTLE)
# toml++ is used as headers; inputs/toml_library.h says why.
target_include_directories(assay-cli SYSTEM PRIVATE ${ASSAY_TOML_INCLUDE_DIRS})
# CLI11 runs once, and is slow to optimise fully. Unoptimised, it adds a millisecond to every run.
set_source_files_properties(command.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)
target_compile_definitions(assay-cli PRIVATE $<$<CONFIG:Release>:ASSAY_HUGE_PAGES>)

# The schema of .assay.yaml is part of the program.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS scan/config.schema.json)
file(READ scan/config.schema.json config_schema)
file(CONFIGURE OUTPUT config_schema.inc CONTENT "R\"json(@config_schema@)json\"\n" @ONLY)
target_include_directories(assay-cli PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
