// The assembler predicates short branches, unrolls short loops, and merges or drops loads.
#include "gpu/vgpu/decode/costs.hpp"

#include <algorithm>
#include <set>

#include "gpu/vgpu/decode/known_loops.hpp"
#include "gpu/vgpu/decode/operands.hpp"
#include "gpu/vgpu/decode/origins.hpp"
#include "gpu/vgpu/decode/schedule.hpp"

namespace warpmark::vgpu {
namespace {

constexpr float kMostPredicated = 7.5;
constexpr size_t kMostUnrolled = 62;
constexpr int kUnrolling = 4;
/// Lanes that may part are given a place to meet again.
constexpr float kDivergentBranch = 2.5;

class CostEstimator {
 public:
  CostEstimator(const ptx::Function& function, const Flow& flow,
                const std::vector<std::vector<Decoded>>& blocks,
                const std::vector<RegisterUse>& uses, Kernel& kernel)
      : flow_(flow.blocks),
        blocks_(blocks),
        uses_(uses),
        kernel_(kernel),
        schedule_(uses.size(), kernel),
        entries_(blocks.size()),
        starts_loop_(blocks.size()) {
    for (size_t block = 0; block < flow_.size(); ++block) {
      for (const size_t next : flow_[block].successors()) {
        ++entries_[next];
        if (next > block) continue;
        starts_loop_[next] = true;
        if (auto path = path_through_loop(function, flow, next); !path.empty())
          unrolled_whole_[next] = std::move(path);
      }
    }
  }

  void run() {
    for (size_t block = 0; block < flow_.size(); ++block) {
      if (const auto whole = unrolled_whole_.find(block); whole != unrolled_whole_.end()) {
        add_path(whole->second, true, true);
        block = std::ranges::max(whole->second);
        continues_stretch_ = block + 1 < flow_.size() && entries_[block + 1] == 1;
        continue;
      }
      if (!continues_stretch_) begin_stretch();
      if (starts_loop_[block]) {
        schedule_.pass_loop_boundary();
        addresses_.clear();
      }
      const size_t arms = predicated_arms(block);
      add_path(std::vector(is_unrolled(block) ? kUnrolling : 1, block), arms > 0, false);
      for (size_t arm = block + 1; arm <= block + arms; ++arm) {
        add_path({arm}, false, false);
        for (const Decoded& each : blocks_[arm])
          cost_of(each).issued_with = blocks_[block].back().first;
      }
      block += arms;
      continues_stretch_ = arms > 0 && flow_[block].next == block + 1 && entries_[block + 1] == 2;
      if (std::min(flow_[block].taken, flow_[block].next) <= block) schedule_.pass_loop_boundary();
    }
  }

 private:
  /// An address is a number of bytes past a root, which stands for a value of a register.
  using Address = std::pair<uint64_t, int64_t>;
  static constexpr uint64_t kNumber = 0;

  uint32_t main_of(const Decoded& decoded) const {
    const auto notes = kernel_.notes.begin();
    return static_cast<uint32_t>(
        std::ranges::max_element(notes + decoded.first, notes + decoded.end, {}, &OpNotes::unit) -
        notes);
  }
  Cost& cost_of(const Decoded& decoded) const { return kernel_.notes[main_of(decoded)].cost; }
  Expansion expansion_for(const Decoded& decoded) const {
    const uint32_t main = main_of(decoded);
    return expansion_of(*decoded.instruction, kernel_.ops[main], kernel_.notes[main], uses_);
  }

  void begin_stretch() {
    schedule_.begin_stretch();
    loaded_.clear();
    divisors_.clear();
  }

  /// Returns how many of the blocks after a branch become predicated instructions.
  size_t predicated_arms(size_t block) const {
    const auto [near, far] = std::minmax(flow_[block].taken, flow_[block].next);
    if (near != block + 1 || far == Flow::kNone) return 0;
    const bool has_two = flow_[near].next != far;
    if (has_two && (far != near + 1 || flow_[far].next != flow_[near].next)) return 0;
    float instructions = 0;
    std::set<AccessKind> far_accesses;
    for (size_t arm = near; arm <= (has_two ? far : near); ++arm) {
      if (entries_[arm] != 1 || flow_[arm].taken != Flow::kNone) return 0;
      for (const Decoded& each : blocks_[arm]) {
        const Expansion expansion = expansion_for(each);
        if (expansion.cost.unit == Unit::Control || expansion.branches) return 0;
        instructions += expansion.cost.instructions;
        const Op& op = kernel_.ops[main_of(each)];
        if (op.bytes > 0 && op.space == ptx::Space::Global) far_accesses.insert(op.access);
      }
    }
    return instructions > kMostPredicated || far_accesses.size() > 1 ? 0 : has_two ? 2 : 1;
  }

