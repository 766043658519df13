#pragma once

#include <map>
#include <string>
#include <vector>

#include "gpu/ptx/module.hpp"
#include "gpu/trace/trace.hpp"
#include "gpu/vgpu/decode/own_lines.hpp"
#include "gpu/vgpu/memory.hpp"

namespace warpmark::vgpu {

struct FunctionSymbol {
  const ptx::Module* module = nullptr;
  const ptx::Function* function = nullptr;
  uint64_t address = 0;
};

struct VariableSymbol {
  const ptx::Variable* variable = nullptr;
  /// The address is 0 for a shared variable, which each kernel lays out for itself.
  uint64_t address = 0;
};

/// Links the modules of one fat binary, and places their variables in device memory.
class Image {
 public:
  Image(const std::vector<std::string>& ptx_texts, Memory& memory, std::string source_root);
  Image(const Image&) = delete;
  Image& operator=(const Image&) = delete;

  /// These prefer the definition in `from` to another module's, and return null if there is none.
  const FunctionSymbol* function(const std::string& name, const ptx::Module* from = nullptr) const;
  const VariableSymbol* variable(const std::string& name, const ptx::Module* from = nullptr) const;
  /// Returns the functions whose address is taken, which an indirect call could reach.
  const std::vector<const FunctionSymbol*>& device_functions() const { return pointed_to_; }
  /// Returns null unless a kernel of the image names the kernel with that address.
  const FunctionSymbol* child_kernel(uint64_t address) const;
  /// No such kernel has parameters of more bytes.
  uint64_t most_parameter_bytes() const { return most_parameter_bytes_; }
  const std::vector<VariableSymbol>& constants() const { return constants_; }

  trace::SourceLine locate(const ptx::Module& module, int location) const;

  void initialise_variables(const Memory& memory) const;

  const std::string& source_root() const { return source_root_; }

 private:
  template <class Symbol>
  using Table = std::map<std::string, std::map<const ptx::Module*, Symbol>>;

  void place_functions(const ptx::Module& module, uint64_t& address);
  void place_variables(const ptx::Module& module, Memory& memory);
  void initialise_variables(const ptx::Module& module, const Memory& memory) const;
  void find_pointed_to();

  std::vector<ptx::Module> modules_;
  Table<FunctionSymbol> functions_;
  Table<VariableSymbol> variables_;
  std::vector<VariableSymbol> constants_;
  std::vector<const FunctionSymbol*> pointed_to_;
  std::map<uint64_t, const FunctionSymbol*> child_kernels_;
  uint64_t most_parameter_bytes_ = 0;
  std::map<const ptx::Module*, OwnLines> own_lines_;
  std::string source_root_;
};

}  // namespace warpmark::vgpu
