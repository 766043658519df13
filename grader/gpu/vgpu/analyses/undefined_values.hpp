#pragma once

#include <span>

#include "gpu/vgpu/analyses/origins.hpp"
#include "gpu/vgpu/value_flow.hpp"

namespace warpmark::vgpu {

/// Follows the values of unwritten local variables, and of shuffles from lanes that have none,
/// through registers, local and shared memory. Such a value is a fault only once it reaches global
/// memory, an address or a branch. A warp is watched only where it may meet one.
class UndefinedValues final : public Observer {
 public:
  explicit UndefinedValues(const Kernel& kernel) : kernel_(kernel) {}

  bool sees(const Op& op) const override;
  void on_block_start(Block& block) override;
  void on_step(Warp& warp, const Op& op, Mask lanes) override;
  void on_collective(Warp& warp, std::span<const Group> groups) override;
  void on_access(Warp& warp, const Op& op, const Request& request) override;

 private:
  struct Undefined {
    Mask lanes = 0;
    std::array<Origin, kLanes> origins{};

    Origin at(unsigned lane) const { return has_lane(lanes, lane) ? origins[lane] : kDefined; }
    void set(unsigned lane, Origin origin) {
      lanes = (lanes & ~lane_bit(lane)) | (origin == kDefined ? 0 : lane_bit(lane));
      origins[lane] = origin;
    }
  };

  struct WarpValues {
    std::vector<Undefined> registers;
    std::array<std::vector<Origin>, kLanes> local;
    bool has_spread = true;
  };

  struct BlockState {
    std::vector<WarpValues> warps;
    std::vector<Origin> shared;
  };

  struct Visit {
    Warp& warp;
    const Op& op;
    const ValueStep& step;
    WarpValues& values;
    Mask active;

    const Undefined& source(size_t index) const { return values.registers[step.sources[index]]; }
  };

  /// `origins` is null if the access goes to global memory or is out of bounds.
  struct Target {
    std::vector<Origin>* origins = nullptr;
    size_t offset = 0;
  };

  void start_warp(Warp& warp);
  Visit visit_of(Warp& warp, const Op& op, Mask active);
  static void spread(Warp& warp, WarpValues& values);
  static void write(const Visit& visit, uint32_t index, const Undefined& result);
  void report(const Visit& visit, uint32_t index, Mask lanes, const char* action);
  bool settles(const Visit& visit, size_t source, unsigned lane) const;
  Origin result_of(const Visit& visit, unsigned lane);
  void compute(const Visit& visit);
  void shuffle(const Visit& visit, const Undefined& offered, Mask present);

  Target target_of(const Visit& visit, unsigned lane);
  void load(const Visit& visit);
  void store(const Visit& visit);
  void leak(const Visit& visit, uint32_t index, unsigned lane);
  void begin_frame(std::vector<Origin>& local, const DeviceFunction& function,
                   uint64_t frame) const;
  void call(const Visit& visit, unsigned lane) const;
  void return_from_call(const Visit& visit, unsigned lane) const;

  const Kernel& kernel_;
  Origins origins_;
  std::vector<BlockState> block_states_;
};

}  // namespace warpmark::vgpu
