#pragma once

#include <array>
#include <set>
#include <vector>

#include "execution/evidence/run.hpp"
#include "marking/benchmark/workload.hpp"

namespace warpmark::benchmark {

enum Section { kUpload, kCompute, kDownload };
inline constexpr std::array kSections{kUpload, kCompute, kDownload};
/// "upload", "computation", "download"
const char* name_of(Section section);

/// One run, sorted into the benchmark proper and the rest: warm-ups, checks and peeks.
struct Reading {
  Reading(const evidence::Run& evidence, const Workload& workload,
          const spec::Arguments& arguments);

  const evidence::Run& run;
  const trace::Trace& trace;
  /// What was asked for.
  uint64_t elements;
  uint64_t repetitions;
  uint64_t blocks;
  uint64_t threads;

  /// The launch that does the work; null if none was tried.
  const trace::Launch* main = nullptr;
  /// The call that launched it last.
  size_t main_call = 0;
  bool rejected = false;
  /// The different launches that make up a repetition: the main one, on each of its buffers, and
  /// any that complete it, such as one for an odd last element.
  std::set<int> round;
  /// Of the type that the kernel really works on.
  uint64_t element_bytes;
  /// The elements that lie before the array in its allocation: padding, or guards.
  uint64_t origin = 0;
  /// Indices of the calls of each section. Warm-ups that equal the main launch are among them.
  std::array<std::vector<size_t>, 3> calls;

  uint64_t array_bytes() const { return elements * element_bytes; }
  bool has_asked_configuration(const trace::Launch& launch) const;
  /// A kernel's fault that left the device in error, or a copy that ran past its allocation.
  const trace::Fault* fatal_fault() const;
  const trace::Call* overrunning_copy() const;
  /// It ended itself with a failure, as a program does whose own check has failed.
  bool gave_up() const;
  /// It got through its launches, and nothing stopped it but perhaps itself.
  bool is_whole() const;

 private:
  void find_main_launch();
  void find_round();
  void find_copies();
  void find_origin();
};

bool scales_anything(const trace::Launch& launch);

}  // namespace warpmark::benchmark
