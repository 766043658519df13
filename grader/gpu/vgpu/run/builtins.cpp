#include "gpu/vgpu/run/builtins.hpp"

#include <fmt/format.h>

#include <cstdio>
#include <cstring>

#include "gpu/vgpu/run/caller.hpp"
#include "gpu/vgpu/run/device_runtime.hpp"
#include "gpu/vgpu/run/faults.hpp"
#include "support/text.hpp"

namespace warpmark::vgpu {
namespace {

/// Hardware, too, keeps only so much of what a launch prints.
constexpr size_t kMostOutputBytes = size_t{8} << 20;

class Formatter {
 public:
  explicit Formatter(const Caller& caller) : caller_(caller), next_(caller.argument(1)) {}

  std::string format(std::string_view pattern) {
    std::string text;
    for (size_t at = pattern.find('%'); at != std::string_view::npos; at = pattern.find('%')) {
      const size_t end = pattern.find_first_not_of("-+ #0123456789.*hlzjt", at + 1);
      if (end == std::string_view::npos) break;
      text.append(pattern.substr(0, at))
          .append(convert(pattern.substr(at, end - at), pattern[end]));
      pattern.remove_prefix(end + 1);
    }
    return text.append(pattern);
  }

  int arguments_taken() const { return taken_; }

 private:
  template <class T>
  T take() {
    const uint64_t address = round_up(next_, sizeof(T));
    next_ = address + sizeof(T);
    ++taken_;
    return caller_.read<T>(address);
  }

  template <class T>
  static std::string print(const std::string& specification, T value) {
    std::array<char, kMostStringBytes> text{};
    return std::snprintf(text.data(), text.size(), specification.c_str(), value) < 0 ? ""
                                                                                     : text.data();
  }

  std::string convert(std::string_view options, char conversion) {
    std::string head;
    for (const char c : options) {
      if (c == '*') {
        head += std::to_string(take<int>());
      } else if (!is_letter(c)) {
        head += c;
      }
    }
    const std::string_view letter(&conversion, 1);
    if (contains("diouxX", letter)) {
      if (options.find_first_of("lzjt") != std::string_view::npos)
        return print(head + "ll" + conversion, take<long long>());
      return print(head + (contains(options, "h") ? "h" : "") + conversion, take<int>());
    }
    if (contains("aAeEfFgG", letter)) return print(head + conversion, take<double>());
    if (conversion == 'c') return print(head + conversion, take<int>());
    if (conversion == 'p') return print(head + conversion, take<void*>());
    if (conversion == 's')
      return print(head + conversion, caller_.string_at(take<uint64_t>()).c_str());
    return conversion == '%' ? "%" : std::string(options) + conversion;
  }

  const Caller& caller_;
  uint64_t next_;
  int taken_ = 0;
};

void print_formatted(Warp& warp, const Op& op, Mask active) {
  Worker& worker = *warp.worker;
  for (const unsigned lane : LanesOf{active}) {
    if (worker.output_bytes > kMostOutputBytes) return;
    const Caller caller{warp, op, lane};
    Formatter formatter(caller);
    const std::string text = formatter.format(caller.string_at(caller.argument(0)));
    worker.output[warp.block->number] += text;
    worker.output_bytes += text.size();
    if (worker.output_bytes > kMostOutputBytes)
      worker.output[warp.block->number] += "\n[output is cut here]\n";
    caller.set_result(formatter.arguments_taken());
  }
}

void fail_assertion(Warp& warp, const Op& op, Mask active) {
  std::string condition;
  for (const unsigned lane : LanesOf{active}) {
    const Caller caller{warp, op, lane};
    const trace::Dim3 block = warp.block->index;
    const trace::Dim3 thread = coordinates(warp.first_thread + lane, warp.grid().threads);
    condition = caller.string_at(caller.argument(0));
    warp.worker->error_output +=
        fmt::format("{}:{}: {}: block: [{},{},{}], thread: [{},{},{}] Assertion `{}` failed.\n",
                    caller.string_at(caller.argument(1)), caller.argument(2),
                    caller.string_at(caller.argument(3)), block[0], block[1], block[2], thread[0],
                    thread[1], thread[2], condition);
  }
  abort_kernel(warp, op, first_lane(active), trace::Fault::Assertion,
               fmt::format("failed the assertion `{}`", condition));
}

void allocate(Warp& warp, const Op& op, Mask active) {
  for (const unsigned lane : LanesOf{active}) {
    const Caller caller{warp, op, lane};
    const Region* region = warp.worker->memory->allocate_on_heap(caller.argument(0));
    warp.worker->memory->heap_ran_out |= !region && caller.argument(0) > 0;
    caller.set_result(region ? region->address : 0);
  }
}

void release(Warp& warp, const Op& op, Mask active) {
  for (const unsigned lane : LanesOf{active}) {
    const Caller caller{warp, op, lane};
    const uint64_t address = caller.argument(0);
    caller.set_result(0);
    Footprint* footprint = find_footprint(*warp.worker, address);
    if (footprint && footprint->region.on_heap && footprint->region.address == address) {
      // Operations must not reach the freed bytes through their routes.
      footprint->region.bytes = 0;
      for (OpState& state : warp.worker->states) state.route.lanes = 0;
      warp.worker->memory->release(address);
    } else if (address != 0) {
      record_fault(warp, op, lane, trace::Fault::InvalidFree, [] {
        return "freed a pointer that was freed before, or that no malloc or new in a kernel gave";
      });
    }
  }
}

}  // namespace

bool changes_allocations(Handler builtin) { return builtin == allocate || builtin == release; }

Handler find_builtin(std::string_view name, size_t argument_count) {
  if (name == "vprintf" && argument_count == 2) return print_formatted;
  if (name == "__assertfail" && argument_count == 5) return fail_assertion;
  if (name == "malloc" && argument_count == 1) return allocate;
  if ((name == "free" || name == "__cudaCDP2Free") && argument_count == 1) return release;
  return find_runtime_function(name, argument_count);
}

}  // namespace warpmark::vgpu
