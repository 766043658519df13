#include "gpu/vgpu/decode/emitter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "gpu/ptx/lexer.hpp"
#include "gpu/trace/names.hpp"
#include "gpu/vgpu/decode/instructions.hpp"
#include "gpu/vgpu/decode/libraries.hpp"
#include "gpu/vgpu/decode/special_registers.hpp"
#include "gpu/vgpu/run/access.hpp"
#include "gpu/vgpu/run/device_runtime.hpp"
#include "support/random.hpp"
#include "support/text.hpp"

namespace warpmark::vgpu {
namespace {

using ptx::Operand;
using ptx::Space;

constexpr uint64_t kMostRegisterBytes = uint64_t{64} << 20;
constexpr size_t kMostOps = 2'000'000;
constexpr uint64_t kMostFrameBytes = uint64_t{512} << 10;
constexpr uint64_t kMostParameterBytes = 32768;

/// Cooperative groups keep the barriers of tiles wider than a warp here.
const ptx::Variable kReservedShared{"reserved", Space::Shared, 512, 16};

void do_nothing(Warp& /*warp*/, const Op& /*op*/, Mask /*active*/) {}

unsigned width_of(ptx::Type type) {
  if (type.kind == ptx::Type::Predicate) return 0;
  return type.bytes > 4 ? 8 : 4;
}

uint32_t place(const ptx::Variable& variable, uint32_t& used, uint64_t most) {
  const uint64_t offset = round_up(used, variable.alignment);
  if (offset + variable.bytes > most)
    throw ptx::Unsupported("a variable as large as " + printable(variable.name, 80));
  used = static_cast<uint32_t>(offset + variable.bytes);
  return static_cast<uint32_t>(offset);
}

}  // namespace

Emitter::Emitter(const Image& image, Kernel& kernel)
    : image_(image), kernel_(kernel), carry_(allocate(0)), dynamic_shared_(allocate(8, Never)) {
  kernel_.frame_pointer = allocate(8);
  kernel_.shared_arrays.push_back({"the dynamic shared memory"});
}

Slot Emitter::allocate(unsigned width, Varies varies) {
  const Slot frame = varies == Never || varies == ByBlock ? kCommonSlot : 0;
  uint32_t& used = frame == kCommonSlot ? kernel_.common_bytes : kernel_.register_bytes;
  Slot& predicate = next_predicates_.at(frame);
  if (width == 0 && predicate % kFrameLineBytes == 0)
    predicate = std::exchange(used, used + kFrameLineBytes);
  const Slot slot = frame | (width == 0 ? std::exchange(predicate, predicate + sizeof(Mask))
                                        : std::exchange(used, used + width * kLanes));
  if (used > kMostRegisterBytes) throw ptx::Unsupported("a kernel with so many registers");
  if (varies == Never || varies == ByThread) fixed_slots_.insert(slot);
  return slot;
}

DeviceFunction Emitter::begin_function(const FunctionSymbol& symbol,
                                       const std::vector<RegisterUse>& uses) {
  uses_ = &uses;
  notes_.where = {};
  symbol_ = &symbol;
  const ptx::Function& function = *symbol.function;
  std::vector<Register> homes;
  registers_.assign(uses.size(), {});
  for (size_t i = 0; i < uses.size(); ++i) {
    const unsigned width = width_of(function.registers[i]);
    if (uses[i].home == i)
      registers_[i] = homes.emplace_back(Register{allocate(width, uses[i].varies), width});
  }
  for (size_t i = 0; i < uses.size(); ++i) registers_[i] = registers_[uses[i].home];
  frame_.assign(function.variables.size(), {});
  frame_bytes_ = 0;
  for (size_t i = 0; i < function.variables.size(); ++i) {
    const ptx::Variable& variable = function.variables[i];
    const auto bytes = static_cast<uint32_t>(variable.bytes);
    if (function.is_kernel && i < function.parameters.size()) {
      kernel_.parameters.push_back(
          {place(variable, kernel_.parameter_bytes, kMostParameterBytes), bytes});
    } else if (variable.space == Space::Local || variable.space == Space::Param) {
      frame_[i] = {place(variable, frame_bytes_, kMostFrameBytes), bytes};
    }
  }
  scratches_.clear();
  for (const ptx::Instruction& instruction : function.instructions) {
    const Operand* callee =
        instruction.opcode.starts_with("call") ? callee_of(instruction.operands) : nullptr;
    if (!callee || !needs_scratch(callee->name)) continue;
    const ptx::Variable scratch{"a launch's parameters", Space::Local,
                                kConfigurationBytes + image_.most_parameter_bytes(), 16};
    scratches_.push_back(
        {place(scratch, frame_bytes_, kMostFrameBytes), static_cast<uint32_t>(scratch.bytes)});
  }
  frame_bytes_ = static_cast<uint32_t>(round_up(frame_bytes_, 16));

  DeviceFunction decoded{symbol.address, static_cast<uint32_t>(kernel_.ops.size()), frame_bytes_};
  for (const size_t index : function.parameters) decoded.parameters.push_back(frame_[index]);
  for (const size_t index : function.results) decoded.results.push_back(frame_[index]);
  decoded.registers = homes;
  return decoded;
}

void Emitter::begin_instruction(const ptx::Instruction& instruction) {
  instruction_ = &instruction;
  temporaries_used_ = 0;
  prototype_ = {};
  if (const auto line = image_.locate(*symbol_->module, instruction.location); line.line > 0)
    notes_.where = line;
  const std::vector<ptx::Location>& locations = symbol_->module->locations;

  notes_.site = 0;
  for (int at = instruction.location; at >= 0; at = locations[at].caller)
    notes_.site =
        scramble(notes_.site ^ (size_t(locations[at].file) << 32 | uint32_t(locations[at].line)));
  notes_.library = library_at(*symbol_->module, instruction.location);
  if (!instruction.guard) return;
  Operand guard = *instruction.guard;
  const bool negated = std::exchange(guard.negated, false);
  prototype_.guard = source(guard, kFlag);
  prototype_.guard_flip = negated ? kAllLanes : 0;
}

void Emitter::end_instruction() {
  for (const auto& [key, slots] : std::exchange(write_backs_, {})) append(key, slots);
}

void Emitter::hoist_since(size_t first, Varies varies) {
  if (varies == Always) return;
  for (Op& op : std::span(kernel_.ops).subspan(first)) {
    kernel_.prologues.at(varies).push_back(op);
    op.run = do_nothing;
    op.takes_gangs = true;
  }
}

void Emitter::finish() {
  uint32_t& bytes = kernel_.static_shared_bytes;
  bytes = static_cast<uint32_t>(round_up(bytes, dynamic_shared_alignment_));
  kernel_.shared_arrays[kDynamicArray].offset = bytes;
  kernel_.constants.push_back({{dynamic_shared_, 8}, OnChipArray::tag(kDynamicArray) + bytes});
  std::vector<Op>& ops = kernel_.ops;
  size_t next_busy = ops.size();
  size_t next_control = ops.size();
  for (size_t i = ops.size(); i-- > 0;) {
    Op& op = ops[i];
    const bool is_plain = op.control == Control::None && op.guard == kTrueSlot;
    op.is_straight = is_plain && op.guard_flip == 0;
    op.span = static_cast<uint32_t>(next_busy - i);
    op.skips_plain_code = op.control == Control::Branch && std::cmp_greater(op.immediate, i) &&
                          std::cmp_less_equal(op.immediate, next_control);
    if (op.run != do_nothing && (op.is_straight || !is_plain)) next_busy = i;
    if (op.control != Control::None) next_control = i;
    if (!kernel_.notes[i].movers) continue;
    op.run = access_handler(op);
    op.takes_gangs = true;
    op.has_fixed_address = fixed_slots_.contains(op.slots[0]);
  }
  kernel_.forms_gangs = kernel_.call_sites.empty() && !kernel_.sees_warp_order &&
                        std::ranges::none_of(ops, &Op::polls);
}

Slot Emitter::constant(uint64_t bits, ptx::Type type) {
  const unsigned width = width_of(type);
  const auto [entry, is_new] = constants_.try_emplace({bits, width});
  if (is_new) {
    entry->second = allocate(width, Never);
    kernel_.constants.push_back({{entry->second, width}, bits});
  }
  return entry->second;
}

Slot Emitter::temporary() {
  if (temporaries_used_ == temporaries_.size()) temporaries_.push_back(allocate(8));
  return temporaries_[temporaries_used_++];
}

Slot Emitter::resize(Slot slot, unsigned from_width, ptx::Type to) {
  if (from_width == width_of(to)) return slot;
  if (from_width == 0 || width_of(to) == 0) refuse();
  return compute(from_width == 8 ? "cvt.u32.u64" : "cvt.u64.u32", {slot});
}

Slot Emitter::source(const Operand& operand, ptx::Type type) {
  if (operand.kind == Operand::Integer || operand.kind == Operand::Single ||
      operand.kind == Operand::Double) {
    return constant(ptx::literal_bits(operand, type), type);
  }
  if (operand.kind == Operand::Register) {
    const Register place = registers_[operand.value];
    const Slot slot = resize(place.slot, place.width, type);
    return operand.negated ? compute("not.pred", {slot}) : slot;
  }
  if (operand.kind == Operand::Name) {
    if (const Special* special = find_special_register(operand.name)) {
      const auto [entry, is_new] = specials_.try_emplace(operand.name);
      if (is_new) {
        entry->second = allocate(4, special->varies);
        kernel_.prologues.at(special->varies).push_back({special->fill, {entry->second}});
      }
      return type.kind == ptx::Type::Predicate
                 ? compute("setp.ne.b32", {entry->second, constant(0, kWord)})
                 : resize(entry->second, 4, type);
    }
  }
  Slot slot = variable_address(operand);
  if (operand.offset != 0) slot = compute("add.u64", {slot, constant(operand.offset, kLong)});
  return resize(slot, 8, type);
}

Slot Emitter::variable_address(const Operand& operand) {
  if (operand.kind == Operand::Name) return named(operand.name);
  if (operand.kind != Operand::Variable) refuse();
  const ptx::Variable& variable = symbol_->function->variables[operand.value];
  if (variable.space == Space::Shared) return shared_address(variable);
  if (const protocol::Parameter* parameter = kernel_parameter(operand))
    return constant(parameter->offset, kLong);
  return compute("add.u64", {kernel_.frame_pointer, constant(frame_span(operand).offset, kLong)});
}

Slot Emitter::named(const std::string& name) {
  if (name == "%clock" || name == "%clock64" || name == "%globaltimer") {
    constexpr int64_t kCyclesPerOperation = 4;

    const Slot slot = temporary();
    append("_clock", {slot}).immediate =
        name == "%globaltimer" ? kNanosecondsPerOperation : kCyclesPerOperation;
    return slot;
  }
  if (name == "%reserved_smem_offset_1") return shared_address(kReservedShared);
  if (const VariableSymbol* symbol = image_.variable(name, symbol_->module)) {
    return symbol->variable->space == Space::Shared ? shared_address(*symbol->variable)
                                                    : constant(symbol->address, kLong);
  }
  if (const FunctionSymbol* function = image_.function(name, symbol_->module))
    return constant(function->address, kLong);
  throw ptx::Unsupported((name.starts_with('%') ? "the register " : "the device symbol ") +
                         printable(name, 80));
}

Slot Emitter::shared_address(const ptx::Variable& variable) {
  if (variable.bytes == 0) {
    dynamic_shared_alignment_ =
        std::max(dynamic_shared_alignment_, std::clamp<uint64_t>(variable.alignment, 16, 1024));
    return dynamic_shared_;
  }
  const auto [entry, is_new] = shared_addresses_.try_emplace(&variable);
  std::vector<OnChipArray>& arrays = kernel_.shared_arrays;
  if (is_new) {
    if (arrays.size() == OnChipArray::kMost)
      throw ptx::Unsupported("a kernel with so many shared variables");
    const uint32_t offset = place(variable, kernel_.static_shared_bytes, kMostFrameBytes);
    entry->second = OnChipArray::tag(arrays.size()) + offset;
    arrays.push_back(
        {fmt::format("the shared array `{}`", printable(trace::plain_name(variable.name), 80)),
         offset, static_cast<uint32_t>(variable.bytes), 0, &variable == &kReservedShared});
  }
  return constant(entry->second, kLong);
}

Slot Emitter::destination(const Operand& operand, ptx::Type type) {
  if (operand.kind == Operand::Sink) return temporary();
  if (operand.kind != Operand::Register) refuse();
  const Register place = registers_[operand.value];
  if (place.width == width_of(type)) return place.slot;
  if (place.width != 8 || width_of(type) != 4) refuse();
  const Slot narrow = temporary();
  write_backs_.push_back(
      {type.kind == ptx::Type::Signed ? "cvt.s64.s32" : "cvt.u64.u32", {place.slot, narrow}});
  return narrow;
}

const Row& Emitter::row(const std::string& key) const {
  const auto found = rows().find(key);
  if (found == rows().end()) refuse();
  return found->second;
}

Op& Emitter::append(Control control) {
  if (kernel_.ops.size() == kMostOps) throw ptx::Unsupported("a kernel with so many instructions");
  has_barrier_ |= control == Control::Barrier;
  kernel_.notes.push_back(notes_);
  Op& op = kernel_.ops.emplace_back(prototype_);
  op.index = static_cast<uint32_t>(kernel_.ops.size() - 1);
  op.control = control;
  return op;
}

Op& Emitter::append(const std::string& key, const std::vector<Slot>& slots) {
  const Row& found = row(key);
  Op& op = append(Control::None);
  if (slots.size() > op.slots.size()) refuse();
  op.run = found.run;
  op.takes_gangs = found.takes_gangs;
  std::ranges::copy(slots, op.slots.begin());
  kernel_.notes.back().unit = found.unit;
  kernel_.notes.back().movers = found.movers;
  return op;
}

Slot Emitter::compute(const std::string& key, std::vector<Slot> arguments) {
  arguments.insert(arguments.begin(), temporary());
  append(key, arguments);
  return arguments.front();
}

void Emitter::address(const Operand& operand, Space space, Op& op) {
  if (operand.kind != Operand::Address) refuse();
  const Operand& base = operand.items[0];
  op.immediate = operand.offset;
  op.space = space;
  if (base.kind == Operand::Variable && !kernel_parameter(base) &&
      symbol_->function->variables[base.value].space != Space::Shared) {
    op.space = Space::Local;
    op.immediate += frame_span(base).offset;
    op.slots[0] = kernel_.frame_pointer;
    return;
  }
  if (space == Space::Param && !symbol_->function->is_kernel) op.space = Space::Local;
  if (space == Space::Generic && base.kind != Operand::Register && base.kind != Operand::Integer) {
    const VariableSymbol* symbol = image_.variable(base.name, symbol_->module);
    if (!symbol || symbol->variable->space == Space::Shared)
      op.space = kernel_parameter(base) ? Space::Param : Space::Shared;
  }
  op.narrow_address = base.kind == Operand::Register && register_bytes(base) <= 4;
  op.slots[0] = source(base, op.narrow_address ? kWord : kLong);
}

const protocol::Parameter* Emitter::kernel_parameter(const Operand& operand) const {
  const bool is_one = operand.kind == Operand::Variable && symbol_->function->is_kernel &&
                      operand.value < kernel_.parameters.size();
  return is_one ? &kernel_.parameters[operand.value] : nullptr;
}

FrameSpan Emitter::frame_span(const Operand& operand) const {
  if (operand.kind != Operand::Variable) refuse();
  return frame_[operand.value];
}

FrameSpan Emitter::take_scratch() {
  if (scratches_.empty()) refuse();
  const FrameSpan scratch = scratches_.back();
  scratches_.pop_back();
  return scratch;
}

unsigned Emitter::register_bytes(const Operand& operand) const {
  return operand.kind == Operand::Register ? symbol_->function->registers[operand.value].bytes : 0;
}

RegisterUse Emitter::use_of(const Operand& operand) const {
  return operand.kind == Operand::Register ? (*uses_)[operand.value] : RegisterUse{};
}

bool Emitter::is_in_library() const {
  const ptx::Module& module = *symbol_->module;
  for (int at = instruction_->location; at >= 0; at = module.locations[at].caller) {
    const auto file = module.files.find(module.locations[at].file);
    if (file == module.files.end()) continue;
    if (file->second.starts_with(image_.source_root())) return false;
    for (const char* library : {"/cub/", "/thrust/", "/cooperative_groups"}) {
      if (contains(file->second, library)) return true;
    }
  }
  return false;
}

void Emitter::refuse() const { Opcode(instruction_->opcode).refuse(); }

}  // namespace warpmark::vgpu
