#include "gpu/vgpu/decode/flow.hpp"

#include <algorithm>
#include <utility>

#include "gpu/vgpu/decode/operands.hpp"

namespace warpmark::vgpu {
namespace {

using Block = Flow::Block;
using Edges = std::vector<std::vector<size_t>>;

constexpr size_t kNone = Flow::kNone;
constexpr int kMostLoopDepth = 24;
/// This bounds the search for joins, which is quadratic for contrived graphs.
constexpr size_t kMostSteps = 50'000'000;

bool is_branch(const ptx::Instruction& instruction) {
  return (instruction.opcode == "bra" || instruction.opcode == "bra.uni") &&
         instruction.operands.size() == 1 && instruction.operands[0].kind == ptx::Operand::Label;
}

bool is_return(const ptx::Instruction& instruction) {
  return is_one_of(instruction, {"ret", "exit"});
}

/// The last block is empty, and stands for running off the function's end.
std::vector<Block> split_into_blocks(const std::vector<ptx::Instruction>& code) {
  std::vector<size_t> block_at(code.size() + 1, kNone);
  block_at.front() = block_at.back() = 0;
  for (size_t i = 0; i < code.size(); ++i) {
    if (is_branch(code[i])) block_at.at(code[i].operands[0].value) = 0;
    if (is_branch(code[i]) || is_return(code[i])) block_at[i + 1] = 0;
  }
  std::vector<Block> blocks;
  for (size_t i = 0; i <= code.size(); ++i) {
    if (block_at[i] == kNone) continue;
    if (!blocks.empty()) blocks.back().end = i;
    block_at[i] = blocks.size();
    blocks.push_back({i, i});
  }
  blocks.back().returns = true;
  for (size_t i = 0; i + 1 < blocks.size(); ++i) {
    Block& block = blocks[i];
    const ptx::Instruction& last = code[block.end - 1];
    block.returns = is_return(last);
    if (!block.returns || last.guard) block.next = i + 1;
    if (!is_branch(last)) continue;
    --block.end;
    block.branch = &last;
    (last.guard ? block.taken : block.next) = block_at[last.operands[0].value];
  }
  return blocks;
}

Edges edges_of(const std::vector<Block>& blocks) {
  Edges edges;
  edges.reserve(blocks.size() + 1);
  for (const Block& block : blocks) edges.push_back(block.successors());
  return edges;
}

Edges reversed(const Edges& edges) {
  Edges result(edges.size());
  for (size_t from = 0; from < edges.size(); ++from) {
    for (const size_t to : edges[from]) result[to].push_back(from);
  }
  return result;
}

std::vector<size_t> reverse_postorder(const Edges& edges, size_t root) {
  std::vector<size_t> order;
  std::vector<bool> seen(edges.size());
  seen[root] = true;
  for (std::vector<std::pair<size_t, size_t>> path{{root, 0}}; !path.empty();) {
    auto& [node, done] = path.back();
    if (done == edges[node].size()) {
      order.push_back(node);
      path.pop_back();
    } else if (const size_t next = edges[node][done++]; !seen[next]) {
      seen[next] = true;
      path.emplace_back(next, 0);
    }
  }
  std::reverse(order.begin(), order.end());
  return order;
}

/// Kosaraju's algorithm finds the loops in the order of the flow; each is then ordered in the same
/// way, without its first block.
class Orderer {
 public:
  explicit Orderer(std::vector<Block>& blocks)
      : blocks_(blocks),
        sources_(reversed(edges_of(blocks))),
        rank_(blocks.size()),
        pending_(blocks.size()) {
    const std::vector<size_t> all = reverse_postorder(edges_of(blocks), 0);
    for (size_t i = 0; i < all.size(); ++i) rank_[all[i]] = i;
    place(all, 0);
  }

  std::vector<size_t> order;

 private:
  void place(const std::vector<size_t>& nodes, int depth) {
    for (const size_t node : nodes) pending_[node] = true;
    for (const size_t head : nodes) {
      if (!pending_[head]) continue;
      const std::vector<size_t> loop = take_all_leading_to(head);
      order.push_back(head);
      if (depth == kMostLoopDepth) {
        order.insert(order.end(), loop.begin() + 1, loop.end());
      } else if (loop.size() > 1) {
        place({loop.begin() + 1, loop.end()}, depth + 1);
        close(loop);
      }
    }
  }

  std::vector<size_t> take_all_leading_to(size_t head) {
    std::vector<size_t> found{head};
    pending_[head] = false;
    for (size_t i = 0; i < found.size(); ++i) {
      for (const size_t source : sources_[found[i]]) {
        if (pending_[source]) found.push_back(source);
        pending_[source] = false;
      }
    }
    std::ranges::sort(found, {}, [&](size_t node) { return rank_[node]; });
    return found;
  }

  /// Lanes that go back early must wait for the others at the loop's end.
  void close(const std::vector<size_t>& loop) {
    const size_t head = loop.front();
    const auto goes_back_early = [&](size_t node) {
      return node != order.back() && (blocks_[node].taken == head || blocks_[node].next == head);
    };
    if (std::ranges::none_of(loop, goes_back_early)) return;
    for (const size_t node : loop) {
      for (size_t* target : {&blocks_[node].taken, &blocks_[node].next}) {
        if (*target == head) *target = blocks_.size();
      }
    }
    order.push_back(blocks_.size());
    blocks_.push_back({.next = head});
  }

  std::vector<Block>& blocks_;
  Edges sources_;
  std::vector<size_t> rank_;
  std::vector<bool> pending_;
};

}  // namespace

std::vector<size_t> Block::successors() const {
  std::vector<size_t> found{taken, next};
  std::erase(found, kNone);
  return found;
}

Flow::Flow(const ptx::Function& function) {
  std::vector<Block> found = split_into_blocks(function.instructions);
  const std::vector<size_t> order = Orderer(found).order;
  std::vector<size_t> place(found.size());
  for (size_t i = 0; i < order.size(); ++i) place[order[i]] = i;
  for (const size_t node : order) {
    Block& block = blocks.emplace_back(found[node]);
    for (size_t* target : {&block.taken, &block.next}) {
      if (*target != kNone) *target = place[*target];
    }
  }
}

/// The post-dominators are found by the algorithm of Cooper, Harvey and Kennedy.
std::vector<size_t> Flow::joins() const {
  const size_t exit = blocks.size();
  Edges edges = edges_of(blocks);
  edges.emplace_back();
  for (size_t i = 0; i < exit; ++i) {
    if (blocks[i].returns) edges[i].push_back(exit);
  }
  const std::vector<size_t> order = reverse_postorder(reversed(edges), exit);
  std::vector<size_t> rank(edges.size());
  for (size_t i = 0; i < order.size(); ++i) rank[order[i]] = i;
  std::vector<size_t> join(edges.size(), kNone);
  join[exit] = exit;
  size_t steps = 0;
  const auto common = [&](size_t a, size_t b) {
    for (; a != b; ++steps) (rank[a] > rank[b] ? a : b) = join[rank[a] > rank[b] ? a : b];
    return a;
  };
  for (bool changed = true; std::exchange(changed, false);) {
    for (const size_t node : order) {
      if (++steps > kMostSteps) return std::vector<size_t>(exit, kNone);
      size_t found = kNone;
      for (const size_t next : edges[node]) {
        if (join[next] != kNone) found = found == kNone ? next : common(found, next);
      }
      if (node != exit) changed |= std::exchange(join[node], found) != found;
    }
  }
  join.pop_back();
  std::ranges::replace(join, exit, kNone);
  return join;
}

}  // namespace warpmark::vgpu
