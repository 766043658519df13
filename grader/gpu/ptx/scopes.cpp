#include "gpu/ptx/scopes.hpp"

#include <charconv>

namespace warpmark::ptx {

void Scopes::open() { scopes_.push_back({function_.instructions.size()}); }

void Scopes::close() {
  const Scope& scope = scopes_.back();
  const size_t end = scope.labels.empty() ? 0 : function_.instructions.size();
  for (size_t i = scope.first_instruction; i < end; ++i) {
    for (Operand& operand : function_.instructions[i].operands) {
      if (operand.kind != Operand::Name) continue;
      if (const auto found = scope.labels.find(operand.name); found != scope.labels.end())
        operand = {.kind = Operand::Label, .value = found->second};
    }
  }
  scopes_.pop_back();
}

size_t Scopes::declare_variable(Variable variable) {
  budget_.spend_on_entry(variable.name);
  const size_t index = function_.variables.size();
  scopes_.back().names[variable.name] = {.kind = Operand::Variable, .value = index};
  function_.variables.push_back(std::move(variable));
  return index;
}

void Scopes::declare_register(std::string_view name, Type type) {
  budget_.spend_on_entry(name);
  scopes_.back().registers[name] = type;
}

void Scopes::declare_registers(std::string_view stem, uint64_t count, Type type) {
  budget_.spend_on_entry(stem);
  scopes_.back().families[stem] = {type, count};
}

void Scopes::declare_label(std::string_view name) {
  budget_.spend_on_entry(name);
  scopes_.back().labels[name] = function_.instructions.size();
}

void Scopes::declare_jump_table(std::string_view name, Targets targets) {
  budget_.spend_on_entry(name);
  scopes_.back().jump_tables[name] = std::move(targets);
}

Operand Scopes::resolve(std::string_view name) {
  for (size_t depth = scopes_.size(); depth-- > 0;) {
    Scope& scope = scopes_[depth];
    if (const auto known = scope.names.find(name); known != scope.names.end()) return known->second;
    if (const auto type = scope.register_type(name)) {
      budget_.spend_on_entry(name);
      return scope.names[std::string(name)] = new_register(*type);
    }
  }
  return {.kind = Operand::Name, .name = std::string(name)};
}

const Scopes::Targets* Scopes::jump_table(std::string_view name) const {
  for (size_t depth = scopes_.size(); depth-- > 0;) {
    const auto& tables = scopes_[depth].jump_tables;
    if (const auto found = tables.find(name); found != tables.end()) return &found->second;
  }
  return nullptr;
}

Operand Scopes::new_register(Type type) {
  function_.registers.push_back(type);
  return {.kind = Operand::Register, .value = function_.registers.size() - 1};
}

std::optional<Type> Scopes::Scope::register_type(std::string_view name) const {
  if (const auto single = registers.find(name); single != registers.end()) return single->second;
  if (families.empty()) return std::nullopt;
  const std::string_view stem = name.substr(0, name.find_last_not_of("0123456789") + 1);
  const auto family = families.find(stem);
  if (family == families.end()) return std::nullopt;
  uint64_t number = UINT64_MAX;
  std::from_chars(name.data() + stem.size(), name.data() + name.size(), number);
  return number < family->second.count ? std::optional(family->second.type) : std::nullopt;
}

}  // namespace warpmark::ptx
