#include "vgpu/decode/decode.hpp"

#include <cxxabi.h>

#include <cstdlib>
#include <memory>
#include <set>

#include "vgpu/decode/instructions.hpp"

namespace warpmark::vgpu {
namespace {

void decode_hint(Decoding& /*in*/) {}

void decode_instruction(Emitter& out, const ptx::Instruction& instruction) {
  static const std::map<std::string, void (*)(Decoding&)> families{
      {"add", decode_carrying},
      {"addc", decode_carrying},
      {"sub", decode_carrying},
      {"subc", decode_carrying},
      {"mad", decode_carrying},
      {"madc", decode_carrying},
      {"setp", decode_comparison},
      {"set", decode_comparison},
      {"cvt", decode_conversion},
      {"mov", decode_move},
      {"ld", decode_load},
      {"ldu", decode_load},
      {"st", decode_store},
      {"atom", decode_atomic},
      {"red", decode_atomic},
      {"membar", decode_fence},
      {"fence", decode_fence},
      {"cvta", decode_address_conversion},
      {"isspacep", decode_space_test},
      {"bra", decode_branch},
      {"call", decode_call},
      {"ret", decode_return},
      {"exit", decode_return},
      {"bar", decode_barrier},
      {"barrier", decode_barrier},
      {"shfl", decode_collective},
      {"vote", decode_collective},
      {"match", decode_collective},
      {"redux", decode_collective},
      {"prefetch", decode_hint},
      {"prefetchu", decode_hint},
      {"nanosleep", decode_hint},
  };
  Decoding in{out, Opcode(instruction.opcode), instruction.operands};
  if (instruction.opcode.starts_with('_')) in.opcode.refuse();
  const auto family = families.find(in.opcode.mnemonic);
  out.begin_instruction(instruction);
  (family == families.end() ? decode_arithmetic : family->second)(in);
  out.end_instruction();
}

/// Follows which registers await a value from global memory. Loads that are issued before the
/// first of their values is needed share one round trip.
class PendingLoads {
 public:
  bool waits(const ptx::Instruction& instruction, bool loads) {
    bool needed = false;
    for (size_t i = loads ? 1 : 0; i < instruction.operands.size(); ++i)
      needed |= uses_pending(instruction.operands[i]);
    if (needed) registers_.clear();
    if (loads) {
      for (const ptx::Operand& item : items_of(instruction.operands[0]))
        registers_.insert(item.value);
    }
    return needed;
  }

 private:
  bool uses_pending(const ptx::Operand& operand) const {
    for (const ptx::Operand& item : operand.items) {
      if (uses_pending(item)) return true;
    }
    return operand.kind == ptx::Operand::Register && registers_.contains(operand.value);
  }

  std::set<uint64_t> registers_;
};

bool loads_from_afar(const Kernel& kernel, size_t first_op, const ptx::Instruction& instruction) {
  for (size_t i = first_op; i < kernel.ops.size() && !instruction.opcode.starts_with("red"); ++i) {
    const Op& op = kernel.ops[i];
    if (op.bytes > 0 && op.access != AccessKind::Store &&
        (op.space == ptx::Space::Global || op.space == ptx::Space::Generic))
      return true;
  }
  return false;
}

void decode_function(Emitter& out, const FunctionSymbol& symbol) {
  Kernel& kernel = out.kernel();
  const DeviceFunction function = out.begin_function(symbol);
  std::vector<size_t> first_ops;
  PendingLoads pending;
  for (const ptx::Instruction& instruction : symbol.function->instructions) {
    const size_t first = first_ops.emplace_back(kernel.ops.size());
    decode_instruction(out, instruction);
    if (first < kernel.ops.size()) {
      kernel.notes[first].waits_for_memory =
          pending.waits(instruction, loads_from_afar(kernel, first, instruction));
    }
  }
  first_ops.push_back(kernel.ops.size());
  decode_instruction(out, {.opcode = "ret"});
  for (size_t i = function.entry; i < kernel.ops.size(); ++i) {
    Op& op = kernel.ops[i];
    if (op.control == Control::Branch) op.immediate = static_cast<int64_t>(first_ops[op.immediate]);
  }
  kernel.functions.push_back(function);
}

std::vector<const FunctionSymbol*> callees_of(const Image& image, const FunctionSymbol& caller) {
  std::vector<const FunctionSymbol*> callees;
  for (const ptx::Instruction& instruction : caller.function->instructions) {
    const ptx::Operand* callee =
        instruction.opcode.starts_with("call") ? callee_of(instruction.operands) : nullptr;
    if (!callee) continue;
    if (callee->kind != ptx::Operand::Name) return image.device_functions();
    const FunctionSymbol* symbol = image.function(callee->name, caller.module);
    if (symbol && !symbol->function->is_kernel) callees.push_back(symbol);
  }
  return callees;
}

/// Callees come before their callers, so that lanes inside a call count as being behind.
std::vector<const FunctionSymbol*> in_call_order(const Image& image, const FunctionSymbol& entry) {
  std::vector<const FunctionSymbol*> order;
  std::set<const FunctionSymbol*> seen;
  std::vector<std::pair<const FunctionSymbol*, bool>> work{{&entry, false}};
  while (!work.empty()) {
    const auto [symbol, callees_done] = work.back();
    work.pop_back();
    if (callees_done) order.push_back(symbol);
    if (!seen.insert(symbol).second) continue;
    work.emplace_back(symbol, true);
    for (const FunctionSymbol* callee : callees_of(image, *symbol)) {
      if (!seen.contains(callee)) work.emplace_back(callee, false);
    }
  }
  return order;
}

/// "void ns::scale<double>(double*)" becomes "scale".
std::string plain_name(const std::string& mangled) {
  const std::unique_ptr<char, void (*)(void*)> full(
      abi::__cxa_demangle(mangled.c_str(), nullptr, nullptr, nullptr), std::free);
  if (!full) return mangled;
  std::string name;
  int depth = 0;
  for (const char c : std::string_view(full.get())) {
    if (c == '<' || c == '(') ++depth;
    if (depth == 0) name += c;
    if (c == '>' || c == ')') --depth;
  }
  return name.substr(name.find_last_of(": ") + 1);
}

}  // namespace

Kernel decode_kernel(const Image& image, const FunctionSymbol& entry) {
  Kernel kernel;
  kernel.name = plain_name(entry.function->name);
  if (entry.function->max_threads > 0)
    kernel.max_threads = std::min(kernel.max_threads, entry.function->max_threads);
  Emitter out(image, kernel);
  for (const FunctionSymbol* symbol : in_call_order(image, entry)) decode_function(out, *symbol);
  out.finish();
  const auto& instructions = entry.function->instructions;
  if (!instructions.empty())
    kernel.where = image.locate(*entry.module, instructions.front().location);
  return kernel;
}

}  // namespace warpmark::vgpu
