# The adapters that are programs, each built where its library is present.
find_path(ASSAY_RAPIDJSON_FOLDER rapidjson/schema.h)
find_path(ASSAY_VALIJSON_FOLDER valijson/validator.hpp)

function(assay_adapter name)
  add_executable(assay-adapter-${name} ${name}.cpp)
  target_compile_features(assay-adapter-${name} PRIVATE cxx_std_17)
  target_compile_options(assay-adapter-${name} PRIVATE -Wall -Wextra $<$<BOOL:${ASSAY_WERROR}>:-Werror>)
  target_include_directories(assay-adapter-${name} SYSTEM PRIVATE ${ARGN})
  add_dependencies(assay-adapters assay-adapter-${name})
  if(ASSAY_INSTALL)
    install(TARGETS assay-adapter-${name})
  endif()
endfunction()

add_custom_target(assay-adapters)
if(ASSAY_RAPIDJSON_FOLDER)
  assay_adapter(rapidjson "${ASSAY_RAPIDJSON_FOLDER}")
endif()
if(ASSAY_RAPIDJSON_FOLDER AND ASSAY_VALIJSON_FOLDER)
  assay_adapter(valijson "${ASSAY_RAPIDJSON_FOLDER}" "${ASSAY_VALIJSON_FOLDER}")
  # valijson's headers do not tell its version.
  execute_process(COMMAND dpkg-query --show [[--showformat=${source:Upstream-Version}]] libvalijson-dev
    OUTPUT_VARIABLE valijson_version ERROR_QUIET)
  string(REGEX MATCH "^[0-9.]+" valijson_version "${valijson_version} ")
  target_compile_definitions(assay-adapter-valijson PRIVATE
    VALIJSON_USE_EXCEPTIONS=1 VALIJSON_VERSION="${valijson_version}")
endif()
