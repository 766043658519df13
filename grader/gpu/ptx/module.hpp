#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

/// The PTX syntax tree resolves names within each function but does not interpret opcodes.
namespace warpmark::ptx {

/// The PTX is malformed or uses a feature that the virtual GPU lacks; the message names it.
struct Unsupported : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Type {
  enum Kind : uint8_t { Bits, Unsigned, Signed, Float, Predicate };
  Kind kind = Bits;
  uint8_t bytes = 4;
  bool operator==(const Type&) const = default;
};

enum class Space : uint8_t { Generic, Global, Const, Shared, Local, Param };

std::optional<Type> parse_type(std::string_view name);
std::optional<Space> parse_space(std::string_view name);

inline constexpr int64_t kMostVariableBytes = int64_t{1} << 40;

struct Variable {
  /// A relocation puts another symbol's address, or one byte of it, into `initial`.
  struct Pointer {
    uint64_t at = 0;
    std::string symbol;
    int64_t addend = 0;
    uint8_t first_byte = 0;
    uint8_t bytes = 8;
  };
  std::string name;
  Space space = Space::Global;
  uint64_t bytes = 0;
  uint64_t alignment = 1;
  bool is_extern = false;
  bool is_managed = false;
  std::string initial;
  std::vector<Pointer> pointers;
};

struct Operand {
  enum Kind : uint8_t {
    Register,  // value: index into Function::registers
    Variable,  // value: index into Function::variables
    Label,     // value: index into Function::instructions
    Name,      // a special register, or a variable or function of the module
    Integer,
    Single,   // value: the bits of a float
    Double,   // value: the bits of a double
    List,     // {a, b}, (a, b) or a|b
    Address,  // [items[0] + offset], or [items[0], {coordinates}]
    Sink,
  };
  Kind kind = Sink;
  bool negated = false;
  uint64_t value = 0;
  int64_t offset = 0;
  std::string name;
  std::vector<Operand> items;
};

struct Instruction {
  /// The opcode includes its modifiers, as in "ld.global.f64".
  std::string opcode;
  std::optional<Operand> guard;
  std::vector<Operand> operands;
  /// This indexes Module::locations, or is -1.
  int location = -1;
  /// The instruction starts a loop that a pragma keeps the assembler from unrolling.
  bool stays_rolled = false;
};

struct Function {
  std::string name;
  bool is_kernel = false;
  bool is_defined = false;
  uint64_t max_threads = 0;
  /// This is the shape of cluster that the kernel requires, or zeros.
  std::array<uint32_t, 3> cluster{};
  std::vector<Type> registers;
  std::vector<Variable> variables;
  std::vector<size_t> parameters;  // indices into `variables`
  std::vector<size_t> results;
  std::vector<Instruction> instructions;
  /// A non-empty reason means the function cannot run, which matters only if a launch reaches it.
  std::string unsupported;
};

struct Location {
  int file = 0;
  int line = 0;
  /// The call site of inlined code is an index into Module::locations, or -1.
  int caller = -1;
};

struct Module {
  /// The architecture is the 90 of `.target sm_90`.
  int architecture = 0;
  std::vector<Variable> variables;
  std::vector<Function> functions;
  std::vector<Location> locations;
  std::map<int, std::string> files;
  std::map<std::string, std::string> aliases;
};

class MemoryBudget;
Module parse(std::string_view text, MemoryBudget& budget);

}  // namespace warpmark::ptx
