#pragma once

#include "marking/spec/program.hpp"

namespace warpmark::spec {

void add_call_harness(const Node& call, const Bindings& bindings, Program& program);

}  // namespace warpmark::spec
