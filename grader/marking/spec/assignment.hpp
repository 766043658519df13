#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "marking/spec/program.hpp"
#include "marking/spec/question.hpp"
#include "marking/spec/variants.hpp"

namespace warpmark::spec {

/// Something that a question leaves open. The first reading is the default.
struct Assumption {
  std::string id;
  std::string name;
  NamedUnit unit;
  std::vector<models::Quantity> readings;
};

struct Mistake {
  std::string code;
  std::string says;
  /// By question; `key` in these is that question's right value.
  std::map<std::string, std::vector<Expression>> gives;
  /// Values that show the mistake in any one question, by themselves.
  std::vector<Expression> anywhere;
};

struct Column {
  std::string name;
  std::string label;
  NamedUnit unit;
  std::vector<std::string> also_called;
  /// The section of the program whose bandwidth this is, for `sweep`.
  std::string section;
  /// The machine's limit, to draw beside the data.
  std::optional<Expression> limit;
  std::string limit_label;
};

/// A CSV file of measurements.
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
  /// Each check kind reads its own settings.
  std::vector<Node> checks;
  Node place;
};

struct Assignment {
  Assignment() = default;
  /// Bindings and programs point into `machines`.
  Assignment(const Assignment&) = delete;
  Assignment(Assignment&&) = default;

  std::string name;
  std::string title;
  fs::path folder;
  std::string answers_file;
  double tolerance = 0;
  /// The fewest significant digits to which a right value may be rounded.
  int least_digits = 0;
  bool simulated_data_counts = true;
  /// It is a release without keys, so checking against it gives no mark.
  bool is_self_check = false;
  /// assignment.yaml
  Node place;
  std::deque<models::Machine> machines;
  /// The machines and the constants.
  Bindings bindings;
  std::vector<Part> parts;
  /// Whose variant this is; empty for the defaults.
  std::string student;
  std::vector<Variant> variants;
  /// See tag_of().
  std::string variant_tag;

  const Part* part(const std::string& id) const;
  /// In the spec's order; all of them if no id is given.
  std::vector<const Part*> chosen_parts(const std::vector<std::string>& ids) const;
  /// "exercises", "student_template" or "reference": in the spec's folder, where the first two are
  /// called handout and template; or else in the folders of these names beside `specs`, or bundled.
  fs::path material(const std::string& kind) const;
  /// Folders that no submission may see.
  std::vector<fs::path> secret_folders() const;
  /// Loads a machine that is named somewhere in the spec.
  models::Machine machine_at(const Node& name) const;
};

/// `name` is a bundled assignment, a folder, or its assignment.yaml. Throws UsageError.
Assignment load_assignment(const std::string& name, const Draw& draw = {});

}  // namespace warpmark::spec
