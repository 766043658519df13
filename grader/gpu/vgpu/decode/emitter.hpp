#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "gpu/vgpu/decode/image.hpp"
#include "gpu/vgpu/decode/opcode.hpp"
#include "gpu/vgpu/decode/registers.hpp"
#include "gpu/vgpu/kernel.hpp"
#include "gpu/vgpu/rows/table.hpp"

namespace warpmark::vgpu {

inline constexpr ptx::Type kWord{ptx::Type::Unsigned, 4};
inline constexpr ptx::Type kLong{ptx::Type::Unsigned, 8};
inline constexpr ptx::Type kFlag{ptx::Type::Predicate, 1};

/// Appends operations to a kernel, and gives each operand of an instruction its slot.
class Emitter {
 public:
  Emitter(const Image& image, Kernel& kernel);

  /// `uses` must last until the function is decoded.
  DeviceFunction begin_function(const FunctionSymbol& symbol, const std::vector<RegisterUse>& uses);
  void begin_instruction(const ptx::Instruction& instruction);
  void end_instruction();
  /// Moves the operations from `first` on to a prologue, unless their results always vary.
  void hoist_since(size_t first, Varies varies);
  void finish();

  /// Returns a slot that holds the operand as a `type`, and may append operations to fill it.
  Slot source(const ptx::Operand& operand, ptx::Type type);
  /// Returns a slot whose value reaches the operand by the end of the instruction.
  Slot destination(const ptx::Operand& operand, ptx::Type type);
  Slot constant(uint64_t bits, ptx::Type type);
  /// The slot is valid until the end of the instruction.
  Slot temporary();
  Slot carry_flag() const { return carry_; }

  /// The reference is valid until the next operation is appended.
  Op& append(const std::string& key, const std::vector<Slot>& slots);
  Op& append(Control control);
  Slot compute(const std::string& key, std::vector<Slot> arguments);
  const Row& row(const std::string& key) const;

  void address(const ptx::Operand& operand, ptx::Space space, Op& op);
  const protocol::Parameter* kernel_parameter(const ptx::Operand& operand) const;
  FrameSpan frame_span(const ptx::Operand& operand) const;
  /// Returns the scratch of the function's next call that needs one.
  FrameSpan take_scratch();

  Kernel& kernel() { return kernel_; }
  const Image& image() const { return image_; }
  const FunctionSymbol& symbol() const { return *symbol_; }
  bool has_barrier() const { return has_barrier_; }
  uint32_t frame_bytes() const { return frame_bytes_; }
  unsigned register_bytes(const ptx::Operand& operand) const;
  Register place_of(size_t register_index) const { return registers_[register_index]; }
  RegisterUse use_of(const ptx::Operand& operand) const;
  bool is_in_library() const;
  [[noreturn]] void refuse() const;

 private:
  Slot allocate(unsigned width, Varies varies = Always);
  Slot variable_address(const ptx::Operand& operand);
  Slot named(const std::string& name);
  Slot shared_address(const ptx::Variable& variable);
  Slot resize(Slot slot, unsigned from_width, ptx::Type to);

  const Image& image_;
  Kernel& kernel_;
  bool has_barrier_ = false;
  /// These slots hold the same values in every block.
  std::set<Slot> fixed_slots_;
  /// Predicates share cache lines, in the own frame and in the common one.
  std::array<Slot, 2> next_predicates_{sizeof(Mask), 0};
  Slot carry_ = 0;
  Slot dynamic_shared_ = 0;
  std::map<std::pair<uint64_t, unsigned>, Slot> constants_;
  std::map<std::string, Slot> specials_;
  std::map<const ptx::Variable*, uint64_t> shared_addresses_;
  uint64_t dynamic_shared_alignment_ = 1;
  std::vector<Slot> temporaries_;

  const FunctionSymbol* symbol_ = nullptr;
  const std::vector<RegisterUse>* uses_ = nullptr;
  std::vector<Register> registers_;
  std::vector<FrameSpan> frame_;
  uint32_t frame_bytes_ = 0;
  std::vector<FrameSpan> scratches_;

  const ptx::Instruction* instruction_ = nullptr;
  Op prototype_;
  OpNotes notes_{.unit = Unit::Integer};
  size_t temporaries_used_ = 0;
  std::vector<std::pair<std::string, std::vector<Slot>>> write_backs_;
};

}  // namespace warpmark::vgpu
