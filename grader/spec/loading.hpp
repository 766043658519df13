#pragma once

#include "spec/assignment.hpp"

/// What the files that load a spec share.
namespace warpmark::spec {

/// Fails unless `format` is one that this release reads.
void check_format(const Node& root);
/// An expression that gives a whole number.
uint64_t count_at(const Node& node, const Bindings& bindings);

/// `known` holds the keys of earlier questions, and gets those of this part.
Part load_part(const fs::path& file, const Assignment& assignment, Bindings& known);
Program load_program(const Node& node, const Assignment& assignment);

}  // namespace warpmark::spec
