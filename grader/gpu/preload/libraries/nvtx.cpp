// NVTX lies in its headers, and asks the library that NVTX_INJECTION64_PATH names for its
// functions.
#define NVTX_NO_IMPL
#include <nvtx3/nvToolsExt.h>

#include <cstring>

#include "routines.hpp"

using namespace warpmark::preload;
using warpmark::protocol::Verb;

namespace {

constexpr nvtxRangeId_t kNoRange = UINT64_MAX;

thread_local std::array<nvtxRangeId_t, 64> pushed_ranges;
thread_local size_t pushed_count = 0;

std::string name_in(const nvtxEventAttributes_t* attributes) {
  if (attributes->messageType == NVTX_MESSAGE_TYPE_ASCII) return attributes->message.ascii;
  if (attributes->messageType == NVTX_MESSAGE_TYPE_REGISTERED)
    return reinterpret_cast<const char*>(attributes->message.registered);
  return "unnamed";
}

nvtxRangeId_t start_named(const char* name) {
  return ask({Verb::BeginRange, {}, name ? name : "unnamed"}).values[0];
}

void end_started(nvtxRangeId_t range) {
  if (range != kNoRange) ask({Verb::EndRange, {range}});
}

/// Thrust and CUB wrap each of their calls in a range, which would only crowd the program's own.
nvtxRangeId_t start_in_domain(nvtxDomainHandle_t domain, const nvtxEventAttributes_t* attributes) {
  const bool is_of_cccl = domain && std::strcmp(reinterpret_cast<const char*>(domain), "CCCL") == 0;
  return is_of_cccl ? kNoRange : start_named(name_in(attributes).c_str());
}

int push_range(nvtxRangeId_t range) {
  if (pushed_count < pushed_ranges.size()) pushed_ranges.at(pushed_count) = range;
  return static_cast<int>(pushed_count++);
}

int pop_range() {
  if (pushed_count == 0) return -1;
  if (--pushed_count < pushed_ranges.size()) end_started(pushed_ranges.at(pushed_count));
  return static_cast<int>(pushed_count);
}

class NvtxModule {
 public:
  NvtxModule(const NvtxExportTableCallbacks& callbacks, NvtxCallbackModule module) {
    callbacks.GetModuleFunctionTable(module, &table_, &size_);
  }

  template <class Function>
  void set(unsigned index, Function function) const {
    if (index < size_ && table_[index])
      *table_[index] = reinterpret_cast<NvtxFunctionPointer>(+function);
  }

 private:
  NvtxFunctionTable table_ = nullptr;
  unsigned size_ = 0;
};

}  // namespace

extern "C" int InitializeInjectionNvtx2(NvtxGetExportTableFunc_t export_table) {
  using Attributes = const nvtxEventAttributes_t*;
  const auto* callbacks =
      static_cast<const NvtxExportTableCallbacks*>(export_table(NVTX_ETID_CALLBACKS));
  if (!callbacks) return 0;
  const NvtxModule core(*callbacks, NVTX_CB_MODULE_CORE);
  core.set(NVTX_CBID_CORE_MarkA, [](const char* name) { end_started(start_named(name)); });
  core.set(NVTX_CBID_CORE_MarkEx,
           [](Attributes with) { end_started(start_in_domain(nullptr, with)); });
  core.set(NVTX_CBID_CORE_RangeStartA, start_named);
  core.set(NVTX_CBID_CORE_RangeStartEx,
           [](Attributes with) { return start_in_domain(nullptr, with); });
  core.set(NVTX_CBID_CORE_RangeEnd, end_started);
  core.set(NVTX_CBID_CORE_RangePushA,
           [](const char* name) { return push_range(start_named(name)); });
  core.set(NVTX_CBID_CORE_RangePushEx,
           [](Attributes with) { return push_range(start_in_domain(nullptr, with)); });
  core.set(NVTX_CBID_CORE_RangePop, pop_range);
  // The handle of a domain or of a registered string is a copy of its text.
  const NvtxModule domains(*callbacks, NVTX_CB_MODULE_CORE2);
  domains.set(NVTX_CBID_CORE2_DomainCreateA, [](const char* name) { return strdup(name); });
  domains.set(NVTX_CBID_CORE2_DomainRegisterStringA,
              [](nvtxDomainHandle_t, const char* text) { return strdup(text); });
  domains.set(NVTX_CBID_CORE2_DomainMarkEx, [](nvtxDomainHandle_t domain, Attributes with) {
    end_started(start_in_domain(domain, with));
  });
  domains.set(NVTX_CBID_CORE2_DomainRangeStartEx, start_in_domain);
  domains.set(NVTX_CBID_CORE2_DomainRangeEnd,
              [](nvtxDomainHandle_t, nvtxRangeId_t range) { end_started(range); });
  domains.set(NVTX_CBID_CORE2_DomainRangePushEx, [](nvtxDomainHandle_t domain, Attributes with) {
    return push_range(start_in_domain(domain, with));
  });
  domains.set(NVTX_CBID_CORE2_DomainRangePop, [](nvtxDomainHandle_t) { return pop_range(); });
  return 1;
}
