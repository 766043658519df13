#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "marking/checks/paper/file_doubt.hpp"
#include "marking/checks/paper/guesses.hpp"
#include "marking/checks/registry.hpp"
#include "support/text.hpp"

namespace warpmark::checks::data_series_kind {
namespace {

using models::format_number;
using models::kNumber;
using result::Finding;
using result::Status;

/// Points that reach this share of the highest value are on the plateau.
constexpr double kFlat = 0.97;

class DataSeriesCheck : public Check {
 public:
  explicit DataSeriesCheck(const Setup& setup)
      : table_(setup.table()), bindings_(setup.assignment.bindings) {
    const spec::Node& node = setup.node;
    credits_ = node["credits"].number();
    least_points_ = number(node["least_points"]);
    if (const spec::Node* most = node.find("most_x")) most_x_ = number(*most);
    if (const spec::Node* knee = node.find("knee"))
      knee_ = {column((*knee)["column"], (*knee)["column"].text()), number((*knee)["share"])};
    if (const spec::Node* decades = node.find("decades")) {
      decades_ = {number((*decades)["least"]), number((*decades)["from"]),
                  number((*decades)["to"])};
    }
    for (const spec::Node& entry : node.entries_of("possible")) {
      limit_at(possible_.emplace_back(column(entry, entry.key()), spec::Expression(entry)), 1,
               bindings_);
    }
    if (const spec::Node* usual = node.find("usual")) {
      usual_ = {column((*usual)["column"], (*usual)["column"].text()),
                number((*usual)["least_share_of_limit"])};
      if (!usual_.column->limit) usual->fail("this column has no `limit` in the table. Add one.");
    }
    for (const spec::Node& entry : node.entries_of("other_machines")) {
      for (const spec::Node& name : entry.items())
        other_machines_.emplace_back(entry.key(), setup.assignment.machine_at(name));
    }
    if (const spec::Node* excuse = node.find("excused_by")) read_excuses(*excuse, setup.assignment);
  }

  double credits() const override { return credits_; }

  void judge(const Evidence& evidence, result::Part& marks) const override {
    const Measurements& data = evidence.sheet.data_of(evidence.part);
    result::Item item{"data", Status::Failed, 0, credits_, data.file};
    if (data.doubt) return hold_for_doubt(*data.doubt, {item}, marks);
    if (data.state != Measurements::Read) {
      if (data.state == Measurements::Unclear) item.status = Status::Review;
      return record(marks, item, unreadable(data));
    }
    marks.charts.push_back(chart_of(evidence.assignment, table_, data));
    item.remark = fmt::format("{}, {}{}{}", data.file, counted(data.line_of_x.size(), "point"),
                              data.simulated ? ", simulated" : "",
                              data.extrapolated.empty()
                                  ? ""
                                  : fmt::format(", {} extrapolated", data.extrapolated.size()));
    if (!data.skipped_lines.empty()) {
      marks.notes.push_back({"rows-skipped",
                             fmt::format("Left out: {} without a number in each column.",
                                         counted(data.skipped_lines.size(), "row")),
                             data.file, data.skipped_lines.front()});
    }
    std::optional<Finding> finding = too_short(data, true);
    const bool is_guessed = data.guess.reach >= reach_that_excuses(data);
    if (finding && !too_short(data, false))
      finding = unless_excused(evidence, *finding, shortening_codes_, item.status, marks);
    if (!finding && data.simulated && !evidence.assignment.simulated_data_counts) {
      finding = {"data-simulated",
                 "The data is simulated, and this assignment asks for measurements.",
                 "",
                 0,
                 "",
                 "",
                 "Run the sweep on the course's GPU."};
    }
    if (!finding) finding = implausible(evidence, data, item.status, marks);
    if (!finding) item = {item.id, Status::Passed, credits_, credits_, item.remark};
    if (finding) finding->file = data.file;
    const bool may_be_misread = finding && is_guessed && finding->code != "data-simulated";
    if (may_be_misread) {
      finding = resting_on(data.guess, *finding);
      if (item.status == Status::Failed) item.status = Status::Review;
    }
    if (may_be_misread || data.guess.reach == Guess::Choice)
      hold_answers_from_data(evidence.part, data.guess, marks);
    record(marks, item, finding.value_or(Finding{}));
  }

