#pragma once

#include <optional>

#include "marking/spec/assignment.hpp"

namespace warpmark::spec {

/// Returns the program that the `reference` key describes, if there is that key: other files of the
/// reference solution, built by a host toolchain with the same harness and cases.
std::optional<Program> reference_program(const Program& program, const Assignment& assignment);

}  // namespace warpmark::spec
