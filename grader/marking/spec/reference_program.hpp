#pragma once

#include <optional>

#include "marking/spec/assignment.hpp"

namespace warpmark::spec {

/// What a program's `reference` describes: other files of the reference solution, built by a host
/// toolchain, with the same harness and cases. Nothing if it is built like a submission.
std::optional<Program> reference_program(const Program& program, const Assignment& assignment);

}  // namespace warpmark::spec
