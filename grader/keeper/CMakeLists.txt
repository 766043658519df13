# It reads and writes the registers of system calls.
if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  return()
endif()
warpmark_module(keeper USES sandbox)

add_executable(warpmark-keeper main.cpp)
target_link_libraries(warpmark-keeper PRIVATE warpmark_keeper)
target_link_options(warpmark-keeper PRIVATE LINKER:--as-needed)
set_target_properties(warpmark-keeper PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${WARPMARK_HELPER_DIR}")
