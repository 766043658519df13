# The helper reads and writes the x86-64 registers of system calls.
if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  return()
endif()
warpmark_module(landlock USES support sandbox)

add_executable(warpmark-landlock main.cpp)
target_link_libraries(warpmark-landlock PRIVATE warpmark_landlock warpmark_sandbox warpmark_support)
target_link_options(warpmark-landlock PRIVATE LINKER:--as-needed)
set_target_properties(warpmark-landlock PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${WARPMARK_HELPER_DIR}")
