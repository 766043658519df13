#pragma once

#include "client.hpp"

/// Kernels cannot reach memory from cudaHostRegister, so they get a pinned mirror that is updated
/// before each launch and copied back after it. This is exact, as kernels run inside the call.
namespace warpmark::preload {

int ask_with_registered_memory(Message message);
/// Returns the address in the mirror, or `pointer` itself if the memory is not registered.
void* device_address_of(const void* pointer);

}  // namespace warpmark::preload
