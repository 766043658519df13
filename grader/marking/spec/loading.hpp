#pragma once

#include "marking/spec/assignment.hpp"

namespace warpmark::spec {

void check_format(const Node& root);
/// Evaluates the node, and fails unless it gives a whole number from 1 to 1e15.
uint64_t count_at(const Node& node, const Bindings& bindings);

NamedUnit unit_of(const Node& node);

/// Adds the question's key to `known`.
Question load_question(const Node& node, Bindings& known);
std::vector<Expression> load_wrong_values(const Node& node, const Question& question,
                                          const Bindings& known);
void fit_at(const Node& place, const Question& question, const models::Value& value);

/// `known` holds the keys of earlier questions, and receives those of this part.
Part load_part(const Node& root, const Assignment& assignment, Bindings& known);
/// The `id` of such a check names an item of the result, and no field of the answers file.
bool judges_runs(const Node& check);
/// Returns true if the check gives credits of its own for a program's runs.
bool earns_on_runs(const Node& check);
Program load_program(const Node& part, const Assignment& assignment);
/// With `fills_in`, a common code that has no price gets the default, as if none were listed.
void load_deductions(const Node& node, bool fills_in, Program& program);
void load_cases(const Assignment& assignment, Program& program);
void load_stakes(Program& program);
/// The cases must be loaded first, since their files are never the harness's.
void load_harness(const Assignment& assignment, Program& program);

/// Returns what `pattern` names from `folder`, with numbers in their natural order. Fails if that
/// is nothing.
std::vector<fs::path> paths_matching(const Node& pattern, const fs::path& folder);

}  // namespace warpmark::spec
