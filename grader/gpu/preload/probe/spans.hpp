#pragma once

#include <cupti.h>

/// A span is the device's own start and end time of a kernel, copy or fill.
namespace warpmark::preload {

CUptiResult record_spans();
/// Logs the spans that CUPTI still buffers. They are lost after a kernel fault.
void flush_spans();

}  // namespace warpmark::preload
