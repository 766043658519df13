#include <fmt/format.h>

#include <cstring>

#include "gpu/vgpu/model/routines.hpp"
#include "gpu/vgpu/routines/routines.hpp"
#include "gpu/vgpu/runtime/verbs.hpp"
#include "support/text.hpp"

namespace warpmark::vgpu::verbs {
namespace {

using protocol::Routine;

/// A routine is charged to the budget as operations that take about as long here.
constexpr double kFlopsOfOperation = 128;
constexpr double kElementsOfOperation = 4;

constexpr std::array kSizeHints{
    "Check the sizes, strides and leading dimensions. cuBLAS stores a matrix column by column, so "
    "its leading dimension is the length of a column.",
    "Check the plan's sizes and batch. The spectrum of n real numbers has n / 2 + 1 complex ones.",
    "The count is one of numbers, not of bytes."};

double operations_of(const Routine& routine) {
  double elements = 1;
  for (const protocol::Array* array :
       {&routine.a, &routine.b, &routine.c, &routine.d, &routine.bias})
    elements += static_cast<double>(array->counts[0]) * static_cast<double>(array->counts[1]) *
                static_cast<double>(array->counts[2]);
  return flops_of(routine) / kFlopsOfOperation +
         static_cast<double>(routine.batches) * elements / kElementsOfOperation;
}

class RoutineRun {
 public:
  RoutineRun(Device& device, const Routine& routine, std::string_view delivered)
      : device_(device), routine_(routine), delivered_(delivered) {}

  /// Returns the number that the routine gives, if it gives one.
  Number run() {
    Number result;
    try {
      const Number alpha = value_of(routine_.alpha);
      const Number beta = value_of(routine_.beta);
      for (int64_t batch = 0; batch < routine_.batches; ++batch)
        result = run_batch(alpha, beta, batch);
    } catch (const StrayOperand& stray) {
      trace::Fault& fault = faults.emplace_back(stray.fault);
      if (fault.hint.empty()) fault.hint = kSizeHints.at(routine_.library % kSizeHints.size());
    }
    return result;
  }

  Uses uses() {
    Uses all;
    for (auto& [key, ranges] : ranges_) {
      std::ranges::sort(ranges, {}, &ByteRange::begin);
      Use& use = all.emplace_back(Use{*device_.memory.find(key.first), key.second});
      for (const ByteRange range : ranges) use.bytes.append(range);
    }
    return all;
  }

  std::vector<trace::Fault> faults;

 private:
  void note(const Operand& operand, Use::Way way) {
    const Region& region = operand.region();
    for (const auto& [begin, end] : operand.ranges()) {
      ranges_[{region.address, way}].push_back({begin, end});
      if (!region.defined) continue;
      if (way == Use::Write) region.defined->define(begin - region.address, end - begin);
      if (!faults.empty() || region.defined->covers(begin - region.address, end - begin)) continue;
      const auto& name = operand.array().name;
      faults.push_back(
          {.kind = trace::Fault::UninitializedRead,
           .detail = fmt::format("the array `{}` has elements that nothing has written",
                                 printable({name.data(), strnlen(name.data(), name.size())})),
           .count = 1,
           .hint = routine_.kind == Routine::Product ? "Fill all inputs first. A product reads its "
                                                       "result's old values too, unless beta is 0."
                                                     : ""});
    }
  }

  Operand read(const protocol::Array& array, int64_t batch, bool is_needed = true) {
    const Operand operand = is_needed ? Operand(device_.memory, array, batch) : Operand();
    if (operand.is_used()) note(operand, Use::Read);
    return operand;
  }

  Number value_of(const protocol::Scalar& scalar) {
    const Operand place = read(scalar.place, 0);
    return place.is_used() ? place.at(0, 0) : Number(scalar.real, scalar.imaginary);
  }

  Number run_batch(Number alpha, Number beta, int64_t batch) {
    const Routine::Kind kind = routine_.kind;
    const bool is_scaled = kind == Routine::Product || kind == Routine::Sum;
    const bool changes_both = kind == Routine::Rotation || kind == Routine::Exchange;
    const Operands with{
        alpha,
        beta,
        read(routine_.a, batch, !is_scaled || alpha != 0.0),
        read(routine_.b, batch, !is_scaled || alpha != 0.0),
        read(routine_.c, batch, !is_scaled || beta != 0.0),
        changes_both ? read(routine_.d, batch) : Operand(device_.memory, routine_.d, batch),
        read(routine_.bias, batch)};
    const Number result = routine_.gives_number() ? reduce(kind, with) : 0;
    if (!with.d.is_used()) return result;
    compute(with, result);
    note(with.d, Use::Write);
    if (changes_both && with.c.is_used()) note(with.c, Use::Write);
    return result;
  }

