#pragma once

#include "marking/spec/program.hpp"

namespace warpmark::spec {

/// Reads a program's `call`, which declares a function or a kernel, and writes the harness for it.
void add_call_harness(const Node& call, const Bindings& bindings, Program& program);

}  // namespace warpmark::spec
