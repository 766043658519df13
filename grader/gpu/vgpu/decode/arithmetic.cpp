#include <utility>

#include "gpu/vgpu/decode/float_steps.hpp"
#include "gpu/vgpu/decode/instructions.hpp"
#include "gpu/vgpu/decode/video.hpp"

namespace warpmark::vgpu {
namespace {

using ptx::Type;

/// Hardware flushes a product that only rounding has lifted out of the subnormals. Twice the
/// product shows whether it has.
Slot doubled_product(Emitter& out, const FloatSteps& steps, const std::string& key,
                     std::vector<Slot> slots, const std::string& type) {
  slots[0] = out.temporary();
  for (size_t i = 1; i < slots.size(); i += 2)
    slots[i] = out.compute("add." + type, {slots[i], slots[i]});
  steps.run(out, key, slots);
  return slots[0];
}

Slot comparison_of(Decoding& in, const std::string& mode, bool flush, std::string type, int half) {
  std::vector<Slot> arguments;
  for (const size_t index : {1, 2}) {
    Slot slot = half_of(in.out, in.source(index, ptx::parse_type(type).value_or(kWord)), half);
    slot = FloatSteps{.flush = flush}.prepare(in.out, slot, single_of(type));
    arguments.push_back(is_half(type) ? in.out.compute("_widen." + single_of(type), {slot}) : slot);
  }
  if (is_half(type)) type = "f32";
  return in.out.compute("setp." + mode + "." + type, arguments);
}

std::string take_comparison_mode(Opcode& opcode) {
  static const std::map<std::string, std::string> unsigned_names{
      {"lo", "lt"}, {"ls", "le"}, {"hi", "gt"}, {"hs", "ge"}};
  const std::string alias = opcode.take_one_of({"lo", "ls", "hi", "hs"});
  if (!alias.empty()) return unsigned_names.at(alias);
  return opcode.take_one_of(
      {"eq", "ne", "lt", "le", "gt", "ge", "equ", "neu", "ltu", "leu", "gtu", "geu", "num", "nan"});
}

/// `set` gives 1.0 for true in a floating-point result, and all ones in any other.
uint64_t truth_in(const std::string& type) {
  if (type == "f32") return 0x3F800000;
  if (is_half(type)) return type.starts_with('b') ? 0x3F80 : 0x3C00;
  return 0xFFFFFFFF;
}

Slot join(Emitter& out, const std::vector<ptx::Operand>& parts, size_t first, size_t count,
          unsigned bytes) {
  if (count == 1) return out.source(parts[first], {Type::Bits, static_cast<uint8_t>(bytes)});
  const Slot low = join(out, parts, first, count / 2, bytes / 2);
  const Slot high = join(out, parts, first + count / 2, count / 2, bytes / 2);
  return out.compute("_join.b" + std::to_string(bytes * 8), {low, high});
}

void decode_selection(Decoding& in) {
  const FloatSteps steps{.flush = in.opcode.take("ftz")};
  in.opcode.expect_nothing_left();
  const Type type = in.opcode.type(0);
  const Type decider = in.opcode.type(1);
  const Slot sign = steps.prepare(in.out, in.source(3, decider), in.opcode.types[1]);
  const Slot first =
      in.out.compute("setp.ge." + in.opcode.types[1], {sign, in.out.constant(0, decider)});
  in.out.append("selp." + in.opcode.types[0],
                {in.destination(0, type), in.source(1, type), in.source(2, type), first});
}

/// "lop3.or d|p, a, b, c, table, q" also tells whether the result is not 0.
void decode_tested_logic(Decoding& in, const std::string& combine) {
  const std::vector<ptx::Operand> targets = items_of(in.operand(0));
  if (targets.size() != 2) in.opcode.refuse();
  const Slot result = in.out.destination(targets[0], kWord);
  in.out.append(in.opcode.key(), {result, in.source(1, kWord), in.source(2, kWord),
                                  in.source(3, kWord), in.source(4, kWord)});
  const Slot nonzero = in.out.compute("setp.ne.b32", {result, in.out.constant(0, kWord)});
  in.out.append(combine + ".pred",
                {in.out.destination(targets[1], kFlag), nonzero, in.source(5, kFlag)});
}

void decode_row(Decoding& in) {
  const std::string type = in.opcode.types.empty() ? "" : in.opcode.types.back();
  const bool real = is_real(type);
  const FloatSteps steps = real ? FloatSteps::take(in.opcode) : FloatSteps{};
  if (is_pair(type)) in.opcode.types.back() = single_of(type);
  const std::string key = in.opcode.key();
  const std::vector<Type>& types = in.out.row(key).operands;
  if (types.size() != in.operands.size()) in.opcode.refuse();
  if (types.empty()) {
    in.out.append(key, {});
    return;
  }

  const auto compute_into = [&](Slot target, int half) {
    std::vector<Slot> slots{target};
    for (size_t i = 1; i < types.size(); ++i) {
      slots.push_back(
          steps.prepare(in.out, half_of(in.out, in.source(i, types[i]), half), single_of(type)));
    }
    const std::string& name = in.opcode.mnemonic;
    const bool multiplies = name == "mul" || name == "fma" || name == "mad" ||
                            (name == "div" && !steps.rounding.empty());
    const Slot twice = steps.flush && multiplies
                           ? doubled_product(in.out, steps, key, slots, single_of(type))
                           : kTrueSlot;
    steps.run(in.out, key, slots);
    if (twice != kTrueSlot)
      in.out.append("_flush_tiny." + single_of(type), {target, target, twice});
    steps.conclude(in.out, target, single_of(type));
    return target;
  };
  if (is_pair(type)) {
    const Slot low = compute_into(in.out.temporary(), 0);
    const Slot high = compute_into(in.out.temporary(), 1);
    in.out.append("_join.b32", {in.destination(0, kWord), low, high});
  } else {
    compute_into(in.destination(0, types[0]), 0);
  }
}

}  // namespace

void decode_arithmetic(Decoding& in) {
  if (is_video(in.opcode)) return decode_video(in);
  if (in.opcode.mnemonic == "slct") return decode_selection(in);
  const std::string combine =
      in.opcode.mnemonic == "lop3" ? in.opcode.take_one_of({"and", "or"}) : "";
  combine.empty() ? decode_row(in) : decode_tested_logic(in, combine);
}

void decode_carrying(Decoding& in) {
  const bool carries_out = in.opcode.take("cc");
  const bool carries_in = in.opcode.mnemonic.ends_with('c');
  if (!carries_in && !carries_out) return decode_arithmetic(in);
  const Type type = in.opcode.type(0);
  const std::string suffix = "." + in.opcode.types[0];
  const bool subtracts = in.opcode.mnemonic.starts_with("sub");
  std::vector<Slot> slots{
      in.out.temporary(), in.source(1, type), in.source(2, type),
      carries_in ? in.out.carry_flag() : in.out.constant(subtracts ? 1 : 0, kFlag)};
  if (in.opcode.mnemonic.starts_with("mad")) {
    slots[1] =
        in.out.compute("mul." + in.opcode.take_one_of({"lo", "hi"}) + suffix, {slots[1], slots[2]});
    slots[2] = in.source(3, type);
  }
  in.opcode.expect_nothing_left();
  const std::string operation = subtracts ? "sub" : "add";
  in.out.append("_" + operation + "_carry" + suffix, slots);
  const Slot result = std::exchange(slots[0], in.out.carry_flag());
  if (carries_out) in.out.append("_carry_of_" + operation + suffix, slots);
  in.out.append("mov" + suffix, {in.destination(0, type), result});
}

void decode_comparison(Decoding& in) {
  const std::string mode = take_comparison_mode(in.opcode);
  const std::string combine = in.opcode.take_one_of({"and", "or", "xor"});
  const bool flush = in.opcode.take("ftz");
  const bool to_predicate = in.opcode.mnemonic == "setp";
  in.opcode.expect_nothing_left();
  if (in.opcode.types.size() != (to_predicate ? 1 : 2)) in.opcode.refuse();
  const std::string type = in.opcode.types.back();
  const std::vector<ptx::Operand> targets = items_of(in.operand(0));
  if (targets.empty() || targets.size() > 2) in.opcode.refuse();

  std::vector<Slot> truths{comparison_of(in, mode, flush, type, 0)};
  if (is_pair(type)) {
    truths.push_back(comparison_of(in, mode, flush, type, 1));
  } else if (targets.size() == 2) {
    truths.push_back(in.out.compute("not.pred", {truths[0]}));
  }
  if (!combine.empty()) {
    for (Slot& truth : truths)
      truth = in.out.compute(combine + ".pred", {truth, in.source(3, kFlag)});
  }
  if (to_predicate) {
    // The last step writes the target directly, which makes the usual comparison one operation.
    in.out.kernel().ops.back().slots[0] = in.out.destination(targets.back(), kFlag);
    if (targets.size() == 2)
      in.out.append("mov.pred", {in.out.destination(targets[0], kFlag), truths[0]});
    return;
  }
  const Slot yes = in.out.constant(truth_in(in.opcode.types[0]), kWord);
  for (Slot& truth : truths)
    truth = in.out.compute("selp.b32", {yes, in.out.constant(0, kWord), truth});
  truths.insert(truths.begin(), in.destination(0, kWord));
  in.out.append(is_pair(type) ? "_join.b32" : "mov.b32", truths);
}

void decode_move(Decoding& in) {
  const std::vector<ptx::Operand> targets = items_of(in.operand(0));
  const std::vector<ptx::Operand> parts = items_of(in.operand(1));
  const Type type = in.opcode.type(0);
  const size_t pieces = targets.size() * parts.size();
  if (!std::has_single_bit(pieces) || pieces > type.bytes) in.opcode.refuse();
  const std::string key = in.opcode.key();
  if (targets.size() == 1) {
    const Slot value = parts.size() == 1 ? in.out.source(parts[0], type)
                                         : join(in.out, parts, 0, parts.size(), type.bytes);
    in.out.append(key, {in.out.destination(targets[0], type), value});
    return;
  }
  const Slot whole = in.source(1, type);
  const std::string bits = std::to_string(type.bytes * 8);
  for (size_t i = 0; i < pieces; ++i) {
    const Slot shifted = in.out.compute(
        "shr.b" + bits, {whole, in.out.constant(i * type.bytes * 8 / pieces, kWord)});
    in.out.append("cvt.u32.u" + bits, {in.out.destination(targets[i], kWord), shifted});
  }
}

}  // namespace warpmark::vgpu
