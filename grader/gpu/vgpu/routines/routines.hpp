#pragma once

#include "gpu/vgpu/routines/operand.hpp"

/// Computes one batch of a library's routine on the host.
namespace warpmark::vgpu {

/// An operand that the routine does not read or write is unused.
struct Operands {
  Number alpha;
  Number beta;
  Operand a;
  Operand b;
  Operand c;
  Operand d;
  Operand bias;
};

void multiply(const protocol::Routine& routine, const Operands& with, unsigned cores);
void solve(const Operands& with);
void combine_elements(protocol::Routine::Kind kind, const Operands& with);
Number reduce(protocol::Routine::Kind kind, const Operands& with);
void transform(const Operands& with, bool is_forward);

}  // namespace warpmark::vgpu
