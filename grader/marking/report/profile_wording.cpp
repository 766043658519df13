#include "marking/report/profile_wording.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "marking/report/wording.hpp"

namespace warpmark::report {
namespace {

using trace::Bound;
using trace::Counters;

struct BoundWords {
  const char* id;
  const char* name;
  const char* advice;
};

const BoundWords& words_of(Bound bound) {
  static constexpr std::array<BoundWords, trace::kBounds> kWords{{
      {"launch", "the launch", "starting the kernel and its blocks takes longer than their work"},
      {"latency", "latency",
       "warps mostly wait for their own loads and results, and too few others fill the gaps"},
      {"l1", "the L1 cache",
       "it serves so many loads, or so scattered ones, that keeping values in registers or shared "
       "memory would pay"},
      {"l2", "the L2 cache", "only fewer sectors make it faster"},
      {"dram", "DRAM", "only moving fewer bytes makes it faster"},
      {"shared-memory", "shared memory", "only fewer accesses and conflicts make it faster"},
      {"atomics", "atomics",
       "updates of one address take turns, so combine them in the block first"},
      {"arithmetic", "arithmetic", "only fewer or cheaper instructions make it faster"},
  }};
  return kWords.at(static_cast<size_t>(bound));
}

double ratio(uint64_t part, uint64_t whole) {
  return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

/// A misaligned start costs only a quarter more sectors, which is not worth a remark.
bool is_wasteful(const trace::Traffic& traffic) {
  return ratio(traffic.sectors, traffic.ideal_sectors) >= 1.5;
}

uint64_t waste_of(const Counters& counters) {
  return counters.sectors() - counters.ideal_sectors() + counters.bank_conflicts +
         counters.divergent_branches;
}

}  // namespace

std::vector<KernelSummary> summarize_kernels(const result::RunResult& result, size_t most) {
  std::vector<KernelSummary> kernels;
  std::map<std::string, size_t> places;
  for (const result::Launch& launch : result.launches) {
    const trace::Profile& profile = result.profiles[launch.profile];
    const auto [place, is_new] = places.try_emplace(launch.kernel, kernels.size());
    if (is_new) kernels.push_back({&launch, &profile});
    KernelSummary& kernel = kernels[place->second];
    ++kernel.launches;
    kernel.seconds += launch.seconds;
    kernel.all_alike &= launch.grid == kernel.longest->grid &&
                        launch.block == kernel.longest->block &&
                        time_text(launch.seconds) == time_text(kernel.longest->seconds);
    if (launch.seconds <= kernel.longest->seconds) continue;
    kernel.longest = &launch;
    kernel.profile = &profile;
  }
  while (kernels.size() > most)
    kernels.erase(std::ranges::min_element(kernels, {}, &KernelSummary::seconds));
  return kernels;
}

std::string range_text(const result::NamedRange& range) {
  return fmt::format("{} × {} on the host, and {} of work for the GPU", range.count,
                     time_text(range.host_seconds / static_cast<double>(range.count)),
                     time_text(range.device_seconds / static_cast<double>(range.count)));
}

std::string routine_text(const trace::Profile& profile) {
  const double flops = profile.single_flops + profile.double_flops;
  return fmt::format(
      "The time of {} is modelled from the call's sizes: {:.0f} GB/s{}.",
      profile.libraries.at(0).name, profile.cold_bytes / profile.seconds / 1e9,
      flops > 0 ? fmt::format(" and {:.0f} GFLOP/s", flops / profile.seconds / 1e9) : "");
}

std::string times_text(const KernelSummary& kernel) {
  if (kernel.all_alike)
    return fmt::format("{} × {}", kernel.launches, time_text(kernel.longest->seconds));
  return fmt::format("{}, the longest of {} launches that take {}",
                     time_text(kernel.longest->seconds), kernel.launches,
                     time_text(kernel.seconds));
}

std::string origin_text(const result::RunResult& result) {
  if (result.machine.empty()) return "Run on the CPU";
  return result.card.empty()
             ? "Simulated on a virtual " + result.machine
             : (result.launches.empty() ? "On the " : "Measured on the ") + result.card;
}

const char* id_of(Bound bound) { return words_of(bound).id; }
const char* name_of(Bound bound) { return words_of(bound).name; }

const char* id_of(trace::Occupancy::Limit limit) {
  return std::array{"threads", "blocks", "shared-memory", "registers", "grid"}.at(limit);
}

namespace {

std::string bound_text(const trace::Profile& profile) {
  const double bytes = profile.bound == Bound::Dram ? profile.dram_bytes
                       : profile.bound == Bound::L2 ? profile.l2_bytes
                                                    : 0;
  const std::string rate =
      bytes > 0 ? fmt::format(" ({:.0f} GB/s)", bytes / profile.seconds / 1e9) : "";
  return fmt::format("Bound by {}{}: {}.", name_of(profile.bound), rate,
                     words_of(profile.bound).advice);
}

std::string occupancy_text(const trace::Occupancy& occupancy) {
  const std::array<std::string, 5> reasons{
      "blocks of this size do not fill an SM evenly",
      "an SM holds only so many blocks, and these are small",
      fmt::format("each block takes {} bytes of shared memory", occupancy.shared_bytes),
      fmt::format("each thread takes {} registers", occupancy.registers),
      "the grid is too small to fill the GPU"};
  if (occupancy.reached >= 1) return "Occupancy is 100%.";
  const std::string share =
      occupancy.reached < 0.01 ? "below 1%" : fmt::format("{:.0f}%", 100 * occupancy.reached);
  return fmt::format("Occupancy is {}: {}.", share, reasons.at(occupancy.limit));
}

}  // namespace

std::string diagnosis_text(const result::RunResult& result, const trace::Profile& profile) {
  return fmt::format("{}{} {}", result.card.empty() ? "" : "By simulation: ", bound_text(profile),
                     occupancy_text(profile.occupancy));
}

bool wastes_sectors(const Counters& counters) {
  return is_wasteful(counters.loads) || is_wasteful(counters.stores) ||
         is_wasteful(counters.atomics);
}

bool has_conflicts(const Counters& counters) {
  return ratio(counters.bank_conflicts, counters.shared_requests) >= 0.25;
}

bool diverges(const Counters& counters) {
  return ratio(counters.divergent_branches, counters.branches) >= 0.4;
}

std::vector<std::string> remarks_on(const Counters& counters) {
  std::vector<std::string> remarks;
  const std::array<std::pair<const char*, const trace::Traffic&>, 3> kinds{
      {{"loads", counters.loads}, {"stores", counters.stores}, {"atomics", counters.atomics}}};
  for (const auto& [name, traffic] : kinds) {
    if (!is_wasteful(traffic)) continue;
    remarks.push_back(fmt::format(
        "Its {} are not coalesced: a warp touches {:.3g} sectors where {:.3g} would do.", name,
        ratio(traffic.sectors, traffic.requests), ratio(traffic.ideal_sectors, traffic.requests)));
  }
  if (has_conflicts(counters)) {
    const std::string passes =
        fmt::format("{:.3g}", ratio(counters.bank_conflicts, counters.shared_requests));
    remarks.push_back(fmt::format("Bank conflicts add {} pass{} to each access of shared memory.",
                                  passes, passes == "1" ? "" : "es"));
  }
  if (diverges(counters)) {
    remarks.push_back(fmt::format("A warp's threads go different ways at {:.0f}% of its branches.",
                                  100 * ratio(counters.divergent_branches, counters.branches)));
  }
  return remarks;
}

std::vector<const trace::LineProfile*> wasteful_lines(const trace::Profile& profile, size_t most) {
  // Waste that occurs only a few times in a launch does not explain its time.
  const uint64_t least = std::max<uint64_t>(profile.counters.instructions / 200, 4);
  std::multimap<uint64_t, const trace::LineProfile*, std::greater<>> by_waste;
  for (const trace::LineProfile& line : profile.lines) {
    if (line.where.line > 0 && waste_of(line.counters) >= least &&
        !remarks_on(line.counters).empty())
      by_waste.emplace(waste_of(line.counters), &line);
  }
  std::vector<const trace::LineProfile*> lines;
  for (const auto& [waste, line] : by_waste) {
    if (lines.size() < most) lines.push_back(line);
  }
  return lines;
}

std::string place_of(const trace::SourceLine& where) {
  return where.line > 0 ? place_of(result::Finding{.file = where.file, .line = where.line})
                        : "libraries";
}

}  // namespace warpmark::report
