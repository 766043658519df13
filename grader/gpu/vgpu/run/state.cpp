#include "gpu/vgpu/run/state.hpp"

namespace warpmark::vgpu {

void OpCounts::add(const OpCounts& other) {
  for (const auto counter :
       {&OpCounts::executions, &OpCounts::idle_lanes, &OpCounts::splits, &OpCounts::global_requests,
        &OpCounts::sectors, &OpCounts::ideal_sectors, &OpCounts::cache_lines,
        &OpCounts::cache_passes, &OpCounts::shared_requests, &OpCounts::shared_passes,
        &OpCounts::bank_conflicts, &OpCounts::collisions, &OpCounts::constant_passes,
        &OpCounts::remote_requests}) {
    this->*counter += other.*counter;
  }
}

}  // namespace warpmark::vgpu
