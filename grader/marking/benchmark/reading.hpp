#pragma once

#include <array>
#include <set>
#include <vector>

#include "execution/evidence/run.hpp"
#include "marking/benchmark/workload.hpp"

namespace warpmark::benchmark {

enum Section { kUpload, kCompute, kDownload };
inline constexpr std::array kSections{kUpload, kCompute, kDownload};
const char* name_of(Section section);

/// A reading sorts one run's calls into the benchmark's sections, apart from warm-ups and checks.
struct Reading {
  Reading(const evidence::Run& evidence, const Workload& workload,
          const spec::Arguments& arguments);

  const evidence::Run& run;
  const trace::Trace& trace;
  /// These four are the values that the program's arguments ask for.
  uint64_t elements;
  uint64_t repetitions;
  uint64_t blocks;
  uint64_t threads;

  /// The main launch does the work. It is null if the program attempted no launch.
  const trace::Launch* main = nullptr;
  /// This is the index of the last call that made the main launch.
  size_t main_call = 0;
  bool rejected = false;
  /// One repetition consists of these distinct launches: the main one on each of its buffers, and
  /// any that complete it, such as one for an odd last element.
  std::set<int> round;
  /// The size is that of the type the kernel really uses, which may not be the one asked for.
  uint64_t element_bytes;
  /// This many padding or guard elements precede the array in its allocation.
  uint64_t origin = 0;
  /// These are call indices by section. They include warm-ups that equal the main launch.
  std::array<std::vector<size_t>, 3> calls;

  uint64_t array_bytes() const { return elements * element_bytes; }
  bool has_asked_configuration(const trace::Launch& launch) const;
  const trace::Fault* fatal_fault() const;
  const trace::Call* overrunning_copy() const;
  /// Returns true if the program exited with an error or aborted, as after a failed check.
  bool gave_up() const;
  /// Returns true if the program completed its launches and ended by itself, even with an error.
  bool is_whole() const;

 private:
  void find_main_launch();
  void find_round();
  void find_copies();
  void find_origin();
};

bool scales_anything(const trace::Launch& launch);

}  // namespace warpmark::benchmark
