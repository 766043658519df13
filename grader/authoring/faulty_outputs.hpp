#pragma once

#include <span>

#include "execution/evidence/run.hpp"
#include "marking/spec/assignment.hpp"

namespace warpmark::authoring {

/// A FaultyOutput is what a program gives that has done none of the work, or not all of it.
struct FaultyOutput {
  enum Kind { Zeros, Input, LastElement, EmptyFunction } kind = Zeros;
  /// `may_pass` knows it by this name.
  const char* name = "";
  const char* description = "";

  /// Changes the outputs of a right run that the part compares. Returns false if all stay the same.
  bool apply(const spec::Part& part, const spec::Case& test_case, evidence::Run& run) const;
};

std::span<const FaultyOutput> faulty_outputs();

}  // namespace warpmark::authoring