  bool is_own_loop(size_t block) const {
    return flow_[block].taken != Flow::kNone &&
           (flow_[block].taken == block || flow_[block].next == block);
  }
  Spread spread_of_condition(size_t block) const {
    const ptx::Operand& guard = *flow_[block].branch->guard;
    return guard.kind == ptx::Operand::Register ? uses_[guard.value].spread : Spread::Known;
  }

  bool is_unrolled(size_t block) const {
    const std::vector<Decoded>& body = blocks_[block];
    const auto prevents = [](const Decoded& each) {
      return each.instruction->stays_rolled ||
             is_one_of(*each.instruction, {"bar", "barrier", "atom", "red", "call", "shfl", "wmma",
                                           "wgmma", "mma", "tex"});
    };
    return is_own_loop(block) && body.size() <= kMostUnrolled &&
           spread_of_condition(block) != Spread::Varying && std::ranges::none_of(body, prevents) &&
           std::ranges::any_of(body,
                               [](const Decoded& each) { return is_step(*each.instruction); });
  }

  Address address_in(const ptx::Operand& operand) {
    if (operand.kind == ptx::Operand::Integer)
      return {kNumber, static_cast<int32_t>(operand.value)};
    if (operand.kind != ptx::Operand::Register)
      return {std::hash<std::string>{}(operand.name) + operand.value, 0};
    const auto [known, is_new] = addresses_.try_emplace(operand.value, roots_, 0);
    roots_ += is_new ? 1 : 0;
    return known->second;
  }

  void follow_addresses(const ptx::Instruction& instruction) {
    const std::vector<ptx::Operand>& operands = instruction.operands;
    const bool adds = instruction.opcode.starts_with("add.s") && operands.size() == 3;
    if ((adds || instruction.opcode.starts_with("mov.u")) && !instruction.guard &&
        operands[0].kind == ptx::Operand::Register && operands[1].kind != ptx::Operand::List) {
      const Address one = address_in(operands[1]);
      const Address other = adds ? address_in(operands[2]) : Address{kNumber, 0};
      if (one.first == kNumber || other.first == kNumber) {
        addresses_[operands[0].value] = {one.first + other.first, one.second + other.second};
        return;
      }
    }
    for (const size_t written : registers_written(instruction)) {
      addresses_.erase(written);
      divisors_.erase(written);
    }
  }

  /// Neighbouring words come by one load if they are known aligned: 16 bytes of shared memory, or 8
  /// of constants.
  void merge_load(const ptx::Operand& place, const Op& op, bool is_unrolled, Cost& cost) {
    const bool is_shared = op.space == ptx::Space::Shared;
    const int bits = is_shared ? 4 : 3;
    const ptx::Operand& base = place.items[0];
    const auto [root, past] = address_in(base);
    const int64_t offset = past + place.offset;
    const RegisterUse use = base.kind == ptx::Operand::Register ? uses_[base.value] : RegisterUse{};
    const bool is_aligned = (is_unrolled ? use.zero_bits_at_first : use.zero_bits) >= bits;
    const auto neighbour = loaded_.lower_bound({root, offset >> bits << bits});
    const bool has_neighbour = neighbour != loaded_.end() && neighbour->first == root &&
                               neighbour->second >> bits == offset >> bits;
    const bool is_repeated = !loaded_.emplace(root, offset).second;
    if (!is_repeated && !(has_neighbour && is_aligned && op.bytes >= 4)) return;
    cost.instructions = cost.on_unit = 0;
    // Four words that a whole warp shares take two passes.
    cost.share_of_passes = is_repeated || !is_shared ? 0 : 1.F / 3;
  }

  /// Leaves out what the instructions before it in its stretch make needless.
  Expansion in_context(const Decoded& decoded, size_t block, bool is_unrolled) {
    const ptx::Instruction& instruction = *decoded.instruction;
    const Op& op = kernel_.ops[main_of(decoded)];
    Expansion expansion = expansion_for(decoded);
    Cost& cost = expansion.cost;
    const bool loads = is_one_of(instruction, {"ld"}) && cost.unit == Unit::Memory;
    if (loads && (op.space == ptx::Space::Shared || op.space == ptx::Space::Const) &&
        kernel_.notes[op.index].access.sharing == Sharing::Plain)
      merge_load(instruction.operands[1], op, is_unrolled, cost);
    if ((cost.unit == Unit::Control && op.control != Control::Branch) ||
        (cost.unit == Unit::Memory && op.access != AccessKind::Load &&
         op.space != ptx::Space::Global))
      loaded_.clear();
    if (loads && op.space == ptx::Space::Const) {
      // A constant at a known address is an operand, once a loop of known length is unrolled.
      const ptx::Operand& base = instruction.operands[1].items[0];
      if (base.kind != ptx::Operand::Register ||
          (uses_[base.value].spread == Spread::Known &&
           (!is_own_loop(block) || spread_of_condition(block) == Spread::Known)))
        expansion = {{.unit = Unit::Memory, .instructions = 0.3F, .share_of_passes = 0}};
    }
    // Most of a division of integers is the divisor's reciprocal.
    if (cost.unit == Unit::Integer && is_one_of(instruction, {"div", "rem"}) &&
        !divisors_.insert(instruction.operands[2].value).second) {
      cost.instructions /= 2;
      cost.on_unit *= 0.6F;
      expansion.latency /= 3;
    }
    return expansion;
  }

