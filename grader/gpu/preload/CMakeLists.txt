# The stand-in CUDA runtime takes its types and soname from the toolkit that warpmark is built with.
if(NOT CUDAToolkit_FOUND)
  message(WARNING "No CUDA toolkit: this build marks the paper parts only.")
  return()
endif()

warpmark_without_sanitizers()
add_library(warpmark_hooks OBJECT hooks/clocks.cpp hooks/process.cpp)
target_link_libraries(warpmark_hooks PUBLIC warpmark_protocol Threads::Threads ${CMAKE_DL_LIBS})

set(major ${CUDAToolkit_VERSION_MAJOR})
math(EXPR fft_major "${major} - 1")
file(CONFIGURE OUTPUT exports.map CONTENT [[
libcudart.so.@major@ { global: cuda*; __cuda*; };
libcublas.so.@major@ { global: cublas[A-KM-Z]*; };
libcublasLt.so.@major@ { global: cublasLt*; };
libcufft.so.@fft_major@ { global: cufft*; };
libcurand.so.10 { global: curand*; };
WARPMARK { local: _Z*; };
]] @ONLY)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(APPEND sources libraries/routines.cpp libraries/driver.cpp)
# A library's stand-in needs that library's header. Without it, the library's calls are refused.
foreach(library cublas_v2.h:blas cufft.h:fft curand.h:rand nvtx3/nvToolsExt.h:nvtx)
  string(REPLACE ":" ";" library "${library}")
  list(POP_FRONT library header)
  find_file(WARPMARK_${library}_HEADER ${header} HINTS ${CUDAToolkit_INCLUDE_DIRS})
  if(WARPMARK_${library}_HEADER)
    file(GLOB more CONFIGURE_DEPENDS libraries/${library}*.cpp)
    list(APPEND sources ${more})
  endif()
endforeach()
add_library(warpmark_cudart SHARED ${sources})
warpmark_compile_together(warpmark_cudart ${sources})
target_include_directories(warpmark_cudart SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
# Tail calls are off, because a failed call looks up its own name on the stack.
target_compile_options(warpmark_cudart PRIVATE -fno-optimize-sibling-calls -Wno-deprecated-declarations)
target_link_libraries(warpmark_cudart PRIVATE warpmark_hooks)
target_link_options(warpmark_cudart PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/exports.map")
set_target_properties(warpmark_cudart PROPERTIES OUTPUT_NAME cudart SOVERSION ${CUDAToolkit_VERSION_MAJOR}
                      LINK_DEPENDS "${CMAKE_CURRENT_BINARY_DIR}/exports.map"
                      LIBRARY_OUTPUT_DIRECTORY "${WARPMARK_HELPER_DIR}")

# The runtime's stand-in has these libraries' functions too, so the loader is given empty files for them.
file(CONFIGURE OUTPUT empty.cpp CONTENT "")
foreach(library cublas:${major} cublasLt:${major} cufft:${fft_major} cuda:1)
  string(REPLACE ":" ";" library "${library}")
  list(POP_FRONT library name)
  file(CONFIGURE OUTPUT ${name}.map CONTENT "lib${name}.so.${library} {};\n")
  add_library(warpmark_empty_${name} SHARED "${CMAKE_CURRENT_BINARY_DIR}/empty.cpp")
  target_link_options(warpmark_empty_${name} PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/${name}.map")
  set_target_properties(warpmark_empty_${name} PROPERTIES OUTPUT_NAME ${name} SOVERSION ${library}
                        LIBRARY_OUTPUT_DIRECTORY "${WARPMARK_HELPER_DIR}/stand-ins")
  add_dependencies(warpmark_cudart warpmark_empty_${name})
endforeach()

find_path(WARPMARK_CUPTI_INCLUDE cupti.h HINTS ${CUDAToolkit_INCLUDE_DIRS}
          "${CUDAToolkit_BIN_DIR}/../extras/CUPTI/include" "${CUDAToolkit_LIBRARY_DIR}/../../../extras/CUPTI/include")
if(NOT WARPMARK_CUPTI_INCLUDE)
  message(WARNING "The CUDA toolkit has no CUPTI: this build cannot use a real GPU.")
  return()
endif()

# The probe links neither CUPTI nor the driver; the runner loads the copies of the target machine.
file(CONFIGURE OUTPUT probe.map CONTENT "{ local: _Z*; };\n")
file(GLOB sources CONFIGURE_DEPENDS probe/*.cpp)
add_library(warpmark_probe MODULE ${sources})
warpmark_compile_together(warpmark_probe ${sources})
target_include_directories(warpmark_probe SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS} "${WARPMARK_CUPTI_INCLUDE}")
target_include_directories(warpmark_probe PRIVATE . "${PROJECT_BINARY_DIR}/views/trace" "${PROJECT_BINARY_DIR}/views/support")
target_link_libraries(warpmark_probe PRIVATE warpmark_hooks)
target_compile_options(warpmark_probe PRIVATE -O2)
target_link_options(warpmark_probe PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/probe.map" "LINKER:-z,lazy")
set_target_properties(warpmark_probe PROPERTIES OUTPUT_NAME warpmark-probe PREFIX ""
                      LIBRARY_OUTPUT_DIRECTORY "${WARPMARK_HELPER_DIR}")
