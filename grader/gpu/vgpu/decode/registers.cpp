#include "gpu/vgpu/decode/registers.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <map>
#include <numeric>
#include <utility>

#include "gpu/vgpu/decode/hoisting.hpp"
#include "gpu/vgpu/decode/operands.hpp"
#include "gpu/vgpu/decode/origins.hpp"
#include "gpu/vgpu/decode/unset_registers.hpp"
#include "support/text.hpp"

namespace warpmark::vgpu {
namespace {

using Uses = std::vector<RegisterUse>;

/// An instruction with more results is refused later, and must not take quadratic time here.
constexpr size_t kMostResults = 8;

/// Each register lists its sources, with a flag that is set for a plain copy.
using Sources = std::vector<std::vector<std::pair<size_t, bool>>>;

/// One thread often reads a flag, and tells the others through a shared variable. Each such
/// variable becomes a further register.
void link_shared_variables(const ptx::Function& function, Sources& sources) {
  std::map<std::pair<std::string, uint64_t>, size_t> variables;
  for (const ptx::Instruction& instruction : function.instructions) {
    const bool loads = instruction.opcode.starts_with("ld.shared");
    if ((!loads && !instruction.opcode.starts_with("st.shared")) ||
        instruction.operands.size() != 2)
      continue;
    const ptx::Operand& address = instruction.operands[loads ? 1 : 0];
    const ptx::Operand& data = instruction.operands[loads ? 0 : 1];
    if (data.kind != ptx::Operand::Register || address.kind != ptx::Operand::Address ||
        address.items[0].kind == ptx::Operand::Register)
      continue;
    const auto [variable, is_new] =
        variables.try_emplace({address.items[0].name, address.items[0].value}, sources.size());
    if (is_new) sources.emplace_back();
    sources[loads ? data.value : variable->second].emplace_back(
        loads ? variable->second : data.value, false);
  }
}

void find_purposes(const ptx::Function& function, Uses& uses) {
  Sources sources(uses.size());
  link_shared_variables(function, sources);
  uses.resize(sources.size());
  for (const ptx::Instruction& instruction : function.instructions) {
    const bool moves = is_one_of(instruction, {"mov"});
    const bool passes_on = !is_one_of(instruction, {"ld", "atom"});
    const std::vector<size_t> written = registers_written(instruction);
    if (written.size() > kMostResults) continue;
    for (const size_t read : registers_read(instruction)) {
      for (const size_t target : written) {
        if (passes_on) sources[target].emplace_back(read, moves);
      }
      uses[read].read |= !moves;
      uses[read].computed_with |=
          !moves && (!is_one_of(instruction, {"st"}) || instruction.opcode.starts_with("st.param"));
      // A function's caller may compare the value that it returns.
      uses[read].decides |=
          is_one_of(instruction, {"setp"}) || instruction.opcode.starts_with("st.param");
    }
  }
  std::vector<size_t> changed(uses.size());
  std::iota(changed.begin(), changed.end(), 0);
  while (!changed.empty()) {
    const size_t target = changed.back();
    changed.pop_back();
    for (const auto& [source, is_copy] : sources[target]) {
      bool learnt = false;
      for (const auto fact :
           {&RegisterUse::read, &RegisterUse::computed_with, &RegisterUse::decides}) {
        if (uses[target].*fact && !(uses[source].*fact) &&
            (is_copy || fact == &RegisterUse::decides))
          learnt = uses[source].*fact = true;
      }
      if (learnt) changed.push_back(source);
    }
  }
  uses.resize(function.registers.size());
}

/// PTX has a register for every value. Sharing their storage keeps a warp in the CPU's cache.
void find_homes(const ptx::Function& function, const Flow& flow, Uses& uses) {
  struct Life {
    size_t block = Flow::kNone;
    size_t last = 0;
    bool is_short = false;
  };
  std::vector<Life> lives(uses.size());
  const auto mention = [&](size_t index, size_t block, size_t at, bool defines) {
    Life& life = lives[index];
    life.is_short = life.block == Flow::kNone ? defines : life.is_short && life.block == block;
    life.block = block;
    life.last = at;
  };
  for (size_t block = 0; block < flow.blocks.size(); ++block) {
    for (size_t at = flow.blocks[block].begin; at < flow.blocks[block].end; ++at) {
      const ptx::Instruction& instruction = function.instructions[at];
      for (const size_t index : registers_read(instruction)) mention(index, block, at, false);
      for (const size_t index : registers_written(instruction))
        mention(index, block, at,
                !instruction.guard && function.registers[index].kind != ptx::Type::Predicate &&
                    uses[index].varies == Always);
    }
  }
  std::array<std::vector<size_t>, 2> vacancies;
  const auto vacant = [&](size_t index) -> std::vector<size_t>& {
    return vacancies.at(function.registers[index].bytes > 4 ? 1 : 0);
  };
  std::vector<bool> housed(uses.size());
  for (size_t at = 0; at < function.instructions.size(); ++at) {
    std::vector<size_t> mentioned = registers_written(function.instructions[at]);
    for (const size_t index : mentioned) {
      std::vector<size_t>& homes = vacant(index);
      const bool moves_in = lives[index].is_short && !housed[index] && !homes.empty();
      housed[index] = true;
      if (!moves_in) continue;
      uses[index].home = homes.back();
      homes.pop_back();
    }
    std::ranges::copy(registers_read(function.instructions[at]), std::back_inserter(mentioned));
    for (const size_t index : mentioned) {
      if (lives[index].last == at && std::exchange(lives[index].is_short, false))
        vacant(index).push_back(uses[index].home);
    }
  }
}

}  // namespace

std::vector<RegisterUse> study_registers(const ptx::Function& function, const Flow& flow) {
  Uses uses(function.registers.size());
  for (size_t i = 0; i < uses.size(); ++i) uses[i].home = i;
  find_purposes(function, uses);
  find_origins(function, uses);
  if (function.is_kernel) {
    for (const size_t unset : find_unset_registers(function, flow)) uses[unset].is_unset = true;
    find_hoisted(function, flow, uses);
  }
  find_homes(function, flow, uses);
  return uses;
}

}  // namespace warpmark::vgpu
