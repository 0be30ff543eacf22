# Making, changing and shrinking documents, for the command and for the harness.
add_library(assay-authoring STATIC EXCLUDE_FROM_ALL)
assay_sources(assay-authoring .)
target_link_libraries(assay-authoring PUBLIC assay-kit PRIVATE fmt::fmt ICU::uc)
