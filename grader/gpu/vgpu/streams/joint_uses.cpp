#include "gpu/vgpu/streams/joint_uses.hpp"

#include <algorithm>
#include <map>

namespace warpmark::vgpu {
namespace {

struct Piece {
  ByteRange range;
  uint32_t party = 0;
  Use::Way way = Use::Read;
};

/// Keeps the furthest end of the pieces so far, and the furthest of any other party.
class Reach {
 public:
  const Piece& beside(uint32_t party) const { return first_.party == party ? second_ : first_; }

  void add(const Piece& piece) {
    if (piece.range.end > first_.range.end) {
      if (piece.party != first_.party) second_ = first_;
      first_ = piece;
    } else if (piece.party != first_.party && piece.range.end > second_.range.end) {
      second_ = piece;
    }
  }

 private:
  Piece first_;
  Piece second_;
};

}  // namespace

bool ways_conflict(Use::Way one, Use::Way other) {
  const Use first{.way = one};
  const Use second{.way = other};
  return (first.writes() || second.writes()) && !(first.is_atomic() && second.is_atomic());
}

JointUses::JointUses(std::span<const Uses> parties, Rule clashes) {
  std::map<uint64_t, std::pair<trace::Allocation, std::vector<Piece>>> by_memory;
  for (uint32_t party = 0; party < parties.size(); ++party) {
    for (const Use& use : parties[party]) {
      auto& [memory, pieces] = by_memory[use.memory.address];
      memory = use.memory;
      for (const ByteRange range : use.bytes.ranges()) pieces.push_back({range, party, use.way});
    }
  }
  for (auto& [address, entry] : by_memory) {
    auto& [memory, pieces] = entry;
    std::ranges::stable_sort(pieces, {}, [](const Piece& piece) { return piece.range.begin; });
    std::array<ByteSet, Use::kWays> sets;
    std::array<Reach, Use::kWays> reaches;
    for (const Piece& piece : pieces) {
      for (uint8_t way = 0; way < Use::kWays && !clash; ++way) {
        const Piece& other = reaches.at(way).beside(piece.party);
        if (other.range.end > piece.range.begin && clashes(other.way, piece.way))
          clash = {{other.party, piece.party}, memory, piece.range.begin};
      }
      reaches.at(piece.way).add(piece);
      sets.at(piece.way).append(piece.range);
    }
    for (uint8_t way = 0; way < Use::kWays; ++way) {
      if (!sets.at(way).ranges().empty())
        uses.push_back({memory, Use::Way{way}, std::move(sets.at(way))});
    }
  }
}

}  // namespace warpmark::vgpu
