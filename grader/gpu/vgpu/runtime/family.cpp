#include "gpu/vgpu/runtime/family.hpp"

#include <fmt/format.h>

#include <cstring>

#include "gpu/vgpu/launch/late_uses.hpp"
#include "gpu/vgpu/model/children.hpp"
#include "gpu/vgpu/model/profile.hpp"
#include "gpu/vgpu/run/device_runtime.hpp"
#include "gpu/vgpu/run/faults.hpp"
#include "gpu/vgpu/streams/joint_uses.hpp"

namespace warpmark::vgpu {
namespace {

using trace::Fault;

constexpr int kMostGenerations = 2000;
/// Starting a grid takes as long as so many operations do.
constexpr uint64_t kOperationsOfChild = 4000;

using StreamKey = std::array<uint64_t, 3>;

StreamKey stream_of(const Child& child, size_t number) {
  switch (child.stream) {
    case kBlockStream:
    case kLegacyStream: return {kBlockStream, child.block};
    case kThreadStream: return {kThreadStream, child.block, child.thread};
    case kOwnStream: return {kOwnStream, number};
    default: return {child.stream};
  }
}

bool never_clash(Use::Way /*one*/, Use::Way /*other*/) { return false; }

class FamilyRun {
 public:
  explicit FamilyRun(Device& device) : device_(device) {}

  Family run(const Grid& grid) {
    Done done = run_grid(grid, 0);
    family_.uses = std::move(done.uses);
    family_.seconds = done.time.seconds;
    if (grid.kernel->launches_children)
      family_.profile.seconds = std::max(family_.seconds, device_.gpu.launch_call);
    if (family_.execution.fatal_fault()) family_.uses.clear();
    return std::move(family_);
  }

 private:
  struct Done {
    Uses uses;
    WorkTime time;
  };

  void add_fault(const Fault& fault) {
    std::vector<Fault>& faults = family_.execution.faults;
    const auto known = std::ranges::find_if(faults, [&](const Fault& other) {
      return other.kind == fault.kind && other.where == fault.where && other.other == fault.other &&
             other.fatal == fault.fatal;
    });
    if (known == faults.end()) return faults.push_back(fault);
    known->count += fault.count;
  }

  void add_to_family(const Grid& grid, const Execution& execution, const trace::Profile& profile) {
    for (Fault fault : execution.faults) {
      fault.detail =
          fmt::format("{}, in a grid of {} that it led to", fault.detail, grid.kernel->name);
      add_fault(fault);
    }
    Execution& all = family_.execution;
    all.output += execution.output;
    all.error_output += execution.error_output;
    all.operations += execution.operations + kOperationsOfChild;
    for (const auto& [index, footprint] : execution.footprints)
      all.footprints.try_emplace(index, footprint).first->second.include(footprint);
    add_child_profile(family_.profile, profile);
  }

  Done run_grid(const Grid& grid, int generation) {
    const uint64_t spent = family_.execution.operations;
    const trace::Settings& settings = device_.settings;
    if (generation > kMostGenerations || spent > settings.launch_budget)
      throw Endless(fmt::format("the kernel {} and those that it led to went on launching more",
                                grid.kernel->name));
    LateUses late(*grid.kernel);
    const bool watches = grid.kernel->launches_children && !settings.fast;
    Launcher::Outcome outcome = device_.launcher.run(
        grid, {settings.launch_budget, settings.block_budget}, watches ? &late : nullptr);
    const std::vector<Child> children = std::move(outcome.execution.children);
    const bool has_event_waits = outcome.execution.has_event_waits;
    const Work work(grid, outcome.execution);
    const Estimate estimate = estimate_launch(device_.gpu, work);
    trace::Profile profile = profile_of(device_.gpu, grid, outcome.execution, work, estimate);
    if (generation == 0) {
      family_.execution = std::move(outcome.execution);
      family_.profile = std::move(profile);
    } else {
      add_to_family(grid, outcome.execution, profile);
    }
    Done done{
        std::move(outcome.uses),
        {estimate.seconds, estimate.seconds * std::min(work.blocks / work.resident_blocks, 1.0)}};
    if (!children.empty())
      run_children(grid, children, has_event_waits, late, generation + 1, done);
    return done;
  }

