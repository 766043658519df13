#include "gpu/vgpu/analyses/analyses.hpp"

#include "gpu/vgpu/analyses/async_copies.hpp"
#include "gpu/vgpu/analyses/atomic_widths.hpp"
#include "gpu/vgpu/analyses/races.hpp"
#include "gpu/vgpu/analyses/undefined_values.hpp"
#include "gpu/vgpu/analyses/unwritten.hpp"

namespace warpmark::vgpu {
namespace {

/// With page tables and definedness bits added, the shadow stays within three times the memory.
constexpr double kShadowPerByte = 2.8;
/// Small programs need more shadow than that ratio gives, above all for shared memory.
constexpr uint64_t kLeastShadowBytes = uint64_t{32} << 20;

}  // namespace

Execution Analyses::execute(const Grid& grid, Memory& memory, Budget budget, Observer* further) {
  const auto allowed =
      static_cast<uint64_t>(kShadowPerByte * static_cast<double>(memory.addressable_bytes()));
  Races races(grid, pool_, std::max(allowed, kLeastShadowBytes));
  UnwrittenReads unwritten(*grid.kernel);
  AsyncCopies copies(grid, races.order());
  UndefinedValues undefined(*grid.kernel);
  AtomicWidths widths(grid);
  std::vector<Observer*> observers{&races, &unwritten};
  // The copies go first, so that an early read is reported as such and not as a plain race.
  if (grid.kernel->has_async_copies) observers.insert(observers.begin(), &copies);
  if (grid.kernel->values) observers.push_back(&undefined);
  if (widths.may_differ()) observers.push_back(&widths);
  if (further) observers.push_back(further);
  Execution execution = vgpu::execute(grid, memory, budget, 1, observers);
  has_forgotten_ |= races.has_forgotten();
  return execution;
}

}  // namespace warpmark::vgpu