 private:
  using Limit = std::pair<const spec::Column*, spec::Expression>;
  struct Share {
    const spec::Column* column = nullptr;
    double share = 0;
  };
  struct Decades {
    double least = 0;
    double from = 0;
    double to = 0;
  };

  double number(const spec::Node& node) const {
    return spec::Expression(node).evaluate_as(kNumber, bindings_);
  }

  const spec::Column* column(const spec::Node& place, const std::string& name) const {
    const auto found = std::ranges::find(table_.columns, name, &spec::Column::name);
    if (found == table_.columns.end())
      place.fail(fmt::format("the table has no column '{}'. Name one of its columns.", name));
    return &*found;
  }

  void read_excuses(const spec::Node& node, const spec::Assignment& assignment) {
    excusing_part_ = node["part"].text();
    const spec::Part* part = assignment.part(excusing_part_);
    if (!part || !part->program || part->table)
      node["part"].fail("name a part that has a `program` and no `table`.");
    const auto codes_under = [&](const char* key) {
      std::set<std::string> codes;
      for (const spec::Node& code : node.items_of(key)) {
        if (!part->program->deduction(code.text()))
          code.fail(fmt::format("'{}' is not among that part's deductions. Name one that is.",
                                code.text()));
        codes.insert(code.text());
      }
      return codes;
    };
    distorting_codes_ = codes_under("codes");
    shortening_codes_ = codes_under("codes_for_the_end");
  }

  double limit_at(const Limit& limit, double x, spec::Bindings bindings) const {
    bindings[table_.x.name] = models::Quantity{x};
    return limit.second.evaluate_as(limit.first->unit.dimension, bindings);
  }

  Finding unreadable(const Measurements& data) const {
    std::vector<std::string> names{table_.x.name};
    for (const spec::Column& each : table_.columns)
      names.push_back(fmt::format("{} [{}]", each.name, each.unit.name));
    Finding finding{"missing-file", fmt::format("There is no {}.", table_.file), data.file};
    if (data.state == Measurements::Empty)
      finding = {"data-too-short", "The file holds no row of numbers.", data.file};
    if (data.state == Measurements::Unclear) finding = {"data-unclear", data.problem, data.file};
    finding.hint = fmt::format(
        "The file needs the columns `{}`. `warpmark sweep` writes it from your program.",
        join(names, ","));
    return finding;
  }

  static Finding short_of(std::string expected, std::string observed) {
    return {"data-too-short",
            "The data does not cover the range.",
            "",
            0,
            std::move(expected),
            std::move(observed),
            "Measure more points; `warpmark sweep` takes enough."};
  }

  std::optional<Finding> too_short(const Measurements& data, bool needs_the_end) const {
    const size_t count = data.line_of_x.size();
    if (static_cast<double>(count) < least_points_) {
      return short_of(fmt::format("at least {} values of {}", least_points_, table_.x.name),
                      std::to_string(count));
    }
    if (decades_.least == 0) return std::nullopt;
    std::set<double> decades;
    for (const auto& [x, line] : data.line_of_x) {
      if (x > 0) decades.insert(std::floor(std::log10(x) + 1e-9));
    }
    const double first = data.least_x;
    const double last = data.line_of_x.rbegin()->first;
    // Each end has a leeway of a factor of two, since sweeps in powers of two miss powers of ten.
    if (static_cast<double>(decades.size()) >= decades_.least && first <= 2 * decades_.from &&
        (2 * last >= decades_.to || !needs_the_end))
      return std::nullopt;
    return short_of(
        fmt::format("{} from {} to {}, in at least {} decades", table_.x.name,
                    format_number(decades_.from), format_number(decades_.to), decades_.least),
        fmt::format("from {} to {}, in {}", format_number(first), format_number(last),
                    decades.size()));
  }

