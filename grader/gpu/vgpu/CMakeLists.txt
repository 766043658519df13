warpmark_module(vgpu USES support trace protocol ptx LIBRARIES Threads::Threads APART decode/flow.cpp)
target_precompile_headers(warpmark_vgpu PRIVATE ${WARPMARK_COMMON_HEADERS})
# Results must be those of the PTX: no fused operations that it did not ask for.
target_compile_options(warpmark_vgpu PRIVATE -O2 -ffp-contract=off -fno-math-errno -fno-strict-aliasing
                       -fno-semantic-interposition)
# The loops over lanes need the vectoriser at its full strength.
file(GLOB lane_loops rows/*.cpp run/access.cpp run/pattern.cpp run/*_scheduler.cpp analyses/races.cpp
     analyses/load_list.cpp analyses/order.cpp analyses/shadow.cpp analyses/unwritten.cpp
     decode/special_registers.cpp)
set_source_files_properties(${lane_loops} PROPERTIES COMPILE_OPTIONS -O3)

# A form that was stored as two words stalls the CPU when it is loaded as one vector.
set_source_files_properties(rows/affine_rows.cpp PROPERTIES COMPILE_OPTIONS "-O3;-fno-tree-slp-vectorize")

add_executable(warpmark-vgpu main.cpp)
target_link_libraries(warpmark-vgpu PRIVATE warpmark_vgpu warpmark_protocol warpmark_trace warpmark_support)
target_link_options(warpmark-vgpu PRIVATE LINKER:--as-needed)
set_target_properties(warpmark-vgpu PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${WARPMARK_HELPER_DIR}")
