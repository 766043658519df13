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
/// `credits` is what the part's questions and checks leave for the program.
Program load_program(const Node& node, const Assignment& assignment, double credits);
void load_deductions(const Node& node, double credits, Program& program);

}  // namespace warpmark::spec
