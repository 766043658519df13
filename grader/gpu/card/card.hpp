#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sandbox/sandbox.hpp"

/// The real GPU of this machine.
namespace warpmark::card {

/// Sizes are bytes, and bandwidths bytes a second.
struct Card {
  std::string name;
  /// "GPU-...", as nvidia-smi shows it.
  std::string uuid;
  /// Empty without NVML.
  std::string driver;
  /// 90 for sm_90.
  int architecture = 0;
  double l2_bytes = 0;
  /// Peaks; the link's is for one direction. 0 where one is not known.
  double dram_bandwidth = 0;
  double link_bandwidth = 0;

  std::string bus_id;
  /// What a job needs to use it.
  fs::path library;
  std::vector<fs::path> nodes;

  /// Why a measurement would not have the card to itself; empty if it would. Waits a moment for
  /// what an earlier run has left behind.
  std::string busy_reason() const;
  /// Empty where NVML does not tell.
  std::optional<int> other_programs() const;
  /// Since the driver was loaded; 0 where the card does not tell.
  double joules_used() const;
};

/// The first card that CUDA_VISIBLE_DEVICES leaves. Throws CannotRun, with the reason.
const Card& find_card();

/// Lets the job use the card, and no other.
void admit(sandbox::Job& job, const Card& card);

}  // namespace warpmark::card
