#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sandbox/sandbox.hpp"

namespace warpmark::card {

/// Describes this machine's real GPU. Bandwidths are in bytes per second.
struct Card {
  std::string name;
  std::string uuid;
  /// The driver version is empty without NVML.
  std::string driver;
  /// The value is 90 for sm_90.
  int architecture = 0;
  double l2_bytes = 0;
  /// Bandwidths are peaks, or 0 if unknown. The link's is for one direction.
  double dram_bandwidth = 0;
  double link_bandwidth = 0;

  std::string bus_id;
  fs::path library;
  std::vector<fs::path> nodes;

  /// Returns why the card is busy, or "" if it becomes idle within about two seconds.
  std::string busy_reason() const;
  /// Returns nullopt if NVML does not report the count.
  std::optional<int> other_programs() const;
  /// Returns the energy used since the driver was loaded, or 0 if the card does not report it.
  double joules_used() const;
};

/// Returns the first card that CUDA_VISIBLE_DEVICES allows. Throws CannotRun if there is none.
const Card& find_card();

void admit(sandbox::Job& job, const Card& card);

}  // namespace warpmark::card
