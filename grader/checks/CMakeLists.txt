warpmark_module(checks USES intake result runner spec)
# Nothing names a check kind, so the linker would leave it in the archive.
target_link_libraries(warpmark_checks INTERFACE $<TARGET_OBJECTS:warpmark_checks>)