  /// A misread unit cannot excuse too few points.
  Guess::Reach reach_that_excuses(const Measurements& data) const {
    if (static_cast<double>(data.line_of_x.size()) < least_points_) return Guess::Points;
    return too_short(data, true) ? Guess::Range : Guess::Values;
  }

  std::optional<Finding> misses_knee(const Measurements& data) const {
    if (!knee_.column) return std::nullopt;
    const models::Series& series = data.series.at(knee_.column->name);
    const double top = models::maximum(series).value.value;
    const char* expected = "points on both sides of the knee";
    if (series.points.front().y >= knee_.share * top)
      return short_of(expected, "the curve starts on its plateau");
    const auto on_plateau = std::ranges::count_if(
        series.points, [&](const auto& point) { return point.y >= kFlat * top; });
    const bool near_limit =
        knee_.column->limit && top >= knee_.share * knee_.column->limit->evaluate(bindings_).value;
    if (on_plateau < 2 && !near_limit && series.points.back().x < most_x_)
      return short_of(expected, "the curve still rises at its last point");
    return std::nullopt;
  }

  std::optional<Finding> impossible(const Measurements& data,
                                    const spec::Bindings& bindings) const {
    Finding finding{.code = "data-impossible",
                    .message = "The machine cannot have produced this data."};
    finding.hint =
        "Check the units, the bytes that you count, and that each timer waits for its work.";
    for (const auto& [x, line] : data.line_of_x) {
      finding.line = line;
      finding.expected = fmt::format("a value of {} that the machine allows", table_.x.name);
      finding.observed = format_number(x);
      if (x > 0 && x <= most_x_) continue;
      finding.hint = "Nothing can have run with this value. Take the row out.";
      return finding;
    }
    for (const Limit& limit : possible_) {
      const spec::Column& measured = *limit.first;
      const models::Series& series = data.series.at(measured.name);
      for (const auto& [x, y] : series.points) {
        const double most = limit_at(limit, x, bindings);
        if (y >= 0 && y <= most && series.points.back().y > 0) continue;
        finding.line = data.line_of_x.at(x);
        finding.expected =
            fmt::format("{} above 0 and at most {}, at {} = {}", measured.name,
                        measured.unit.show(most, 4), table_.x.name, format_number(x));
        finding.observed = measured.unit.show(y, 4);
        return finding;
      }
    }
    return std::nullopt;
  }

  bool is_usual(const Measurements& data, const spec::Bindings& bindings) const {
    if (!usual_.column) return true;
    return models::plateau(data.series.at(usual_.column->name)).value.value >=
           usual_.share * usual_.column->limit->evaluate(bindings).value;
  }

  /// Returns a finding for review if the data fits another machine, or is low for this one.
  std::optional<Finding> odd(const Measurements& data, bool is_possible) const {
    Finding finding{.code = "data-odd",
                    .hint = "Check the bytes that you count, and say on which GPU you measured."};
    if (is_possible && is_usual(data, bindings_)) return std::nullopt;
    finding.message = "The curve ends far below the machine's limit, as it would on another GPU.";
    if (is_possible) return finding;
    for (const auto& [name, machine] : other_machines_) {
      spec::Bindings bindings = bindings_;
      bindings[name] = &machine;
      finding.message = fmt::format(
          "The data is too high for the course's machine, and looks like that of an {}.",
          machine.name);
      if (!impossible(data, bindings) && is_usual(data, bindings)) return finding;
    }
    return std::nullopt;
  }

