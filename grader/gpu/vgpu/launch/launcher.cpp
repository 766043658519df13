#include "gpu/vgpu/launch/launcher.hpp"

#include <set>

#include "gpu/vgpu/analyses/analyses.hpp"
#include "gpu/vgpu/streams/joint_uses.hpp"

namespace warpmark::vgpu {
namespace {

/// With page tables and definedness bits added, the shadow stays within three times the memory.
constexpr double kShadowPerByte = 2.8;
/// Small programs need more shadow than that ratio gives, above all for shared memory.
constexpr uint64_t kLeastShadowBytes = uint64_t{32} << 20;
constexpr uint64_t kMostBackupBytes = uint64_t{512} << 20;

struct Watchers {
  std::optional<LaunchUses> uses;
  std::optional<Analyses> analyses;
  std::optional<Backup::Saver> saver;
};

/// A deferred atomic would have come too late for a plain access, even by its own thread.
bool mixes_atomics(const Uses& uses) {
  return std::ranges::any_of(uses, [&](const Use& atomic) {
    return atomic.is_atomic() && std::ranges::any_of(uses, [&](const Use& plain) {
             return !plain.is_atomic() && atomic.bytes.first_in_common(plain.bytes);
           });
  });
}

/// Observers are not shown the reads of constant memory.
void add_constants(const Execution& execution, Uses& uses) {
  std::set<uint64_t> seen;
  for (const Use& use : uses) seen.insert(use.memory.address);
  for (const auto& [index, footprint] : execution.footprints) {
    if (!seen.contains(footprint.region.address) && footprint.read.bytes() > 0)
      uses.push_back(
          {footprint.region, Use::Read, ByteSet({footprint.read.begin, footprint.read.end})});
  }
}

}  // namespace

void define_written(const Memory& memory, const Uses& uses) {
  for (const Use& use : uses) {
    const Region* region = memory.find(use.memory.address);
    if (!use.writes() || !region || !region->defined) continue;
    for (const auto& [begin, end] : use.bytes.ranges())
      region->defined->define(begin - region->address, end - begin);
  }
}

bool Launcher::may_share(const Grid& grid) const {
  const Kernel& kernel = *grid.kernel;
  const auto next_trial = next_trials_.find(&kernel);
  return !kernel.blocks_communicate && grid.cluster_size() == 1 && trace::volume(grid.blocks) > 1 &&
         (next_trial == next_trials_.end() || operations_ >= next_trial->second) &&
         !(analyses_ && AtomicWidths(grid).may_differ());
}

std::optional<Launcher::Outcome> Launcher::attempt(const Grid& grid, Budget budget, unsigned cores,
                                                   Observer* further) {
  const Kernel& kernel = *grid.kernel;
  const bool is_trial = cores > 1 && (analyses_ || kernel.accumulates);
  const auto shadow_bytes =
      std::max(static_cast<uint64_t>(kShadowPerByte *
                                     static_cast<double>(memory_.addressable_bytes()) / cores),
               kLeastShadowBytes);
  Backup backup;
  std::vector<std::unique_ptr<Watchers>> watchers(cores);
  std::vector<Uses> uses(cores);
  const auto begin = [&](unsigned worker) {
    Watchers& own = *(watchers[worker] = std::make_unique<Watchers>());
    std::vector<Observer*> observers;
    if (!analyses_ && !is_trial) return observers;
    LaunchUses& used = own.uses.emplace(kernel);
    if (analyses_)
      observers = own.analyses.emplace(grid, pools_[worker], shadow_bytes, used).observers();
    observers.push_back(&used);
    if (is_trial)
      observers.push_back(
          &own.saver.emplace(backup, kernel, stores_[worker],
                             Backup::Allowance{operations_ / cores, kMostBackupBytes / cores}));
    if (further) observers.push_back(further);
    return observers;
  };
  const auto end = [&](unsigned worker) {
    if (watchers[worker]->uses) uses[worker] = watchers[worker]->uses->collect();
  };
  Outcome outcome{execute(grid, memory_, budget, {cores, is_trial, begin, end})};
  std::erase(watchers, nullptr);
  outcome.workers = watchers.size();
  const bool has_forgotten = std::ranges::any_of(
      watchers, [](const auto& own) { return own->analyses && own->analyses->has_forgotten(); });
  bool has_failed = outcome.execution.gave_up || (is_trial && has_forgotten);
  if (outcome.workers == 1) {
    outcome.uses = std::move(uses.front());
  } else if (!has_failed) {
    JointUses joint(uses, ways_conflict);
    has_failed = joint.clash || (kernel.accumulates && mixes_atomics(joint.uses));
    outcome.uses = std::move(joint.uses);
  }
  if (has_failed) {
    for (size_t worker = 0; worker < outcome.workers; ++worker) stores_[worker].restore();
    // What is wrong with a kernel will most likely be wrong again.
    const bool may_fit_later =
        backup.ran_out && operations_ * Backup::Allowance::kBytesPerOperation < kMostBackupBytes;
    next_trials_[&kernel] = may_fit_later ? 2 * operations_ : UINT64_MAX;
    return std::nullopt;
  }
  operations_ += outcome.execution.operations;
  has_forgotten_ |= has_forgotten;
  return outcome;
}

Launcher::Outcome Launcher::run(const Grid& grid, Budget budget, Observer* further) {
  std::optional<Outcome> outcome;
  if (cores_ > 1 && !further && may_share(grid)) outcome = attempt(grid, budget, cores_, nullptr);
  if (!outcome) outcome = attempt(grid, budget, 1, further);
  Outcome done = std::move(outcome).value();
  if (!analyses_ || done.execution.fatal_fault()) {
    done.uses.clear();
  } else {
    define_written(memory_, done.uses);
    add_constants(done.execution, done.uses);
  }
  return done;
}

}  // namespace warpmark::vgpu