  void compute(const Operands& with, Number result) const {
    switch (routine_.kind) {
      case Routine::Product: return multiply(routine_, with, Device::cores());
      case Routine::Solution:
        if (with.a.is_used() && with.c.is_used()) solve(with);
        return;
      case Routine::Forward:
      case Routine::Backward:
        if (with.a.is_used()) transform(with, routine_.kind == Routine::Forward);
        return;
      case Routine::Delivery:
        for (const auto& [begin, end] : with.d.ranges())
          delivered_.copy(reinterpret_cast<char*>(with.d.region().at(begin)), end - begin);
        return;
      default:
        return routine_.gives_number() ? with.d.set(0, 0, 0, result)
                                       : combine_elements(routine_.kind, with);
    }
  }

  Device& device_;
  const Routine& routine_;
  std::string_view delivered_;
  std::map<std::pair<uint64_t, Use::Way>, std::vector<ByteRange>> ranges_;
};

/// A routine has no code of the program's, so its effect on the data cannot be replayed.
trace::Launch& launch_of(Exchange& x, const Routine& routine) {
  Device& device = x.device;
  const std::string key = std::to_string(x.call.stack) + x.payload.substr(0, sizeof routine);
  const auto [entry, is_new] = device.launch_numbers.try_emplace(key, device.trace.launches.size());
  if (is_new) {
    const auto shape = device.shape_numbers.try_emplace(key, device.shape_numbers.size()).first;
    device.trace.launches.push_back(
        {.kernel =
             printable({routine.name.data(), strnlen(routine.name.data(), routine.name.size())}),
         .grid = {1, 1, 1},
         .block = {1, 1, 1},
         .shape = shape->second,
         .replay_skipped = device.settings.replay_factor != 0});
    device.launch_seconds.push_back(0);
  }
  return device.trace.launches[x.call.launch = entry->second];
}

/// Returns the bytes that are read, and those that are written.
std::array<double, 2> summarize(const Device& device, const Uses& uses, trace::Launch& launch) {
  std::array<double, 2> bytes{};
  launch.reads.clear();
  launch.writes.clear();
  for (const Use& use : uses) {
    (use.writes() ? launch.writes : launch.reads)
        .push_back(device.memory.find(use.memory.address)->index);
    for (const auto& [begin, end] : use.bytes.ranges())
      bytes.at(use.writes() ? 1 : 0) += static_cast<double>(end - begin);
  }
  return bytes;
}

}  // namespace

void call_library(Exchange& x) {
  Device& device = x.device;
  const uint64_t stream = x.argument(8);
  Routine routine;
  if (x.payload.size() < sizeof routine) return x.refuse(protocol::kInvalidValue, "");
  std::memcpy(static_cast<void*>(&routine), x.payload.data(), sizeof routine);
  for (protocol::Array* array : {&routine.a, &routine.b, &routine.c, &routine.d, &routine.bias}) {
    for (int64_t& count : array->counts) count = std::max<int64_t>(count, 0);
  }
  if (!x.check_stream(stream)) return;
  x.spend(device.launch_call_seconds() * calls_of(routine));
  if (device.fault != protocol::kSuccess) return x.enqueue(stream, Timeline::Compute, 0);
  trace::Launch& launch = launch_of(x, routine);
  const double operations = operations_of(routine);
  if (routine.batches < 0 || operations > static_cast<double>(device.settings.launch_budget))
    throw Endless(fmt::format(
        "its call of {} would take as long as {:.3g} warp instructions, and the limit is {}",
        launch.kernel, operations, device.settings.launch_budget));
  device.charge(static_cast<uint64_t>(operations));

  RoutineRun run(device, routine, std::string_view(x.payload).substr(sizeof routine));
  const Number result = run.run();
  x.reply.values = {std::bit_cast<uint64_t>(result.real()), std::bit_cast<uint64_t>(result.imag())};
  for (const trace::Fault& fault : run.faults) {
    if (std::ranges::count(launch.faults, fault.kind, &trace::Fault::kind) == 0)
      launch.faults.push_back(fault);
    if (fault.fatal) device.fault = protocol::kIllegalAddress;
  }
  Uses uses = run.uses();
  const auto [read_bytes, written_bytes] = summarize(device, uses, launch);
  const trace::Profile profile = profile_of(device.gpu, routine, read_bytes, written_bytes);
  x.call.profile = device.add_profile(launch.kernel, profile);
  double seconds = profile.seconds;
  for (const Use& use : uses)
    seconds += device.paging_seconds(*device.memory.find(use.memory.address));
  x.order(stream, QueuedWork::Launch, std::move(uses), launch.kernel);
  x.enqueue(stream, Timeline::Compute, seconds,
            std::max(1 - device.gpu.launch_start / profile.seconds / 2, 0.5));
  device.kernels_done = std::max(device.kernels_done, x.call.end);
}

}  // namespace warpmark::vgpu::verbs