  std::optional<Finding> implausible(const Evidence& evidence, const Measurements& data,
                                     Status& status, result::Part& marks) const {
    std::optional<Finding> finding = impossible(data, bindings_);
    const std::optional<Finding> oddity = odd(data, !finding);
    if (!finding) finding = misses_knee(data);
    if (oddity && (!finding || finding->code == "data-impossible")) {
      finding = oddity;
      status = Status::Review;
    }
    return finding ? unless_excused(evidence, *finding, distorting_codes_, status, marks) : finding;
  }

  std::optional<Finding> unless_excused(const Evidence& evidence, Finding finding,
                                        const std::set<std::string>& codes, Status& status,
                                        result::Part& marks) const {
    if (codes.empty()) return finding;
    const result::Part& program = evidence.marks_of(excusing_part_);
    const auto cause = std::ranges::find_if(
        program.findings, [&](const Finding& found) { return codes.contains(found.code); });
    if (cause == program.findings.end()) {
      if (program.score() == 0 && program.pending() > 0) {
        status = program.status();
        finding.message += fmt::format(
            " A fault of part {} would excuse this, and that part is not decided.", excusing_part_);
      }
      return finding;
    }
    finding.file = evidence.sheet.data_of(evidence.part).file;
    finding.follows_from = cause->code;
    marks.notes.push_back(finding);
    return std::nullopt;
  }

  const spec::Table& table_;
  const spec::Bindings& bindings_;
  double credits_ = 0;
  double least_points_ = 0;
  double most_x_ = HUGE_VAL;
  Share knee_;
  Share usual_;
  Decades decades_;
  std::vector<Limit> possible_;
  std::vector<std::pair<std::string, models::Machine>> other_machines_;
  std::string excusing_part_;
  std::set<std::string> distorting_codes_;
  std::set<std::string> shortening_codes_;
};

using spec::kRequired;
using spec::kSecret;
using spec::list_of;
using spec::map_of;
using spec::Shape;

const spec::Key kColumn{"column", Shape::Text,
                        "The rule applies to this column of the part's table.", kRequired};

const Registration kKind(
    {.name = "data-series",
     .description = "The student's measurements cover the required range, and the machine could "
                    "have produced them.",
     .settings =
         {{"credits", Shape::Number, "The check is worth this many credits.", kRequired},
          {"least_points", Shape::Expression,
           "The data must have at least this many different values of x.", kRequired},
          {"most_x", Shape::Expression,
           "A row with a larger x is impossible. By default there is no limit."},
          {"knee",
           map_of({kColumn,
                   {"share", Shape::Expression,
                    "The first point must lie below this share of the highest value.", kRequired}}),
           "The curve must rise and then reach a plateau."},
          {"decades",
           map_of({{"least", Shape::Expression,
                    "The values of x must fall in at least this many decades.", kRequired},
                   {"from", Shape::Expression, "The smallest x must be at most twice this value.",
                    kRequired},
                   {"to", Shape::Expression, "The largest x must be at least half this value.",
                    kRequired}}),
           "The values of x must span a range of powers of ten."},
          {"possible", spec::named(Shape::Expression),
           "Each entry gives a column's highest possible value, in terms of x.", kSecret},
          {"usual",
           map_of({kColumn,
                   {"least_share_of_limit", Shape::Expression,
                    "The plateau should reach this share of the column's `limit`.", kRequired}}),
           "Data that stays below what a sound program reaches goes to review.", kSecret},
          {"other_machines", spec::named(list_of(Shape::Text)),
           "Each entry lists alternatives to one of the assignment's machines. Data that fits only "
           "an alternative goes to review.",
           kSecret},
          {"excused_by",
           map_of({{"part", Shape::Text, "This part has the program that produces the data.",
                    kRequired},
                   {"codes", list_of(Shape::Text),
                    "A finding with one of these codes excuses implausible values."},
                   {"codes_for_the_end", list_of(Shape::Text),
                    "A finding with one of these codes excuses a range that ends too early."}}),
           "Bad data costs nothing if a fault that is charged in another part explains it."}},
     .on_files = make_check<DataSeriesCheck>});

}  // namespace
}  // namespace warpmark::checks::data_series_kind
