# The backends that only the programs which compare backends have.
add_library(assay-more-backends STATIC EXCLUDE_FROM_ALL raw.cpp)
assay_sources(assay-more-backends)
target_link_libraries(assay-more-backends PUBLIC assay)
target_compile_definitions(assay-more-backends PRIVATE "$<TARGET_PROPERTY:assay,ASSAY_BACKENDS>")
