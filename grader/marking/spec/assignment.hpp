#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "marking/spec/program.hpp"
#include "marking/spec/question.hpp"
#include "marking/spec/variants.hpp"

namespace warpmark::spec {

/// An assumption is a value that a question leaves open. The first reading is the default.
struct Assumption {
  std::string id;
  std::string name;
  NamedUnit unit;
  std::vector<models::Quantity> readings;
};

struct Mistake {
  std::string code;
  std::string says;
  /// The wrong values are listed by question id. In them, `key` is the question's right value.
  std::map<std::string, std::vector<Expression>> gives;
  /// Each of these values shows the mistake by itself, in any one question.
  std::vector<Expression> anywhere;
};

struct Column {
  std::string name;
  std::string label;
  NamedUnit unit;
  std::vector<std::string> also_called;
  std::string section;
  std::optional<Expression> limit;
  std::string limit_label;
};

struct Table {
  struct Sweep {
    std::string part;
    Arguments arguments;
    std::vector<uint64_t> values;
  };
  std::string file;
  std::string title;
  Column x;
  bool logarithmic = false;
  std::vector<Column> columns;
  std::optional<Sweep> sweep;
};

struct Part {
  std::string id;
  std::string title;
  double credits = 0;
  std::vector<Question> questions;
  std::vector<Assumption> assumptions;
  std::vector<Mistake> mistakes;
  std::optional<Table> table;
  std::optional<Program> program;
  /// The checks stay unparsed here, since each check kind reads its own settings.
  std::vector<Node> checks;
  Node place;
};

struct Assignment {
  Assignment() = default;
  /// A copy is not allowed, since bindings and programs point into `machines`.
  Assignment(const Assignment&) = delete;
  Assignment(Assignment&&) = default;

  std::string name;
  std::string title;
  fs::path folder;
  std::string answers_file;
  double tolerance = 0;
  /// A right value may be rounded to this many significant digits, but no fewer.
  int least_digits = 0;
  bool simulated_data_counts = true;
  /// A self-check is a release without keys, so checking against it gives no mark.
  bool is_self_check = false;
  Node place;
  std::deque<models::Machine> machines;
  Bindings bindings;
  std::vector<Part> parts;
  /// The variants were drawn for this student. An empty id means the default values.
  std::string student;
  std::vector<Variant> variants;
  std::string variant_tag;

  const Part* part(const std::string& id) const;
  /// Returns the parts in the spec's order, and all of them if `ids` is empty.
  std::vector<const Part*> chosen_parts(const std::vector<std::string>& ids) const;
  /// Finds the folder for "exercises", "student_template" or "reference": in the spec's folder (as
  /// handout, template or reference), else beside `specs`, else bundled. Throws UsageError.
  fs::path material(const std::string& kind) const;
  std::optional<fs::path> material_if_any(const std::string& kind) const;
  /// The sandbox must hide these folders from submissions.
  std::vector<fs::path> secret_folders() const;
  models::Machine machine_at(const Node& name) const;
};

/// `name` is a bundled assignment, a folder, or its assignment.yaml. Throws UsageError.
Assignment load_assignment(const std::string& name, const Draw& draw = {});

}  // namespace warpmark::spec
