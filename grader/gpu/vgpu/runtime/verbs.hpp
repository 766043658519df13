#pragma once

#include "gpu/vgpu/runtime/device.hpp"

/// Each verb of the protocol has a handler here. Requests come from untrusted code.
namespace warpmark::vgpu::verbs {

/// Memory filled with this byte reads as a NaN in any floating-point type.
inline constexpr std::byte kPoison{0xFF};
/// An asynchronous copy, fill or allocation costs the host this long.
inline constexpr double kEnqueueSeconds = 2e-6;

void load_image(Exchange& x);
void find_kernel(Exchange& x);
void find_symbol(Exchange& x);
void describe(Exchange& x);
void occupancy(Exchange& x);
void launch(Exchange& x);
void call_library(Exchange& x);

void allocate(Exchange& x);
void free(Exchange& x);
void pin(Exchange& x);
void unpin(Exchange& x);
void classify(Exchange& x);
void free_memory(Exchange& x);
void limit_heap(Exchange& x);
void limit_children(Exchange& x);
void create_object(Exchange& x);
void destroy_object(Exchange& x);
void copy(Exchange& x);
void fill(Exchange& x);
void prefetch(Exchange& x);
void touch(Exchange& x);
void reset(Exchange& x);

void create_stream(Exchange& x);
void destroy_stream(Exchange& x);
void create_event(Exchange& x);
void destroy_event(Exchange& x);
void record_event(Exchange& x);
void stream_waits_for(Exchange& x);
void start_graph(Exchange& x);
void begin_host_function(Exchange& x);
void end_host_function(Exchange& x);
void wait_for_device(Exchange& x);
void wait_for_stream(Exchange& x);
void wait_for_event(Exchange& x);
void read_events(Exchange& x);
void read_clock(Exchange& x);
void sleep(Exchange& x);
void mark(Exchange& x);
void begin_range(Exchange& x);
void end_range(Exchange& x);

}  // namespace warpmark::vgpu::verbs
