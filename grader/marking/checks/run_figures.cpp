#include "marking/checks/run_figures.hpp"

#include "marking/checks/kernel_totals.hpp"
#include "marking/checks/timed_work.hpp"

namespace warpmark::checks {

std::map<std::string, models::Quantity> figures_of(const evidence::Run& run,
                                                   const std::string& kernel) {
  using models::kBytes;
  using trace::Counters;
  const KernelTotals totals(run, KernelTotals::CountEach, kernel);
  std::map<std::string, models::Quantity> figures{
      {"launches", {static_cast<double>(totals.profiles.size())}},
      {"time", {TimedWork(run).seconds, models::kTime}},
      {"kernel_time", {totals.seconds, models::kTime}},
      {"instructions", {totals.sum(&Counters::instructions)}},
      {"branches", {totals.sum(&Counters::branches)}},
      {"divergent_branches", {totals.sum(&Counters::divergent_branches)}},
      {"sectors", {totals.sum(&Counters::sectors)}},
      {"ideal_sectors", {totals.sum(&Counters::ideal_sectors)}},
      {"load_sectors", {totals.sum([](const Counters& each) { return each.loads.sectors; })}},
      {"store_sectors", {totals.sum([](const Counters& each) { return each.stores.sectors; })}},
      {"atomic_requests", {totals.sum([](const Counters& each) { return each.atomics.requests; })}},
      {"shared_requests", {totals.sum(&Counters::shared_requests)}},
      {"bank_conflicts", {totals.sum(&Counters::bank_conflicts)}},
      {"flops", {0, models::kFlops}},
      {"shared_bytes", {0, kBytes}},
      {"registers", {}},
      {"threads", {}},
      {"blocks", {}},
      {"occupancy", {totals.longest ? totals.longest_profile->occupancy.reached : 0}},
      {"copies", {}},
      {"uploaded", {0, kBytes}},
      {"downloaded", {0, kBytes}},
      {"allocated", {0, kBytes}}};
  const auto raise = [&](const char* name, double value) {
    figures.at(name).value = std::max(figures.at(name).value, value);
  };
  for (const trace::Profile* profile : totals.profiles) {
    figures.at("flops").value += profile->single_flops + profile->double_flops;
    raise("shared_bytes", profile->occupancy.shared_bytes);
    raise("registers", profile->occupancy.registers);
  }
  for (const trace::Launch& launch : run.trace.launches) {
    if (!kernel.empty() && launch.kernel != kernel) continue;
    raise("threads", static_cast<double>(trace::volume(launch.block)));
    raise("blocks", static_cast<double>(trace::volume(launch.grid)));
  }
  for (const trace::Call& call : run.trace.calls) {
    const auto bytes = static_cast<double>(call.bytes);
    if (call.kind == trace::CallKind::Allocate && call.error == 0)
      figures.at("allocated").value += bytes;
    if (!call.is_transfer()) continue;
    figures.at("copies").value += 1;
    figures.at(call.kind == trace::CallKind::Upload ? "uploaded" : "downloaded").value += bytes;
  }
  figures["copied"] = figures.at("uploaded") + figures.at("downloaded");
  return figures;
}

}  // namespace warpmark::checks
