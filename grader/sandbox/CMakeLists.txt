find_path(SECCOMP_INCLUDE_DIR seccomp.h REQUIRED)
find_library(SECCOMP_LIBRARY seccomp REQUIRED)
warpmark_module(sandbox USES support LIBRARIES "${SECCOMP_LIBRARY}")
target_include_directories(warpmark_sandbox SYSTEM PRIVATE "${SECCOMP_INCLUDE_DIR}")
