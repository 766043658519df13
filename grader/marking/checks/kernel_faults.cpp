#include "marking/checks/kernel_faults.hpp"

#include <fmt/format.h>

#include <array>

namespace warpmark::checks {
namespace {

using trace::Fault;

const char* code_of(Fault::Kind kind) {
  switch (kind) {
    case Fault::OutOfBounds:
    case Fault::WildAddress: return "out-of-bounds";
    case Fault::Misaligned: return "misaligned";
    case Fault::DataRace: return "data-race";
    case Fault::UninitializedRead: return "uninitialized-read";
    case Fault::Deadlock:
    case Fault::InvalidLane:
    case Fault::BarrierDivergence: return "barrier-divergence";
    case Fault::InvalidFree: return "invalid-free";
    case Fault::OverBudget:
    case Fault::Endless: return "timeout";
    default: return "crashed";
  }
}

/// Threads that miss a barrier go on to race, and an overrun leaves the intended bytes unwritten.
std::string cause_of(const trace::Launch& launch, const Fault& fault) {
  if (fault.kind != Fault::DataRace && fault.kind != Fault::UninitializedRead) return "";
  for (const Fault& other : launch.faults) {
    if (other.kind == Fault::BarrierDivergence ||
        (other.kind == Fault::OutOfBounds && fault.kind == Fault::UninitializedRead &&
         other.where == fault.where))
      return code_of(other.kind);
  }
  return "";
}

std::string hint_for(const Fault& fault) {
  if (!fault.hint.empty()) return fault.hint;
  switch (fault.kind) {
    case Fault::OutOfBounds:
      return "Compare the index with the array's length, for the last block too. Sizes in "
             "cudaMalloc and in a launch are bytes.";
    case Fault::WildAddress:
      return "A kernel can follow only pointers from cudaMalloc, cudaMallocManaged or "
             "cudaMallocHost.";
    case Fault::Misaligned:
      return "A value must lie at a multiple of its size. Look for a pointer that is cast to a "
             "wider type.";
    case Fault::UninitializedRead:
      return "Fresh memory may hold anything. Let a thread store to it first, or, if it is global "
             "memory, fill it by a copy or cudaMemset.";
    case Fault::Deadlock:
    case Fault::BarrierDivergence:
      return "Every thread of the block that has not returned must come to the same "
             "__syncthreads(), equally often. Move it out of the condition.";
    case Fault::OverBudget:
      return "Check that each loop moves towards its end. If the work is meant, raise --budget.";
    case Fault::DataRace: break;
    default: return "";
  }
  constexpr std::array kRemedies{
      "Threads of a warp need not run in step. Put __syncwarp() between the two accesses, or use "
      "an atomic.",
      "Put __syncthreads() between the two accesses, or use an atomic. In a loop, the next turn's "
      "write needs a barrier too.",
      "Blocks run in any order, and __syncthreads() holds within one only. Use an atomic, a second "
      "array or a second launch. A flag or a lock needs __threadfence() before it is set."};
  return kRemedies.at(fault.reach);
}

}  // namespace

const std::vector<std::string>& incident_codes() {
  static const std::vector<std::string> codes{
      "barrier-divergence", "crashed",       "data-race", "invalid-free",
      "misaligned",         "out-of-bounds", "timeout",   "uninitialized-read"};
  return codes;
}

Incident incident_of(const trace::Launch& launch, const Fault& fault) {
  return {.code = code_of(fault.kind),
          .message = fmt::format("In kernel {}, {}.", launch.kernel, fault.detail),
          .where = fault.where,
          .fault = &fault,
          .follows_from = cause_of(launch, fault),
          .other = fault.other,
          .hint = hint_for(fault)};
}

}  // namespace warpmark::checks
