#include "gpu/vgpu/decode/unset_registers.hpp"

#include <utility>

#include "gpu/vgpu/decode/operands.hpp"

namespace warpmark::vgpu {
namespace {

/// The search visits at most this many blocks, so that huge functions are decoded quickly too.
constexpr size_t kMostUnsetVisits = 20'000'000;

/// A block counts as a reader only if it reads the register before it writes it.
struct Mentions {
  std::vector<size_t> readers;
  std::vector<size_t> writers;
};

std::vector<Mentions> mentions_in(const ptx::Function& function, const Flow& flow) {
  std::vector<Mentions> all(function.registers.size());
  for (size_t number = 0; number < flow.blocks.size(); ++number) {
    const Flow::Block& block = flow.blocks[number];
    const auto note = [&](const ptx::Instruction& instruction) {
      for (const size_t read : registers_read(instruction)) {
        const std::vector<size_t>& writers = all[read].writers;
        if (writers.empty() || writers.back() != number) all[read].readers.push_back(number);
      }
      for (const size_t written : registers_written(instruction))
        all[written].writers.push_back(number);
    };
    for (size_t at = block.begin; at < block.end; ++at) note(function.instructions[at]);
    if (block.branch) note(*block.branch);
  }
  return all;
}

}  // namespace

std::vector<size_t> find_unset_registers(const ptx::Function& function, const Flow& flow) {
  std::vector<std::vector<size_t>> before(flow.blocks.size());
  for (size_t block = 0; block < flow.blocks.size(); ++block) {
    for (const size_t next : flow.blocks[block].successors()) before[next].push_back(block);
  }
  std::vector<Mentions> mentions = mentions_in(function, flow);
  std::vector<size_t> closed_for(flow.blocks.size(), Flow::kNone);
  std::vector<size_t> unset;
  size_t visits = 0;
  for (size_t index = 0; index < mentions.size(); ++index) {
    for (const size_t block : mentions[index].writers) closed_for[block] = index;
    std::vector<size_t>& pending = mentions[index].readers;
    while (!pending.empty() && pending.back() != 0 && visits < kMostUnsetVisits) {
      const size_t block = pending.back();
      pending.pop_back();
      visits += before[block].size();
      for (const size_t earlier : before[block]) {
        if (std::exchange(closed_for[earlier], index) != index) pending.push_back(earlier);
      }
    }
    if (!pending.empty() && pending.back() == 0) unset.push_back(index);
  }
  return unset;
}

}  // namespace warpmark::vgpu
