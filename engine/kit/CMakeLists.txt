# What assay's programs share and the library has no need of: files, and text that is safe to show.
add_library(assay-kit STATIC EXCLUDE_FROM_ALL)
assay_sources(assay-kit .)
target_link_libraries(assay-kit PUBLIC assay PRIVATE fmt::fmt ICU::uc)

add_subdirectory(values)
