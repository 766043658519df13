add_executable(touch_memory touch_memory.cpp)
target_link_libraries(touch_memory PRIVATE warpmark_all)

add_executable(intake intake.cpp)
target_link_libraries(intake PRIVATE warpmark_all)

find_package(OpenMP REQUIRED)
add_executable(speed speed.cpp native.cpp)
target_link_libraries(speed PRIVATE warpmark_all OpenMP::OpenMP_CXX)
set_source_files_properties(native.cpp PROPERTIES COMPILE_OPTIONS "-O3;-march=native")
if(CUDAToolkit_FOUND)
  add_custom_command(OUTPUT kernels.ptx DEPENDS kernels.cu
                     COMMAND "${CUDAToolkit_NVCC_EXECUTABLE}" -ccbin "${CMAKE_CXX_COMPILER}" -arch=sm_86 -lineinfo -ptx
                             "${CMAKE_CURRENT_SOURCE_DIR}/kernels.cu")
  target_sources(speed PRIVATE kernels.ptx)
endif()

add_executable(overlay overlay.cpp)
target_link_libraries(overlay PRIVATE warpmark_all)

# Beside the program, where the bundled assignments are found.
add_executable(fill_course fill_course.cpp)
target_link_libraries(fill_course PRIVATE warpmark_all nlohmann_json::nlohmann_json)
set_target_properties(fill_course PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
