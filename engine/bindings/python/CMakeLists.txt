find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND "${Python_EXECUTABLE}" -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

# The View's loop is compiled here, so this is optimised for speed and not for size.
nanobind_add_module(assay-python NOMINSIZE NB_SUPPRESS_WARNINGS)
assay_sources(assay-python .)
assay_exports(assay-python PyInit__native)
set_target_properties(assay-python PROPERTIES OUTPUT_NAME _native)
target_compile_options(assay-python PRIVATE -fno-tree-slp-vectorize)  # for the reason that the library has it
target_compile_options(assay-python PRIVATE -fno-plt)  # the View calls Python for each member of a dict
target_link_libraries(assay-python PRIVATE assay-bindings)

if(SKBUILD)
  install(TARGETS assay-python DESTINATION assay)
  # auditwheel would replace a program among the scripts with a launcher that fails after `pip install --user`.
  install(TARGETS assay-cli DESTINATION assay/bin)
  install(PROGRAMS command.py DESTINATION "${SKBUILD_SCRIPTS_DIR}" RENAME assay)
endif()
