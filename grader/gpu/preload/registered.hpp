#pragma once

#include "client.hpp"

/// Memory from cudaHostRegister lies in this process, where no kernel can reach it. Kernels get a
/// pinned twin instead, which is brought up to date before each of them and read back after it.
/// That is exact, since a kernel is computed within the call that launches it.
namespace warpmark::preload {

/// As `ask`, for work that may touch such memory. Returns the error.
int ask_with_registered_memory(Message message);
/// The address by which kernels reach the byte; the same for all memory that is not registered.
void* device_address_of(const void* pointer);

}  // namespace warpmark::preload
