#include "spans.hpp"

#include <cstdlib>

#include "log.hpp"

namespace warpmark::preload {
namespace {

constexpr size_t kBufferBytes = size_t{1} << 20;

/// Later versions of CUPTI's activity records only append fields, so the cast is safe.
template <class Activity>
void write_span(const CUpti_Activity* activity, uint64_t offset) {
  const auto& span = *reinterpret_cast<const Activity*>(activity);
  // CUPTI reports lost times as 0 or just above it.
  if (span.start > kSecond && span.end > span.start)
    write({.kind = Record::Span,
           .id = span.correlationId,
           .from = span.start + offset,
           .to = span.end + offset});
}

/// Returns the log's clock minus CUPTI's, from the fastest (least interrupted) of a few tries.
uint64_t clock_offset() {
  uint64_t offset = 0;
  uint64_t quickest = UINT64_MAX;
  for (int attempt = 0; attempt < 5; ++attempt) {
    uint64_t theirs = 0;
    const uint64_t before = now();
    cuptiGetTimestamp(&theirs);
    const uint64_t taken = now() - before;
    if (taken < quickest) offset = before + taken / 2 - theirs;
    quickest = std::min(quickest, taken);
  }
  return offset;
}

void give_buffer(uint8_t** buffer, size_t* bytes, size_t* most_records) {
  *buffer = static_cast<uint8_t*>(std::aligned_alloc(8, kBufferBytes));
  *bytes = kBufferBytes;
  *most_records = 0;
}

void take_buffer(CUcontext /*context*/, uint32_t /*stream*/, uint8_t* buffer, size_t /*bytes*/,
                 size_t used) {
  const Unwatched unwatched;
  const uint64_t offset = clock_offset();
  for (CUpti_Activity* activity = nullptr;
       cuptiActivityGetNextRecord(buffer, used, &activity) == CUPTI_SUCCESS;) {
    if (activity->kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL)
      write_span<CUpti_ActivityKernel9>(activity, offset);
    if (activity->kind == CUPTI_ACTIVITY_KIND_MEMCPY)
      write_span<CUpti_ActivityMemcpy5>(activity, offset);
    if (activity->kind == CUPTI_ACTIVITY_KIND_MEMSET)
      write_span<CUpti_ActivityMemset4>(activity, offset);
  }
  std::free(buffer);
}

}  // namespace

CUptiResult record_spans() {
  CUptiResult result = cuptiActivityRegisterCallbacks(give_buffer, take_buffer);
  for (const CUpti_ActivityKind kind : {CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL,
                                        CUPTI_ACTIVITY_KIND_MEMCPY, CUPTI_ACTIVITY_KIND_MEMSET}) {
    if (result == CUPTI_SUCCESS) result = cuptiActivityEnable(kind);
  }
  return result;
}

void flush_spans() {
  if (orders().records_spans) cuptiActivityFlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
}

}  // namespace warpmark::preload
