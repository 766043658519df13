#include "gpu/vgpu/runtime/replay.hpp"

#include <algorithm>
#include <cstring>
#include <future>

#include "gpu/trace/seeded.hpp"
#include "gpu/vgpu/launch/launcher.hpp"
#include "support/random.hpp"

namespace warpmark::vgpu {
namespace {

using trace::Effect;
using trace::ElementType;

template <class Work>
auto in_parts(uint64_t count, unsigned cores, Work work) {
  std::vector<std::future<decltype(work(0, 0))>> parts;
  for (unsigned core = 0; core < cores; ++core) {
    parts.push_back(std::async(core == 0 ? std::launch::deferred : std::launch::async, work,
                               count * core / cores, count * (core + 1) / cores));
  }
  return parts;
}

bool scales_anything(const Effect& effect) {
  return std::ranges::any_of(effect.runs, [](const Effect::Run& run) {
    return run.power >= 0 || run.power == Effect::kRounded;
  });
}

}  // namespace

Replay::Replay(Grid grid, const Memory& memory) : grid_(std::move(grid)) {
  for (const auto& [address, region] : memory.regions()) {
    if (!region.data) continue;
    regions_.push_back(region);
    if (region.bytes <= trace::kMostCopiedBytes)
      contents_[region.index].assign(reinterpret_cast<const char*>(region.data), region.bytes);
  }
}

void Replay::observe(const Execution& execution) {
  for (const auto& [index, footprint] : execution.footprints) {
    if (footprint.written.bytes() == 0 || footprint.region.bytes <= target_.bytes) continue;
    target_ = footprint.region;
    source_ = footprint.read.bytes() > 0 ? target_ : Region{};
  }
  for (const auto& [index, footprint] : execution.footprints) {
    if (source_.bytes == 0 && footprint.read.bytes() > 0 && footprint.region.bytes == target_.bytes)
      source_ = footprint.region;
  }
  for (size_t i = 0; i < execution.counts.size(); ++i) {
    if (execution.counts[i].executions == 0) continue;
    has_doubles_ |= grid_.kernel->notes[i].unit == Unit::Double;
    has_singles_ |= grid_.kernel->notes[i].unit == Unit::Single;
    const Op& op = grid_.kernel->ops[i];
    if (op.access != AccessKind::Store) continue;
    widest_store_ = std::max(widest_store_, op.bytes);
    stores_wide_values_ |= op.bytes == op.elements * sizeof(double);
  }
}

template <class T>
Effect Replay::run_as(ElementType type, const trace::Settings& settings, unsigned cores) const {
  Memory memory;
  // The arrays are allocated first, so that they reuse the pages of the program's own arrays.
  std::vector<Region> regions = regions_;
  std::stable_partition(regions.begin(), regions.end(), [&](const Region& region) {
    return region.index == source_.index || region.index == target_.index;
  });
  for (const Region& region : regions) {
    std::byte* data = memory.recreate(region, region.index).data;
    const auto content = contents_.find(region.index);
    if (content != contents_.end()) std::memcpy(data, content->second.data(), region.bytes);
  }
  auto* const source = reinterpret_cast<T*>(memory.regions().at(source_.address).data);
  auto* const target = reinterpret_cast<T*>(memory.regions().at(target_.address).data);
  const uint64_t count = target_.bytes / sizeof(T);
  const trace::SeededArray<T> array{scramble(settings.seed), settings.replay_factor,
                                    source == target};
  const auto fill = [=](uint64_t begin, uint64_t end) {
    for (uint64_t i = begin; i < end; ++i) target[i] = array.held(source[i] = array.before(i));
  };
  for (auto& part : in_parts(count, cores, fill)) part.get();

  Launcher(memory, false, cores).run(grid_, {settings.launch_budget});

  const auto classify = [=](uint64_t begin, uint64_t end) {
    std::vector<Effect::Run> runs;
    array.classify({target + begin, target + end}, begin, runs);
    return runs;
  };
  Effect effect{type, sizeof(T), source_.index, target_.index};
  for (auto& part : in_parts(count, cores, classify)) {
    const std::vector<Effect::Run> runs = part.get();
    if (effect.scattered) continue;
    for (const Effect::Run& run : runs) append_run(effect.runs, run);
    effect.scattered = runs.size() > trace::kMostEffectRuns;
  }
  return effect;
}

Effect Replay::run(const trace::Settings& settings, unsigned cores) const {
  if (source_.bytes == 0) return {};
  // Only types that the kernel's instructions allow are tried, since others can match by chance.
  using Attempt = std::pair<decltype(&Replay::run_as<double>), ElementType>;
  std::vector<Attempt> attempts;
  if (has_doubles_ || stores_wide_values_ || !has_singles_)
    attempts.emplace_back(&Replay::run_as<double>, ElementType::Double);
  if (has_singles_) attempts.emplace_back(&Replay::run_as<float>, ElementType::Float);
  if (!has_singles_ && !has_doubles_) {
    attempts.push_back(widest_store_ == 4 ? Attempt(&Replay::run_as<int32_t>, ElementType::Int32)
                                          : Attempt(&Replay::run_as<int64_t>, ElementType::Int64));
  }
  Effect first;
  for (const auto& [attempt, type] : attempts) {
    Effect effect = (this->*attempt)(type, settings, cores);
    if (scales_anything(effect)) return effect;
    if (first.type == ElementType::None) first = std::move(effect);
  }
  return first;
}

}  // namespace warpmark::vgpu
