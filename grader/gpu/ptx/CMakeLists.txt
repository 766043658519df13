warpmark_module(ptx USES support)
target_compile_options(warpmark_ptx PRIVATE -O2)
