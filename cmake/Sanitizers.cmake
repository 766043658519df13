option(WARPMARK_SANITIZE "Build with ASan and UBSan, and build the fuzzers; needs clang 16 or later" OFF)
if(WARPMARK_SANITIZE)
  # Tracing comparisons for the fuzzers would make the virtual GPU too slow for the tests.
  add_compile_options(-fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all
                      -fno-sanitize-coverage=trace-cmp,indirect-calls,stack-depth -gline-tables-only)
  add_link_options("$<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:-fsanitize=address,undefined>")
endif()

# For a folder whose code is loaded into students' programs, which have no sanitizer's runtime.
macro(warpmark_without_sanitizers)
  if(WARPMARK_SANITIZE)
    add_compile_options(-fno-sanitize=all)
  endif()
endmacro()
