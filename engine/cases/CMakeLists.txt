# Reads and runs tests in the official suite's formats, for the command and for the harness.
add_library(assay-cases STATIC EXCLUDE_FROM_ALL)
assay_sources(assay-cases .)
target_link_libraries(assay-cases PUBLIC assay-kit PRIVATE fmt::fmt)
