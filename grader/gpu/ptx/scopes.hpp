#pragma once

#include <map>
#include <string_view>
#include <vector>

#include "gpu/ptx/memory_budget.hpp"
#include "gpu/ptx/module.hpp"

namespace warpmark::ptx {

/// Resolves names in one function's nested blocks. The PTX text must outlive this object.
class Scopes {
 public:
  using Targets = std::vector<std::string_view>;

  Scopes(Function& function, MemoryBudget& budget) : function_(function), budget_(budget) {}

  void open();
  /// Resolves the block's branch targets, since a label may follow its use.
  void close();
  size_t depth() const { return scopes_.size(); }

  size_t declare_variable(Variable variable);
  void declare_register(std::string_view name, Type type);
  void declare_registers(std::string_view stem, uint64_t count, Type type);
  void declare_label(std::string_view name);
  void declare_jump_table(std::string_view name, Targets targets);

  /// Returns a Name operand if no block declares `name`.
  Operand resolve(std::string_view name);
  const Targets* jump_table(std::string_view name) const;
  Operand new_register(Type type);

 private:
  struct Family {
    Type type;
    uint64_t count = 0;
  };
  struct Scope {
    size_t first_instruction = 0;
    /// Registers are numbered when first used, so that "%r<90000>" costs nothing.
    std::map<std::string_view, Type> registers;
    std::map<std::string_view, Family> families;
    std::map<std::string, Operand, std::less<>> names;
    std::map<std::string_view, size_t> labels;
    std::map<std::string_view, Targets> jump_tables;

    std::optional<Type> register_type(std::string_view name) const;
  };

  Function& function_;
  MemoryBudget& budget_;
  std::vector<Scope> scopes_;
};

}  // namespace warpmark::ptx
