#include "vgpu/decode/image.hpp"

#include <cstring>
#include <filesystem>

#include "vgpu/kernel.hpp"

namespace warpmark::vgpu {
namespace {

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
  modules_.reserve(ptx_texts.size());
  for (const std::string& text : ptx_texts) modules_.push_back(ptx::parse(text));
  uint64_t address = kFunctionWindow;
  for (const ptx::Module& module : modules_) {
    for (const ptx::Function& function : module.functions) {
      if (function.is_defined)
        functions_[function.name][&module] = {&module, &function, address += 16};
    }
    place_variables(module, memory);
  }
  for (const ptx::Module& module : modules_) initialise_variables(module, memory);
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
      std::memcpy(region->data + pointer.at, &address, sizeof address);
    }
  }
}

const FunctionSymbol* Image::function(const std::string& name, const ptx::Module* from) const {
  return look_up(functions_, name, from);
}

const VariableSymbol* Image::variable(const std::string& name, const ptx::Module* from) const {
  return look_up(variables_, name, from);
}

std::vector<const FunctionSymbol*> Image::device_functions() const {
  std::vector<const FunctionSymbol*> symbols;
  for (const auto& [name, definitions] : functions_) {
    for (const auto& [module, symbol] : definitions) {
      if (!symbol.function->is_kernel) symbols.push_back(&symbol);
    }
  }
  return symbols;
}

trace::SourceLine Image::locate(const ptx::Module& module, int location) const {
  for (; location >= 0; location = module.locations[location].caller) {
    const auto file = module.files.find(module.locations[location].file);
    if (file == module.files.end() || !file->second.starts_with(source_root_)) continue;
    return {std::filesystem::path(file->second).lexically_normal().lexically_relative(source_root_),
            module.locations[location].line};
  }
  return {};
}

}  // namespace warpmark::vgpu
