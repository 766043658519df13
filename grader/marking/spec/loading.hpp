#pragma once

#include "marking/spec/assignment.hpp"

/// What the files that load a spec share.
namespace warpmark::spec {

/// Fails unless `format` is one that this release reads.
void check_format(const Node& root);
/// An expression that gives a whole number.
uint64_t count_at(const Node& node, const Bindings& bindings);

NamedUnit unit_of(const Node& node);

/// `known` gets the question's key.
Question load_question(const Node& node, Bindings& known);
/// What a mistake gives for the question: one value, or several.
std::vector<Expression> load_wrong_values(const Node& node, const Question& question,
                                          const Bindings& known);
/// Fails unless the value could be the question's key.
void fit_at(const Node& place, const Question& question, const models::Value& value);

/// `known` holds the keys of earlier questions, and gets those of this part.
Part load_part(const Node& root, const Assignment& assignment, Bindings& known);
/// `credits` are those that the rest of its part leaves.
Program load_program(const Node& node, const Assignment& assignment, double credits);
/// Those that the program lists, and then the common ones that it leaves to warpmark.
void load_deductions(const Node& node, double credits, Program& program);

}  // namespace warpmark::spec
