#pragma once

#include <cupti.h>

/// The device's own times for kernels, copies and fills.
namespace warpmark::preload {

CUptiResult record_spans();
/// Writes those that CUPTI still holds. After a kernel's fault they are lost.
void flush_spans();

}  // namespace warpmark::preload
