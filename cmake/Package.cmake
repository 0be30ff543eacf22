# Installation: the programs, the library with its headers, a CMake package, a pkg-config file and a .deb.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

foreach(program IN ITEMS assay-cli assay-suite assay-bench assay-regex)
  if(TARGET ${program})
    install(TARGETS ${program})
  endif()
endforeach()
get_target_property(library assay::assay ALIASED_TARGET)
# assay::authoring uses more than a shared library exports, so the static one is installed for it even then.
if(BUILD_SHARED_LIBS)
  set_target_properties(assay PROPERTIES EXPORT_NAME static)
  list(APPEND library assay)
endif()
install(TARGETS ${library} assay-authoring EXPORT assay-targets INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(DIRECTORY engine/include/assay engine/backends/include/assay engine/authoring/include/assay TYPE INCLUDE)
install(DIRECTORY examples/regex-backend DESTINATION "${CMAKE_INSTALL_DATADIR}/assay/examples")
install(FILES LICENSE DESTINATION "${CMAKE_INSTALL_DOCDIR}" RENAME copyright)

set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/assay")
write_basic_package_version_file("${PROJECT_BINARY_DIR}/assay-config-version.cmake"
  COMPATIBILITY SameMinorVersion)
install(EXPORT assay-targets NAMESPACE assay:: DESTINATION "${package_folder}")
get_property(modules TARGET assay PROPERTY ASSAY_BACKEND_MODULES)
list(JOIN modules " " backend_modules)
configure_file(cmake/assay-config.cmake.in assay-config.cmake @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/assay-config.cmake"
  "${PROJECT_BINARY_DIR}/assay-config-version.cmake" DESTINATION "${package_folder}")

# The file finds its folders from its own place, so the prefix may be chosen at install time.
file(RELATIVE_PATH lib_to_include "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
configure_file(cmake/assay.pc.in assay.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/assay.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

# The C library is a package of its own, since its users need none of the C++ libraries' files.
if(ASSAY_C)
  install(TARGETS assay-c EXPORT assay-c-config INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
  install(EXPORT assay-c-config NAMESPACE assay:: DESTINATION "${CMAKE_INSTALL_LIBDIR}/cmake/assay-c")
  install(DIRECTORY engine/bindings/c/include/assay TYPE INCLUDE)
  configure_file(cmake/assay-c.pc.in assay-c.pc @ONLY)
  install(FILES "${PROJECT_BINARY_DIR}/assay-c.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The assay authors")
  set(CPACK_PACKAGE_DESCRIPTION "The assay command, its conformance and benchmark programs, and the C++ library.")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION devel)
  # The programs need shared libraries, which dpkg-shlibdeps finds; linking the library needs the
  # -dev packages, `assay scan` runs git, and `assay fetch` runs curl.
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libsimdjson-dev, nlohmann-json3-dev, libfmt-dev, libicu-dev, \
libre2-dev, libpcre2-dev, liburiparser-dev, pkg-config, git, curl, ca-certificates")
  # The validators that assay-suite can run beside assay.
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "nodejs, npm, python3-jsonschema")
  include(CPack)
endif()
