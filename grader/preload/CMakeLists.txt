# The stand-in takes its types and its name from the toolkit that warpmark is built with.
if(NOT CUDAToolkit_FOUND)
  message(WARNING "No CUDA toolkit: this build marks the paper parts only.")
  return()
endif()

set(soname "libcudart.so.${CUDAToolkit_VERSION_MAJOR}")
file(CONFIGURE OUTPUT exports.map CONTENT [[
@soname@ { global: cuda*; __cuda*; };
WARPMARK { local: _Z*; };
]] @ONLY)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(warpmark_cudart SHARED ${sources})
target_include_directories(warpmark_cudart SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
target_link_libraries(warpmark_cudart PRIVATE warpmark_wire Threads::Threads)
target_link_options(warpmark_cudart PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/exports.map")
set_target_properties(warpmark_cudart PROPERTIES OUTPUT_NAME cudart SOVERSION ${CUDAToolkit_VERSION_MAJOR}
                      LIBRARY_OUTPUT_DIRECTORY "${WARPMARK_HELPER_DIR}")
