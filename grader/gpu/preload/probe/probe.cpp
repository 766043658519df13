#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <utility>

#include "clock.hpp"
#include "replay.hpp"
#include "spans.hpp"
#include "watch.hpp"

namespace warpmark::preload {
namespace {

constexpr unsigned kSecondsAfterACrash = 10;

struct Function {
  Handler preparation = nullptr;
  Handler handler = nullptr;
  bool per_thread = false;
  bool ends_context = false;
};

thread_local Record pending;
thread_local int open_calls = 0;
thread_local bool failure_is_logged = false;

const Function& function_of(CUpti_CallbackId id, std::string_view name) {
  const auto [entry, is_new] =
      never_destroyed<std::map<CUpti_CallbackId, Function>>().try_emplace(id);
  if (!is_new) return entry->second;
  const bool per_thread = name.ends_with("_ptsz") || name.ends_with("_ptds");
  if (per_thread) name = name.substr(0, name.rfind('_'));
  return entry->second = {preparation_of(name), handler_of(name), per_thread,
                          name.starts_with("cuDevicePrimaryCtxReset") || name == "cuCtxDestroy_v2"};
}

/// Returns false if the replays left the device unusable or hung.
bool conclude() {
  const Unwatched unwatched;
  const std::lock_guard lock(watch().mutex);
  if (orders().replay_factor == 0 || !watch().context) {
    flush_spans();
    return true;
  }
  cuCtxSetCurrent(watch().context);
  // This synchronisation reveals a fault that the program never checked for.
  const uint64_t from = now();
  const CUresult error = cuCtxSynchronize();
  write(
      {.kind = Record::WaitForDevice, .error = error, .from = from, .to = now(), .blocks_host = 1});
  flush_spans();
  watch().context = nullptr;
  return error != CUDA_SUCCESS || replay_launches(watch().kernels, watch().memory);
}

void at_exit(int status, void* /*data*/) {
  if (!is_logging() || conclude()) return;
  std::fflush(nullptr);
  _exit(status);
}

void before(const Function& function, const CUpti_CallbackData& data) {
  if (function.ends_context) conclude();
  pending = {.id = data.correlationId, .from = now()};
  DriverCall call{data.functionParams, nullptr, function.per_thread, pending};
  if (function.preparation) function.preparation(call);
}

void after(const Function& function, const CUpti_CallbackData& data, int error) {
  if (!function.ends_context && data.context) {
    // The exit handler is registered this late so that it runs before CUDA's own.
    if (!watch().context) on_exit(at_exit, nullptr);
    watch().context = data.context;
  }
  DriverCall call{data.functionParams, data.symbolName, function.per_thread, pending};
  call.outcome.error = error;
  function.handler(call);
}

bool means_no_gpu(std::string_view function, int error) {
  constexpr std::array kErrors{34, 35, 46, 100, 304, 802, 803, 804, 999};
  return function == "cuDevicePrimaryCtxRetain" || std::ranges::count(kErrors, error) > 0;
}

/// Logs failures that no handler logs, such as calls that the runtime itself refuses.
void note_failure(const CUpti_CallbackData& data, int error, bool has_handler) {
  const std::string_view name = data.functionName;
  if (means_no_gpu(name, error)) write({.kind = Record::Unusable, .error = error}, name);
  failure_is_logged |= has_handler;
  if (failure_is_logged || open_calls > 0 || !name.starts_with("cuda") ||
      name.ends_with("LastError"))
    return;
  const uint64_t time = now();
  write(
      {.kind = Record::Failure, .error = error, .stack = stack_number(), .from = time, .to = time});
}

void on_api_call(void* /*data*/, CUpti_CallbackDomain domain, CUpti_CallbackId id,
                 const void* details) {
  if (!is_logging() || Unwatched::depth() > open_calls) return;
  const auto& data = *static_cast<const CUpti_CallbackData*>(details);
  const bool enters = data.callbackSite == CUPTI_API_ENTER;
  if (enters && open_calls == 0) failure_is_logged = false;
  // Clock reads inside CUDA must not count as the program's.
  open_calls += enters ? 1 : -1;
  Unwatched::depth() = open_calls;

  const Unwatched unwatched;
  const std::lock_guard lock(watch().mutex);
  const Function function =
      domain == CUPTI_CB_DOMAIN_DRIVER_API ? function_of(id, data.functionName) : Function{};
  if (enters) {
    if (function.preparation || function.handler) before(function, data);
    return;
  }
  const bool has_error = !std::string_view(data.functionName).starts_with("cudaGetError") &&
                         !std::string_view(data.functionName).starts_with("cudaCreateChannelDesc");
  const int error = has_error && data.functionReturnValue
                        ? *static_cast<const int*>(data.functionReturnValue)
                        : 0;
  if (function.handler) after(function, data, error);
  if (error != 0) note_failure(data, error, function.handler != nullptr);
}

__attribute__((constructor)) void start() {
  const Unwatched unwatched;
  if (!open_log()) return;
  install_hooks();
  watch_clocks();
  CUpti_SubscriberHandle subscriber = nullptr;
  CUptiResult result = cuptiSubscribe(&subscriber, on_api_call, nullptr);
  for (const CUpti_CallbackDomain domain :
       {CUPTI_CB_DOMAIN_DRIVER_API, CUPTI_CB_DOMAIN_RUNTIME_API}) {
    if (result == CUPTI_SUCCESS) result = cuptiEnableDomain(1, subscriber, domain);
  }
  if (result == CUPTI_SUCCESS && orders().records_spans) result = record_spans();
  if (result != CUPTI_SUCCESS)
    write({.kind = Record::Unusable, .error = static_cast<int32_t>(result)}, "CUPTI");
  write({Record::Started});
}

}  // namespace

void on_crash(int signal, uint64_t address) {
  if (!is_logging()) return;
  // The alarm ends the program by its own signal even if the handler deadlocks.
  static int cause = 0;
  cause = signal;
  std::signal(SIGALRM, [](int) { std::raise(cause); });
  alarm(kSecondsAfterACrash);
  write({.kind = Record::Crash,
         .stack = stack_number(),
         .values = {static_cast<uint64_t>(signal), watch().memory.logged(address)}});
  if (signal != SIGXCPU && Unwatched::depth() == 0) conclude();
}

}  // namespace warpmark::preload
