#include <fmt/format.h>

#include <algorithm>

#include "marking/checks/paper/file_doubt.hpp"
#include "marking/checks/registry.hpp"
#include "submission/answers/lists.hpp"
#include "submission/answers/shapes.hpp"
#include "support/text.hpp"

namespace warpmark::checks::block_shape_kind {
namespace {

using result::Status;
using BlockSides = std::pair<int, int>;

std::string name_of(BlockSides shape) { return fmt::format("{} x {}", shape.first, shape.second); }

class BlockShapeCheck : public Check {
 public:
  explicit BlockShapeCheck(const Setup& setup)
      : id_(setup.node["id"].text()),
        title_(setup.node["title"].text()),
        hint_(setup.node["hint"].text()),
        credits_(setup.node["credits"].number()),
        cost_(setup.node["cost"]),
        bindings_(setup.assignment.bindings) {
    const double most =
        spec::Expression(setup.node["most_threads"]).evaluate_as(models::kNumber, bindings_);
    if (!(most >= 1 && most <= 4096))
      setup.node["most_threads"].fail("write a number from 1 to 4096.");
    most_threads_ = static_cast<int>(most);
    if (const spec::Node* partly = setup.node.find("partly_right")) {
      partial_width_ = (*partly)["least_width"].number();
      partial_credits_ = std::min((*partly)["credits"].number(), credits_);
    }
    find_best_shapes();
  }

  double credits() const override { return credits_; }

  void judge(const Evidence& evidence, result::Part& marks) const override {
    const AnswerSheet& sheet = evidence.sheet;
    auto answer = sheet.answers().find(id_);
    const auto shape =
        answer && !answer->contradicted ? submission::read_shape(answer->text) : std::nullopt;
    if (!answer) answer = sheet.unreadable_near(id_);
    result::Item item{
        id_, Status::Failed, 0, credits_, answer ? answer->text : "no answer", sheet.why(id_)};
    if (sheet.file_doubt()) return hold_for_doubt(*sheet.file_doubt(), {item}, marks);
    result::Finding finding{"missing-answer",
                            fmt::format("No answer to {}.", id_),
                            sheet.file(),
                            answer ? answer->line : 0,
                            "",
                            "",
                            hint_};
    if (shape) {
      judge_shape(*shape, item, finding);
    } else if (answer && !submission::is_placeholder(answer->text)) {
      item.status = Status::Review;
      finding.code = "unclear-answer";
      finding.message = fmt::format("{} could not be read as one shape.", id_);
      finding.hint = "Write the width and the height, such as 16 x 4.";
    }
    record(marks, item, finding);
  }

  void solve(const AnswerSheet& /*model*/,
             std::vector<result::Solution>& solutions) const override {
    result::Solution solution{id_, title_, {hint_}, name_of(best_.front())};
    spec::Bindings bindings = bindings_;
    cost_of(best_.front(), bindings, &solution.steps);
    std::vector<std::string> ties;
    std::transform(best_.begin() + 1, best_.end(), std::back_inserter(ties), name_of);
    if (!ties.empty())
      solution.steps.push_back(
          fmt::format("No legal shape costs less; {} cost the same.", join(ties, ", ")));
    solutions.push_back(solution);
  }

 private:
  double cost_of(BlockSides shape, spec::Bindings& bindings,
                 std::vector<std::string>* steps = nullptr) const {
    bindings["x"] = models::Quantity{static_cast<double>(shape.first)};
    bindings["y"] = models::Quantity{static_cast<double>(shape.second)};
    return cost_.evaluate(bindings, steps).value;
  }

  void find_best_shapes() {
    constexpr double kTie = 1e-12;
    spec::Bindings bindings = bindings_;
    double least = cost_of({1, 1}, bindings);
    for (int y = 1; y <= most_threads_; ++y) {
      for (int x = 1; x * y <= most_threads_; ++x) {
        const double cost = cost_of({x, y}, bindings);
        if (cost < least * (1 - kTie)) best_.clear();
        least = std::min(least, cost);
        if (cost <= least * (1 + kTie)) best_.emplace_back(x, y);
      }
    }
    if (best_.empty()) cost_.place().fail("the cost has to be a positive number for every shape.");
  }

  void judge_shape(BlockSides shape, result::Item& item, result::Finding& finding) const {
    const auto [x, y] = shape;
    const bool legal = x > 0 && y > 0 && int64_t{x} * y <= most_threads_;
    item.remark = finding.observed = name_of(shape);
    finding.expected = name_of(best_.front());
    finding.code = legal ? "wrong-shape" : "illegal-shape";
    finding.message =
        legal ? fmt::format("{}: another shape costs less.", id_)
              : fmt::format("{}: a block has from 1 to {} threads.", id_, most_threads_);
    if (legal && x >= partial_width_) item.score = partial_credits_;
    if (std::ranges::count(best_, shape) > 0) item.score = credits_;
    if (item.score == credits_) item.status = Status::Passed;
  }

  std::string id_;
  std::string title_;
  std::string hint_;
  double credits_;
  spec::Expression cost_;
  const spec::Bindings& bindings_;
  int most_threads_ = 0;
  double partial_width_ = 0;
  double partial_credits_ = 0;
  std::vector<BlockSides> best_;
};

using spec::kRequired;
using spec::Shape;

const Registration kKind(
    {.name = "block-shape",
     .description = "The student names the shape of a 2-D thread block that has the least cost.",
     .settings =
         {{"id", Shape::Text, "The answer is read from this path in the answers file.", kRequired},
          {"title", Shape::Text, "The title tells students what is asked for.", kRequired},
          {"credits", Shape::Number, "The check is worth this many credits.", kRequired},
          {"hint", Shape::Text, "This hint is shown with a wrong or missing answer.", kRequired},
          {"most_threads", Shape::Expression, "A block may have at most this many threads.",
           kRequired},
          {"cost", Shape::Expression,
           "This formula gives the cost of a block of width `x` and height `y`. Every shape with "
           "the least cost is right.",
           kRequired | spec::kSecret},
          {"partly_right",
           spec::map_of({{"least_width", Shape::Number,
                          "A block must be at least this wide for partial credit.", kRequired},
                         {"credits", Shape::Number,
                          "A block that is wide enough earns this many credits.", kRequired}}),
           "A legal block that is wide enough, but not the best, earns partial credit. By default "
           "it earns none."}},
     .on_files = make_check<BlockShapeCheck>});

}  // namespace
}  // namespace warpmark::checks::block_shape_kind