  /// A pass is one run of a block, of the `copies` that the machine code has of it.
  struct Pass {
    size_t block = 0;
    size_t copies = 1;
    bool loses_steps = false;
    bool loses_branch = false;
  };
  struct Sum {
    Cost cost{.share_of_passes = 0};
    std::set<int> depths;
  };

  void add_instruction(const Decoded& decoded, const Pass& pass, Sum& sum) {
    const ptx::Instruction& instruction = *decoded.instruction;
    const Flow::Block& block = flow_[pass.block];
    Expansion expansion = in_context(decoded, pass.block, pass.copies > 1);
    Cost& cost = expansion.cost;
    const bool is_branch = &instruction == block.branch;
    const bool counts_trips =
        is_branch || is_step(instruction) ||
        (pass.copies > 1 && block.taken != Flow::kNone &&
         registers_written(instruction) == std::vector{block.branch->guard->value});
    if ((counts_trips && pass.loses_steps) || (is_branch && pass.loses_branch)) {
      expansion.latency = cost.instructions = cost.on_unit = 0;
    } else if (is_branch && std::min(block.taken, block.next) > pass.block &&
               spread_of_condition(pass.block) == Spread::Varying) {
      cost.instructions = kDivergentBranch;
    }
    cost.cycles = static_cast<float>(
        schedule_.add(instruction, expansion, kernel_.ops[main_of(decoded)],
                      std::span(kernel_.ops).subspan(decoded.first, decoded.end - decoded.first)));
    follow_addresses(instruction);
    sum.depths.insert(schedule_.depth());
    for (const auto figure :
         {&Cost::instructions, &Cost::on_unit, &Cost::cycles, &Cost::share_of_passes})
      cost.*figure = sum.cost.*figure + cost.*figure / static_cast<float>(pass.copies);
    sum.cost = cost;
  }

  /// The path is blocks that follow each other in the machine code. Each instruction gets the mean
  /// cost of its copies.
  void add_path(const std::vector<size_t>& path, bool loses_branch, bool is_whole_loop) {
    std::map<size_t, std::vector<Sum>> sums;
    for (const size_t& block : path) {
      const Pass pass{block, static_cast<size_t>(std::ranges::count(path, block)),
                      is_whole_loop || &block != &path.back(), loses_branch};
      std::vector<Sum>& own = sums.try_emplace(block, blocks_[block].size()).first->second;
      for (size_t i = 0; i < own.size(); ++i) add_instruction(blocks_[block][i], pass, own[i]);
    }
    for (auto& [block, own] : sums) {
      const auto copies = static_cast<float>(std::ranges::count(path, block));
      for (size_t i = 0; i < own.size(); ++i) {
        const Decoded& decoded = blocks_[block][i];
        Cost& cost = cost_of(decoded);
        own[i].cost.trip = cost.trip;
        own[i].cost.is_awaited = cost.is_awaited;
        cost = own[i].cost;
        for (uint32_t op = decoded.first; op < decoded.end; ++op)
          kernel_.notes[op].cost.executions_of_trip =
              copies / static_cast<float>(own[i].depths.size());
      }
    }
  }

  const std::vector<Flow::Block>& flow_;
  const std::vector<std::vector<Decoded>>& blocks_;
  const std::vector<RegisterUse>& uses_;
  Kernel& kernel_;
  Schedule schedule_;
  std::vector<int> entries_;
  std::vector<bool> starts_loop_;
  std::map<size_t, std::vector<size_t>> unrolled_whole_;
  bool continues_stretch_ = false;
  std::map<uint64_t, Address> addresses_;
  uint64_t roots_ = kNumber + 1;
  /// These are the stretch's loads since the last store, and its divisors.
  std::set<Address> loaded_;
  std::set<uint64_t> divisors_;
};

}  // namespace

void estimate_costs(const ptx::Function& function, const Flow& flow,
                    const std::vector<std::vector<Decoded>>& blocks,
                    const std::vector<RegisterUse>& uses, Kernel& kernel) {
  CostEstimator(function, flow, blocks, uses, kernel).run();
}

}  // namespace warpmark::vgpu
