#include <algorithm>

#include "gpu/vgpu/decode/features.hpp"
#include "gpu/vgpu/decode/instructions.hpp"
#include "gpu/vgpu/run/builtins.hpp"
#include "gpu/vgpu/run/device_runtime.hpp"

namespace warpmark::vgpu {
namespace {

using ptx::Operand;

std::vector<FrameSpan> spans_of(const Emitter& out, const Operand& list) {
  std::vector<FrameSpan> spans;
  spans.reserve(list.items.size());
  for (const Operand& item : list.items) spans.push_back(out.frame_span(item));
  return spans;
}

void decode_cluster_barrier(Decoding& in) {
  const std::string half = in.opcode.take_one_of({"arrive", "wait"});
  in.opcode.take_one_of({"release", "relaxed", "acquire"});
  in.opcode.expect_nothing_left();
  if (half.empty()) in.opcode.refuse();
  in.out.kernel().threads_communicate = true;
  in.out.append(half == "arrive" ? Control::Arrive : Control::Barrier).immediate = kOfCluster;
}

}  // namespace

void append_collective(Emitter& out, const std::string& key, const std::vector<Slot>& slots,
                       Slot members) {
  Op& op = out.append(key, slots);
  op.control = Control::Collective;
  op.slots[kMembersSlot] = members;
}

const Operand* callee_of(const std::vector<Operand>& operands) {
  const auto found = std::ranges::find_if(
      operands, [](const Operand& operand) { return operand.kind != Operand::List; });
  return found == operands.end() ? nullptr : &*found;
}

void decode_call(Decoding& in) {
  in.opcode.take("uni");
  in.opcode.expect_nothing_left();
  const Operand* callee = callee_of(in.operands);
  if (!callee) in.opcode.refuse();
  CallSite site{.caller_frame_bytes = in.out.frame_bytes()};
  if (callee != &in.operands.front()) site.results = spans_of(in.out, in.operands.front());
  if (callee != &in.operands.back()) site.arguments = spans_of(in.out, callee[1]);
  if (const FunctionSymbol* function =
          in.out.image().function(callee->name, in.out.symbol().module))
    site.callee = function->address;
  if (needs_scratch(callee->name)) site.scratch = in.out.take_scratch();
  std::vector<CallSite>& sites = in.out.kernel().call_sites;
  sites.push_back(site);

  if (callee->kind == Operand::Name && !in.out.image().function(callee->name)) {
    const Handler builtin = find_builtin(callee->name, site.arguments.size());
    if (!builtin) throw ptx::Unsupported(describe_function(callee->name));
    in.out.append(Control::None).run = builtin;
    in.out.kernel().launches_children |= callee->name.starts_with(kRuntimePrefix);
    in.out.kernel().blocks_communicate |=
        changes_allocations(builtin) || in.out.kernel().launches_children;
  } else {
    const Slot address = in.out.source(*callee, kLong);
    in.out.append(Control::Call).slots[0] = address;
  }
  in.out.kernel().ops.back().immediate = static_cast<int64_t>(sites.size() - 1);
}

void decode_return(Decoding& in) {
  in.opcode.take("uni");
  in.opcode.expect_nothing_left();
  const bool ends_thread = in.opcode.mnemonic == "exit" || in.out.symbol().function->is_kernel;
  in.out.append(ends_thread ? Control::Exit : Control::Return);
}

void decode_barrier(Decoding& in) {
  in.opcode.take("cta");
  const bool aligned = in.opcode.take("aligned") || in.opcode.mnemonic == "bar";
  if (in.opcode.take("cluster")) return decode_cluster_barrier(in);
  const bool within_warp = in.opcode.take("warp");
  const std::string kind = in.opcode.take_one_of({"sync", "arrive", "red"});
  const std::string reduction = in.opcode.take_one_of({"popc", "and", "or"});
  in.opcode.expect_nothing_left();
  if (within_warp) return append_collective(in.out, "_nothing", {}, in.source(0, kWord));

  const size_t first = kind == "red" ? 1 : 0;
  const bool has_count = in.operands.size() == 2 + 2 * first;
  const Slot number = in.source(first, kWord);
  const Slot count = has_count ? in.source(first + 1, kWord) : in.out.constant(0, kWord);
  const Slot vote = kind == "red" ? in.source(in.operands.size() - 1, kFlag) : kTrueSlot;
  in.out.append(kind == "arrive" ? Control::Arrive : Control::Barrier).slots = {number, count,
                                                                                vote};
  Op& barrier = in.out.kernel().ops.back();
  if (aligned) barrier.immediate = kAlignedBarrier;
  barrier.syncs_block = kind == "sync" && !has_count && in.operand(0).kind == Operand::Integer &&
                        in.operand(0).value == 0;
  if (kind != "red") return;
  const bool counts = reduction == "popc";
  in.out.append("_barrier." + reduction + (counts ? ".u32" : ".pred"),
                {counts ? in.destination(0, kWord) : in.out.temporary(),
                 counts ? in.out.temporary() : in.destination(0, kFlag), number});
}

void decode_collective(Decoding& in) {
  if (!in.opcode.take("sync")) in.opcode.refuse();
  const std::string key = in.opcode.key();
  const std::vector<ptx::Type>& types = in.out.row(key).operands;
  if (in.operands.size() != types.size() + 1) in.opcode.refuse();
  const std::vector<Operand> targets = items_of(in.operand(0));
  if (targets.empty()) in.opcode.refuse();
  const bool gives_flag = types[0] == kFlag || targets.size() == 2;
  std::vector<Slot> slots{
      types[0] == kFlag ? in.out.temporary() : in.out.destination(targets[0], kWord),
      gives_flag ? in.out.destination(targets.back(), kFlag) : in.out.temporary()};
  for (size_t i = 1; i < types.size(); ++i) slots.push_back(in.source(i, types[i]));
  append_collective(in.out, key, slots, in.source(types.size(), kWord));
}

}  // namespace warpmark::vgpu
