warpmark_module(vgpu USES support trace protocol ptx LIBRARIES Eigen3::Eigen Threads::Threads APART decode/flow.cpp)
target_precompile_headers(warpmark_vgpu PRIVATE ${WARPMARK_COMMON_HEADERS})
# Results must be those of the PTX: no fused operations that it did not ask for.
target_compile_options(warpmark_vgpu PRIVATE -O2 -ffp-contract=off -fno-math-errno -fno-strict-aliasing
                       -fno-semantic-interposition)
# The loops over lanes need the vectoriser at its full strength.
file(GLOB lane_loops rows/*.cpp run/lane_access.cpp run/pattern.cpp analyses/order.cpp analyses/shadow.cpp
     decode/special_registers.cpp)
set_source_files_properties(${lane_loops} PROPERTIES COMPILE_OPTIONS -O3)
# Counters and records that are updated as vectors stall the CPU when they are next loaded.
file(GLOB bookkeeping run/access.cpp run/*_scheduler.cpp analyses/races.cpp analyses/load_list.cpp
     analyses/unwritten.cpp streams/launch_uses.cpp launch/backup.cpp)
set_source_files_properties(${bookkeeping} PROPERTIES COMPILE_OPTIONS "-O3;-fno-tree-slp-vectorize")

add_executable(warpmark-vgpu main.cpp)
target_link_libraries(warpmark-vgpu PRIVATE warpmark_vgpu warpmark_protocol warpmark_trace warpmark_support)
target_link_options(warpmark-vgpu PRIVATE LINKER:--as-needed)
set_target_properties(warpmark-vgpu PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${WARPMARK_HELPER_DIR}")
