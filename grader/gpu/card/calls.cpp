#include "gpu/card/calls.hpp"

#include <algorithm>
#include <stdexcept>
#include <tuple>
#include <utility>

namespace warpmark::card {
namespace {

using trace::Call;
using trace::CallKind;
using trace::Fault;
using trace::MemoryKind;
using trace::ProbeRecord;
using trace::Refusal;

constexpr int kInvalidValue = 1;
constexpr int kNotReady = 600;
/// A loop that polls a clock keeps only this many of its first reads and of its last.
constexpr size_t kClockReadsAtEachEnd = 8;

const Fault* fault_behind(int error) {
  static const std::map<int, Fault> faults{
      {700, {Fault::WildAddress, {}, "the GPU reports an illegal address"}},
      {702, {Fault::OverBudget, {}, "the GPU's watchdog ends the launch"}},
      {710, {Fault::Assertion, {}, "an assertion fails"}},
      {714, {Fault::StackOverflow, {}, "the GPU reports a stack error"}},
      {715, {Fault::Trap, {}, "the GPU reports an illegal instruction"}},
      {716, {Fault::Misaligned, {}, "the GPU reports a misaligned address"}},
      {717, {Fault::WildAddress, {}, "the GPU reports an address in the wrong memory space"}},
      {718, {Fault::Trap, {}, "the GPU reports a jump to no instruction"}},
      {719, {Fault::Trap, {}, "the GPU reports an exception"}},
  };
  const auto found = faults.find(error);
  return found == faults.end() ? nullptr : &found->second;
}

}  // namespace

double CallReader::seconds_of(uint64_t time) const {
  return static_cast<double>(static_cast<int64_t>(time - began_)) / 1e9;
}

trace::Allocation* CallReader::allocation_at(uint64_t address) const {
  const int64_t index = trace::logged_allocation(address);
  return index >= 0 && index < std::ssize(trace_.allocations) ? &trace_.allocations[index]
                                                              : nullptr;
}

bool CallReader::is_on_device(uint64_t address) const {
  const trace::Allocation* allocation = allocation_at(address);
  return allocation && allocation->kind != MemoryKind::Pinned;
}

/// CUDA derives the direction from the pointers, whatever direction the call names.
CallKind CallReader::kind_of_copy(const ProbeRecord& record) const {
  const auto& values = record.values;
  // A prefetch is logged with the same source and target.
  if (values[0] == values[1] && is_on_device(values[0]))
    return values[3] == static_cast<uint64_t>(CallKind::Upload)     ? CallKind::Upload
           : values[3] == static_cast<uint64_t>(CallKind::Download) ? CallKind::Download
                                                                    : CallKind::DeviceCopy;
  if (is_on_device(values[0]))
    return is_on_device(values[1]) ? CallKind::DeviceCopy : CallKind::Upload;
  return is_on_device(values[1]) ? CallKind::Download : CallKind::Other;
}

/// Infers why a copy failed, since the driver reports only an invalid value.
Refusal CallReader::refusal_of_copy(const ProbeRecord& record) const {
  const auto& values = record.values;
  const bool is_fill = record.kind == ProbeRecord::Fill;
  for (const uint64_t address : {values[0], values[1]}) {
    const trace::Allocation* allocation = allocation_at(address);
    if (allocation && values[2] > allocation->address + allocation->bytes - address)
      return Refusal::Overrun;
  }
  if (is_fill || values[0] == 0 || values[1] == 0) return Refusal::None;
  return Refusal::WrongDirection;
}

void CallReader::describe(const ProbeRecord& record, Call& call) {
  const auto& values = record.values;
  switch (record.kind) {
    case ProbeRecord::Variable:
    case ProbeRecord::Allocate: {
      const bool is_variable = record.kind == ProbeRecord::Variable;
      if (!is_variable) call.kind = CallKind::Allocate;
      call.bytes = values[1];
      if (record.error != 0) return;
      call.target = trace::logged_address(trace_.allocations.size());
      const MemoryKind kind =
          std::array{MemoryKind::Device, MemoryKind::Pinned, MemoryKind::Managed}.at(values[2]);
      trace_.allocations.push_back(
          {call.target, call.bytes, is_variable ? MemoryKind::Variable : kind, true});
      return;
    }
    case ProbeRecord::Free:
      call.kind = CallKind::Free;
      call.target = values[0];
      if (record.error == 0 && allocation_at(call.target))
        allocation_at(call.target)->outlived = false;
      return;
    case ProbeRecord::Copy:
    case ProbeRecord::Fill:
      call.kind = record.kind == ProbeRecord::Fill ? CallKind::Fill : kind_of_copy(record);
      call.target = values[0];
      call.source = values[1];
      call.bytes = values[2];
      if (record.error == kInvalidValue) call.refusal = refusal_of_copy(record);
      return;
    case ProbeRecord::Launch:
      static_cast<void>(trace_.launches.at(values[0]));
      call.kind = CallKind::Launch;
      call.launch = static_cast<int>(values[0]);
      if (record.error == 0) last_launch_ = call.launch;
      if (record.error != 0) call.refusal = Refusal::Configuration;
      return;
    case ProbeRecord::ReadClock:
      call.kind = CallKind::ReadClock;
      call.start = call.end = call.returned;
      call.bytes = values[0];
      return;
    case ProbeRecord::RecordEvent:
      call.kind = values[1] != 0 ? CallKind::RecordEvent : CallKind::Other;
      return;
    case ProbeRecord::ReadEvents:
      call.kind = CallKind::ReadEvents;
      if (!events_.contains(values[0]) || !events_.contains(values[1])) return;
      call.source = ordering_.call_of(events_.at(values[0]).node).value_or(0);
      call.target = ordering_.call_of(events_.at(values[1]).node).value_or(0);
      return;
    case ProbeRecord::WaitForDevice:
    case ProbeRecord::WaitForStream:
    case ProbeRecord::WaitForEvent: call.kind = CallKind::Wait; return;
    case ProbeRecord::Reset:
      is_in_error_ = false;
      for (trace::Allocation& allocation : trace_.allocations) allocation.outlived = false;
      return;
    case ProbeRecord::HostFunction:
    case ProbeRecord::StreamWaits:
    case ProbeRecord::Failure: return;
    default: throw std::out_of_range("kind");
  }
}

/// The call must have succeeded and must be the next one added to the trace.
void CallReader::order(const ProbeRecord& record, Call& call) {
  const Ordering::Stream stream{record.stream, record.non_blocking != 0};
  const size_t index = trace_.calls.size();
  const auto event = events_.find(record.values[0]);
  const bool has_event = event != events_.end();
  switch (record.kind) {
    case ProbeRecord::Copy:
    case ProbeRecord::Fill:
    case ProbeRecord::Launch: {
      const bool is_kept = call.kind != CallKind::Other;
      const Ordering::Node node =
          ordering_.enqueue(stream, is_kept ? std::optional(index) : std::nullopt);
      if (is_kept) work_[record.id].calls.push_back(index);
      if (record.blocks_host != 0) ordering_.host_waits(node, call.returned);
      return;
    }
    case ProbeRecord::RecordEvent: {
      const bool keeps_time = call.kind == CallKind::RecordEvent;
      events_[record.values[0]] = {keeps_time ? ordering_.record_event(stream, index)
                                              : ordering_.enqueue(stream, std::nullopt),
                                   keeps_time};
      return;
    }
    case ProbeRecord::ReadEvents: {
      const Event& first = events_.at(record.values[0]);
      const Event& second = events_.at(record.values[1]);
      if (!first.keeps_time || !second.keeps_time) throw std::out_of_range("event");
      ordering_.read_events(first.node, second.node,
                            static_cast<double>(static_cast<int64_t>(record.values[2])) / 1e9);
      for (const Event* done : {&first, &second}) ordering_.host_waits(done->node, call.returned);
      return;
    }
    case ProbeRecord::ReadClock:
      if (record.id != 0) ordering_.host_function(stream, call.returned);
      return;
    case ProbeRecord::StreamWaits:
      if (has_event) ordering_.stream_waits(stream, event->second.node);
      return;
    case ProbeRecord::WaitForEvent:
      if (has_event) ordering_.host_waits(event->second.node, call.returned);
      return;
    case ProbeRecord::WaitForStream:
      return ordering_.host_waits(ordering_.enqueue(stream, std::nullopt), call.returned);
    default:
      if (record.blocks_host != 0) ordering_.host_waits_for_all(call.returned);
  }
}

/// Hardware does not say which running launch faulted; the last one is the likeliest.
void CallReader::blame_a_kernel(int error) {
  if (std::exchange(is_in_error_, true) || last_launch_ < 0) return;
  Fault& fault = trace_.launches[last_launch_].faults.emplace_back(*fault_behind(error));
  fault.count = 1;
  fault.fatal = true;
}

void CallReader::add(const Call& call) {
  if (call.kind == CallKind::Other && call.error == 0) return;
  clock_reads_in_a_row_ = call.kind == CallKind::ReadClock ? clock_reads_in_a_row_ + 1 : 0;
  if (clock_reads_in_a_row_ > 2 * kClockReadsAtEachEnd)
    trace_.calls.erase(trace_.calls.end() - kClockReadsAtEachEnd);
  trace_.calls.push_back(call);
}

void CallReader::mark(bool begins, double time) {
  clock_reads_in_a_row_ = 0;
  if (begins && !open_section_) {
    open_section_ = {time, time, trace_.calls.size()};
  } else if (!begins && open_section_) {
    trace_.sections.push_back(
        {open_section_->start, time, open_section_->first_call, trace_.calls.size()});
    open_section_.reset();
  }
}

void CallReader::read(const ProbeRecord& record) {
  static_cast<void>(trace_.stacks.at(record.stack));
  const auto stack = static_cast<int>(record.stack);
  if (record.kind == ProbeRecord::Span) {
    work_[record.id].spans.emplace_back(seconds_of(record.from), seconds_of(record.to));
  } else if (record.kind == ProbeRecord::Held) {
    work_[record.id].held_until = seconds_of(record.to);
  } else if (record.kind == ProbeRecord::Mark) {
    mark(record.values[0] != 0, seconds_of(record.to));
  } else if (record.kind == ProbeRecord::Crash) {
    const trace::Allocation* allocation = allocation_at(record.values[1]);
    trace_.crash = {static_cast<int>(record.values[0]), stack, record.values[1],
                    allocation && allocation->kind == MemoryKind::Device};
  } else {
    Call call{.stack = stack,
              .issued = seconds_of(record.from),
              .returned = seconds_of(record.to),
              .error = record.error};
    describe(record, call);
    if (record.error == 0) order(record, call);
    if (record.error == kNotReady) call.refusal = Refusal::NotReady;
    if (fault_behind(record.error)) {
      call.refusal = Refusal::EarlierFault;
      blame_a_kernel(record.error);
    }
    add(call);
  }
}

void CallReader::finish() {
  // CUPTI's clock can lag by milliseconds, so that work seems to start before it was issued.
  double lag = 0;
  for (auto& [id, work] : work_) {
    std::ranges::sort(work.spans);
    if (!work.calls.empty() && !work.spans.empty())
      lag = std::max(lag, trace_.calls[work.calls.front()].issued - work.spans.front().first);
  }
  for (auto& [id, work] : work_) {
    if (work.calls.empty()) continue;
    for (auto& span : work.spans) span = {span.first + lag, span.second + lag};
    for (size_t i = 0; i < work.calls.size() && !work.spans.empty(); ++i) {
      Call& call = trace_.calls[work.calls[i]];
      // The driver may cut a copy into pieces, or join the nodes of a graph.
      std::tie(call.start, call.end) =
          work.spans.size() == work.calls.size()
              ? work.spans[i]
              : std::pair(work.spans.front().first, work.spans.back().second);
    }
    Call& last = trace_.calls[work.calls.back()];
    if (work.held_until > 0 && last.end == 0) last.start = last.issued;
    last.end = std::max(last.end, work.held_until);
  }
  ordering_.settle(trace_.calls);
}

}  // namespace warpmark::card
