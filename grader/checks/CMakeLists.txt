warpmark_module(checks USES intake result runner spec APART kinds/*.cpp)
target_precompile_headers(warpmark_checks PRIVATE ${WARPMARK_COMMON_HEADERS})
# Nothing names a check kind, so the linker would leave it in the archive.
target_link_libraries(warpmark_checks INTERFACE "$<FILTER:$<TARGET_OBJECTS:warpmark_checks>,EXCLUDE,gch$>")