  Done copy_or_fill(const Grid& parent, const Child& child) {
    const Region* target = device_.memory.find(child.target);
    const Region* source = child.fills ? target : device_.memory.find(child.source);
    if (child.bytes == 0) return {};
    if (!target || !source || !target->covers(child.target, child.bytes) ||
        (!child.fills && !source->covers(child.source, child.bytes))) {
      add_fault({Fault::OutOfBounds, parent.kernel->notes[child.op].where,
                 fmt::format("{} queued a copy or fill of {} bytes that leaves its allocation",
                             name_thread(parent, child.block, child.thread), child.bytes),
                 1, true});
      return {};
    }
    const double seconds = device_seconds(device_.gpu, child.bytes * (child.fills ? 1 : 2));
    Done done{{{*target, Use::Write, ByteSet({child.target, child.target + child.bytes})}},
              {seconds, seconds - device_.gpu.launch_start}};
    if (child.fills) {
      std::memset(target->at(child.target), static_cast<int>(child.source), child.bytes);
    } else {
      std::memmove(target->at(child.target), source->at(child.source), child.bytes);
      done.uses.push_back(
          {*source, Use::Read, ByteSet({child.source, child.source + child.bytes})});
    }
    define_written(device_.memory, done.uses);
    if (device_.settings.fast) done.uses.clear();
    return done;
  }

  Done run_child(const Grid& parent, const Child& child, int generation) {
    if (!child.refusal.empty()) {
      const trace::SourceLine& where = parent.kernel->notes[child.op].where;
      if (family_.refusals.empty())
        family_.refusals.push_back(
            fmt::format("A launch by the kernel {}, at line {}, was refused: {}.",
                        parent.kernel->name, where.line, child.refusal));
      return {};
    }
    if (family_.execution.fatal_fault()) return {};
    if (!child.grid.kernel) return copy_or_fill(parent, child);
    Grid grid = child.grid;
    grid.resident_blocks = std::max<uint64_t>(device_.resident_blocks(grid), 1);
    return run_grid(grid, generation);
  }

  void run_children(const Grid& parent, const std::vector<Child>& children, bool has_event_waits,
                    LateUses& late, int generation, Done& done) {
    const auto line_of = [&](uint32_t op) { return parent.kernel->notes[op].where; };
    struct Stream {
      const Child* first = nullptr;
      std::vector<Uses> uses;
      std::vector<WorkTime> times;
    };
    std::map<StreamKey, Stream> streams;
    for (size_t number = 0; const Child& child : children) {
      if (child.stream != kTailStream) {
        Done own = run_child(parent, child, generation);
        if (const LateUses::Access* access = late.race_with(number, own.uses))
          add_fault({Fault::DataRace, line_of(access->op),
                     "a thread used memory that a grid launched before may still be using", 1,
                     false, line_of(child.op), Fault::Grid,
                     "A kernel does not wait for the grids that it launches. Leave what follows to "
                     "a launch into cudaStreamTailLaunch, or to the host."});
        Stream& stream =
            streams.try_emplace(stream_of(child, number), Stream{&child}).first->second;
        stream.uses.push_back(std::move(own.uses));
        stream.times.push_back(own.time);
      }
      ++number;
    }
    std::vector<Uses> parties;
    std::vector<const Child*> firsts;
    std::vector<std::vector<WorkTime>> times;
    for (auto& [key, stream] : streams) {
      parties.push_back(JointUses(stream.uses, never_clash).uses);
      firsts.push_back(stream.first);
      times.push_back(std::move(stream.times));
    }
    JointUses siblings(parties, has_event_waits ? never_clash : relatives_clash);
    if (siblings.clash) {
      const Child& one = *firsts[siblings.clash->parties[0]];
      const Child& other = *firsts[siblings.clash->parties[1]];
      add_fault({Fault::DataRace, line_of(other.op),
                 fmt::format("the grids that {} and {} launched use byte {} of an allocation of {} "
                             "bytes, and one writes it, with nothing to order the two",
                             name_thread(parent, one.block, one.thread),
                             name_thread(parent, other.block, other.thread),
                             siblings.clash->address - siblings.clash->memory.address,
                             siblings.clash->memory.bytes),
                 1, false, line_of(one.op), Fault::Grid,
                 "Only launches of one block into one stream follow each other. Give each grid its "
                 "own part, or use atomics."});
    }
    std::vector<Uses> all{std::move(done.uses), std::move(siblings.uses)};
    std::vector<WorkTime> tails;
    for (const Child& child : children) {
      if (child.stream != kTailStream) continue;
      Done own = run_child(parent, child, generation);
      all.push_back(std::move(own.uses));
      tails.push_back(own.time);
    }
    done = {JointUses(all, never_clash).uses, time_with_children(done.time, times, tails)};
  }

  Device& device_;
  Family family_;
};

}  // namespace

Family run_family(Device& device, const Grid& grid) { return FamilyRun(device).run(grid); }

}  // namespace warpmark::vgpu
