#include "gpu/vgpu/decode/decode.hpp"

#include <set>
#include <utility>

#include "gpu/trace/names.hpp"
#include "gpu/vgpu/decode/function.hpp"
#include "gpu/vgpu/decode/instructions.hpp"
#include "gpu/vgpu/decode/intervals.hpp"
#include "gpu/vgpu/decode/pointees.hpp"

namespace warpmark::vgpu {
namespace {

/// Only the first function with an indirect call gets all the possible targets as callees.
std::vector<const FunctionSymbol*> callees_of(const Image& image, const FunctionSymbol& caller,
                                              bool& pointers_followed) {
  std::vector<const FunctionSymbol*> callees;
  bool through_pointer = false;
  for (const ptx::Instruction& instruction : caller.function->instructions) {
    const ptx::Operand* callee =
        instruction.opcode.starts_with("call") ? callee_of(instruction.operands) : nullptr;
    if (!callee) continue;
    through_pointer |= callee->kind != ptx::Operand::Name;
    const FunctionSymbol* symbol = image.function(callee->name, caller.module);
    if (symbol && !symbol->function->is_kernel) callees.push_back(symbol);
  }
  if (through_pointer && !std::exchange(pointers_followed, true))
    callees.insert(callees.end(), image.device_functions().begin(), image.device_functions().end());
  return callees;
}

/// Callees come before their callers, so that lanes inside a call count as being behind.
std::vector<const FunctionSymbol*> in_call_order(const Image& image, const FunctionSymbol& entry) {
  std::vector<const FunctionSymbol*> order;
  std::set<const FunctionSymbol*> seen;
  std::vector<std::pair<const FunctionSymbol*, bool>> work{{&entry, false}};
  bool pointers_followed = false;
  while (!work.empty()) {
    const auto [symbol, callees_done] = work.back();
    work.pop_back();
    if (callees_done) order.push_back(symbol);
    if (!seen.insert(symbol).second) continue;
    work.emplace_back(symbol, true);
    for (const FunctionSymbol* callee : callees_of(image, *symbol, pointers_followed)) {
      if (!seen.contains(callee)) work.emplace_back(callee, false);
    }
  }
  return order;
}

/// A debug build does not inline atomicAdd and its like. Callers lie after their callees.
void lend_callers_lines(Kernel& kernel) {
  std::map<uint64_t, std::set<trace::SourceLine>> callers;
  size_t end = kernel.ops.size();
  for (auto function = kernel.functions.rbegin(); function != kernel.functions.rend();
       end = function++->entry) {
    const std::set<trace::SourceLine> lines = callers[function->address];
    for (size_t i = function->entry; i < end; ++i) {
      trace::SourceLine& where = kernel.notes[i].where;
      if (where.line == 0 && lines.size() == 1) where = *lines.begin();
      if (kernel.ops[i].control == Control::Call)
        callers[kernel.call_sites[kernel.ops[i].immediate].callee].insert(where);
    }
  }
}

}  // namespace

Kernel decode_kernel(const Image& image, const FunctionSymbol& entry) {
  Kernel kernel;
  kernel.name = trace::plain_name(entry.function->name);
  if (entry.function->max_threads > 0)
    kernel.max_threads = std::min(kernel.max_threads, entry.function->max_threads);
  kernel.cluster = entry.function->cluster;
  for (const VariableSymbol& symbol : image.constants())
    kernel.constant_addresses.push_back(symbol.address);
  Emitter out(image, kernel);
  ValueSteps values(out);
  for (const FunctionSymbol* symbol : in_call_order(image, entry))
    decode_function(out, values, *symbol);
  out.finish();
  values.finish();
  find_undisturbed_accesses(kernel);
  kernel.pointees = pointees_of(entry.function->name);
  lend_callers_lines(kernel);
  const auto& instructions = entry.function->instructions;
  if (!instructions.empty())
    kernel.where = image.locate(*entry.module, instructions.front().location);
  return kernel;
}

}  // namespace warpmark::vgpu
