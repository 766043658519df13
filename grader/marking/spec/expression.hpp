#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "marking/spec/node.hpp"
#include "models/functions.hpp"

namespace warpmark::spec {

/// What names mean. An answer is named "$1a.single"; "card.gpu.sms" is a figure of machine "card".
using Bindings = std::map<std::string, models::Value>;

/// Numbers with units, lists, names, + - * / ^, and calls to the functions of reference/models.
class Expression {
 public:
  Expression() = default;
  /// Errors, now and on evaluation, are reported at `place`.
  explicit Expression(const Node& place);
  Expression(Node place, const std::string& text);

  /// Appends the working of each function that it calls to `steps`.
  models::Value value(const Bindings& bindings, std::vector<std::string>* steps = nullptr) const;
  /// For bindings that hold a student's values: empty where a function rejects them.
  std::optional<models::Value> value_if_any(const Bindings& bindings) const;
  /// Fails unless the value is a number.
  models::Quantity evaluate(const Bindings& bindings,
                            std::vector<std::string>* steps = nullptr) const;
  /// The value in base units; fails unless it has that dimension.
  double evaluate_as(models::Dimension dimension, const Bindings& bindings) const;

  const std::vector<std::string>& names() const { return names_; }
  bool uses(const std::string& name) const;
  const Node& place() const { return place_; }
  const std::string& text() const { return text_; }

  struct Term {
    enum Kind { Literal, Name, Call, Operator, List };
    Kind kind = Literal;
    models::Quantity literal;
    std::string name;
    std::vector<Term> arguments;
  };

 private:
  Node place_;
  std::string text_;
  Term root_;
  std::vector<std::string> names_;
};

}  // namespace warpmark::spec
