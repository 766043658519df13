#pragma once

#include <map>
#include <string_view>
#include <vector>

#include "gpu/ptx/allowance.hpp"
#include "gpu/ptx/module.hpp"

namespace warpmark::ptx {

/// The names that the nested blocks of one function declare. It keeps views of the text.
class Scopes {
 public:
  using Targets = std::vector<std::string_view>;

  Scopes(Function& function, Allowance& allowance) : function_(function), allowance_(allowance) {}

  void open();
  /// Gives the block's branches their targets, which may have come after them.
  void close();
  size_t depth() const { return scopes_.size(); }

  /// Returns its index in the function.
  size_t declare_variable(Variable variable);
  void declare_register(std::string_view name, Type type);
  /// "%r<3>" stands for %r0, %r1 and %r2.
  void declare_registers(std::string_view stem, uint64_t count, Type type);
  /// At the function's next instruction.
  void declare_label(std::string_view name);
  void declare_jump_table(std::string_view name, Targets targets);

  /// A Name operand if no block declares it.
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
  Allowance& allowance_;
  std::vector<Scope> scopes_;
};

}  // namespace warpmark::ptx
