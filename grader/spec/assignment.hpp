#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "models/units.hpp"
#include "spec/expression.hpp"
#include "spec/program.hpp"

namespace warpmark::spec {

struct NamedUnit : models::Unit {
  std::string name;
  /// "13.981 ms"
  std::string show(double base_value, int digits = 5) const;
};

struct Question {
  /// A value that is right too, or with `to`, a range of them.
  struct Alternative {
    Expression from;
    std::optional<Expression> to;
  };
  std::string id;
  std::string title;
  double credits = 0;
  NamedUnit unit;
  /// A count is asked for.
  bool whole = false;
  Expression key;
  std::vector<Alternative> also;
  /// The key rounded up to any multiple of the step, up to the most, is right too.
  double round_up_step = 0;
  double round_up_most = 0;
  std::string hint;
};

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

  const Part* part(const std::string& id) const;
  /// "exercises", "student_template" or "reference": in the spec's folder, where the first two are
  /// called handout and template; or else in the folders of these names beside `specs`, or bundled.
  fs::path material(const std::string& kind) const;
  /// Folders that no submission may see.
  std::vector<fs::path> secret_folders() const;
  /// Loads a machine that is named somewhere in the spec.
  models::Machine machine_at(const Node& name) const;
};

/// `name` is a bundled assignment, a folder, or its assignment.yaml. Throws UsageError.
Assignment load_assignment(const std::string& name);

}  // namespace warpmark::spec
