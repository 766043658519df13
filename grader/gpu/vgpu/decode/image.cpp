#include "gpu/vgpu/decode/image.hpp"

#include <cstring>
#include <set>

#include "gpu/ptx/memory_budget.hpp"
#include "gpu/vgpu/kernel.hpp"

namespace warpmark::vgpu {
namespace {

/// Each variable takes a mapping of its own, and Linux gives a process 65,530 of those.
constexpr size_t kMostVariables = 30'000;

std::set<std::string_view> mentioned_names(const ptx::Module& module) {
  std::set<std::string_view> names;
  for (const ptx::Variable& variable : module.variables) {
    for (const auto& pointer : variable.pointers) names.insert(pointer.symbol);
  }
  for (const ptx::Function& function : module.functions) {
    for (const ptx::Instruction& instruction : function.instructions) {
      if (instruction.opcode.starts_with("call")) continue;
      for (const ptx::Operand& operand : instruction.operands) names.insert(operand.name);
    }
  }
  return names;
}

uint64_t parameter_bytes_of(const ptx::Function& kernel) {
  uint64_t bytes = 0;
  for (const size_t index : kernel.parameters)
    bytes = round_up(bytes, kernel.variables[index].alignment) + kernel.variables[index].bytes;
  return bytes;
}

template <class Table>
const typename Table::mapped_type::mapped_type* look_up(const Table& table, const std::string& name,
                                                        const ptx::Module* from) {
  const auto definitions = table.find(name);
  if (definitions == table.end()) return nullptr;
  const auto own = definitions->second.find(from);
  return &(own == definitions->second.end() ? definitions->second.begin() : own)->second;
}

}  // namespace

Image::Image(const std::vector<std::string>& ptx_texts, Memory& memory, std::string source_root)
    : source_root_(std::move(source_root)) {
  ptx::MemoryBudget budget;
  size_t variables = 0;
  for (const std::string& text : ptx_texts)
    variables += modules_.emplace_back(ptx::parse(text, budget)).variables.size();
  if (variables > kMostVariables) throw ptx::Unsupported("so many device variables");
  uint64_t address = kFunctionWindow;
  for (const ptx::Module& module : modules_) {
    place_functions(module, address);
    place_variables(module, memory);
    own_lines_.try_emplace(&module, module, source_root_);
  }
  initialise_variables(memory);
  find_pointed_to();
}

void Image::initialise_variables(const Memory& memory) const {
  for (const ptx::Module& module : modules_) initialise_variables(module, memory);
}

void Image::place_functions(const ptx::Module& module, uint64_t& address) {
  for (const ptx::Function& function : module.functions) {
    if (function.is_defined)
      functions_[function.name][&module] = {&module, &function, address += 16};
  }
  for (const auto& [alias, name] : module.aliases) {
    if (const FunctionSymbol* symbol = function(name, &module))
      functions_[alias][&module] = *symbol;
  }
}

void Image::place_variables(const ptx::Module& module, Memory& memory) {
  for (const ptx::Variable& variable : module.variables) {
    if (variable.space == ptx::Space::Shared) {
      variables_[variable.name][&module] = {&variable, 0};
    } else if (!variable.is_extern) {
      const auto kind =
          variable.is_managed ? trace::MemoryKind::Managed : trace::MemoryKind::Variable;
      const Region* region = memory.allocate(kind, std::max<uint64_t>(variable.bytes, 1));
      if (!region) throw HostMemoryShort();
      variables_[variable.name][&module] = {&variable, region->address};
      if (variable.space == ptx::Space::Const) constants_.push_back({&variable, region->address});
    }
  }
}

void Image::initialise_variables(const ptx::Module& module, const Memory& memory) const {
  for (const ptx::Variable& declared : module.variables) {
    const Region* region = declared.initial.empty() || declared.is_extern
                               ? nullptr
                               : memory.find(variable(declared.name, &module)->address);
    if (!region || region->bytes < declared.initial.size()) continue;
    std::memcpy(region->data, declared.initial.data(), declared.initial.size());
    for (const auto& pointer : declared.pointers) {
      uint64_t address = pointer.addend;
      if (const VariableSymbol* pointee = variable(pointer.symbol, &module))
        address += pointee->address;
      if (const FunctionSymbol* callee = function(pointer.symbol, &module))
        address += callee->address;
      address >>= 8 * pointer.first_byte;
      std::memcpy(region->data + pointer.at, &address, pointer.bytes);
    }
  }
}

void Image::find_pointed_to() {
  std::set<const FunctionSymbol*> seen;
  for (const ptx::Module& module : modules_) {
    for (const std::string_view name : mentioned_names(module)) {
      const FunctionSymbol* symbol = function(std::string(name), &module);
      if (!symbol || !seen.insert(symbol).second) continue;
      if (!symbol->function->is_kernel) {
        pointed_to_.push_back(symbol);
        continue;
      }
      child_kernels_[symbol->address] = symbol;
      most_parameter_bytes_ =
          std::max(most_parameter_bytes_, parameter_bytes_of(*symbol->function));
    }
  }
}

const FunctionSymbol* Image::function(const std::string& name, const ptx::Module* from) const {
  return look_up(functions_, name, from);
}

const FunctionSymbol* Image::child_kernel(uint64_t address) const {
  const auto found = child_kernels_.find(address);
  return found == child_kernels_.end() ? nullptr : found->second;
}

const VariableSymbol* Image::variable(const std::string& name, const ptx::Module* from) const {
  return look_up(variables_, name, from);
}

trace::SourceLine Image::locate(const ptx::Module& module, int location) const {
  return own_lines_.at(&module).at(location);
}

}  // namespace warpmark::vgpu
