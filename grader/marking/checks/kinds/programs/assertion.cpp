#include <fmt/format.h>

#include <algorithm>

#include "marking/checks/comparison.hpp"
#include "marking/checks/incidents.hpp"
#include "marking/checks/kernel_totals.hpp"
#include "marking/checks/run_figures.hpp"
#include "marking/checks/values/tokens.hpp"
#include "support/text.hpp"

namespace warpmark::checks::assertion_kind {
namespace {

constexpr std::string_view kOfReference = "reference.";
constexpr std::string_view kReported = "reported.";

/// Returns the first number after the label, in the last line that has both.
std::optional<double> printed_after(const std::string& label, const std::string& output) {
  std::optional<double> found;
  for (const std::string& line : split(lower(output), '\n')) {
    const size_t at = line.find(lower(label));
    if (at == std::string::npos) continue;
    if (const auto token =
            Tokens(std::string_view(line).substr(at + label.size()), Tokens::NumbersOnly).next())
      found = token->number;
  }
  return found;
}

class Assertion {
 public:
  explicit Assertion(const Setup& setup)
      : code(setup.node.text_or("code", "assertion-failed")),
        condition_(setup.node["holds"]),
        message_(setup.node.text_or("message", "")),
        kernel_(setup.node.text_or("kernel", "")),
        cases_(setup.cases()),
        causes_(causes_in(setup)),
        bindings_(&setup.assignment.bindings) {
    for (const spec::Node& entry : setup.node.entries_of("printed"))
      labels_[entry.key()] = entry.text();
    const auto of_device = figures_of({});
    for (const std::string& name : condition_.names()) {
      needs_reference |= name.starts_with(kOfReference);
      needs_counters_ |= of_device.contains(name);
    }
    if (needs_counters_ && setup.part.program->is_on_host())
      setup.node["holds"].fail("this figure needs a GPU. Give the program a `machine`.");
    if (std::ranges::none_of(condition_.text(), [](char c) { return contains("<>=", {&c, 1}); }))
      setup.node["holds"].fail("write a comparison, such as launches <= 2.");
    for (const spec::Case* test_case : cases_) try_on_made_up_figures(*test_case);
    causes_.insert(causes_.end(), {"crashed", "timeout", "no-kernel"});
  }

  void operator()(const std::vector<Trial>& trials, std::vector<Observation>& observations) const {
    for (const Trial& trial : trials) {
      if (trial.is_timed || std::ranges::count(cases_, &trial.test_case) == 0) continue;
      if (needs_counters_ && !has_counters(trial.run)) {
        observe_no_counters(trial, {code}, observations);
      } else if (const auto observation = judge(trial)) {
        observations.push_back(*observation);
      }
    }
  }

  std::string code;
  bool needs_reference = false;

 private:
  void try_on_made_up_figures(const spec::Case& test_case) const {
    spec::Bindings known = spec::with_arguments(*bindings_, test_case.draw(0));
    for (const std::string prefix : {"", "reference."}) {
      for (const auto& [name, figure] : figures_of({}))
        known.try_emplace(prefix + name, models::Quantity{1, figure.dimension});
      for (const auto& [name, label] : labels_) known[prefix + name] = models::Quantity{1};
    }
    for (const std::string& name : condition_.names()) {
      if (contains(name, kReported)) known[name] = models::Quantity{1};
    }
    condition_.evaluate_as(models::kNumber, known);
  }

  void bind(const std::string& prefix, const evidence::Run& run, spec::Bindings& known) const {
    for (const auto& [name, figure] : figures_of(run, kernel_))
      known.try_emplace(prefix + name, figure);
    for (const auto& [name, label] : labels_) {
      known.erase(prefix + name);
      if (const auto number = printed_after(label, run.outcome.output))
        known[prefix + name] = models::Quantity{*number};
    }
    for (const auto& [name, values] : reported_values(run)) {
      if (values.size() > 0)
        known[fmt::format("{}{}{}", prefix, kReported, name)] =
            models::Quantity{values[values.size() - 1]};
    }
  }

  std::optional<Observation> judge(const Trial& trial) const {
    spec::Bindings known = spec::with_arguments(*bindings_, trial.arguments);
    bind("", trial.run, known);
    if (needs_reference) bind(std::string(kOfReference), *trial.reference, known);
    const std::optional<models::Value> value = condition_.value_if_any(known);
    const bool lacks_kernel =
        !kernel_.empty() &&
        KernelTotals(trial.run, KernelTotals::CountEach, kernel_).profiles.empty();
    if (value && models::as_quantity(*value).value != 0 && !lacks_kernel) return std::nullopt;
    Observation observation{
        .trial = &trial,
        .code = code,
        .message = fmt::format("In {}, a condition does not hold.{}{}", trial.describe(),
                               message_.empty() ? "" : " ", message_),
        .where = KernelTotals(trial.run, KernelTotals::CountEach, kernel_).where,
        .expected = condition_.text(),
        .follows_from = causes_,
        .keeps_code = true};
    std::vector<std::string> figures;
    if (lacks_kernel) figures.push_back("no launch of " + kernel_);
    for (const std::string& name : condition_.names()) {
      if (known.contains(name)) {
        figures.push_back(fmt::format("{} = {}", name, models::to_string(known.at(name))));
      } else if (name.starts_with(kOfReference)) {
        observation.kind = Observation::NotRun;
        observation.message =
            fmt::format("Not run: the reference solution fails in {}: it gives no {}.",
                        trial.describe(), name.substr(kOfReference.size()));
      } else if (labels_.contains(name)) {
        figures.push_back(fmt::format("no number is printed after '{}'", labels_.at(name)));
      } else if (name.starts_with(kReported)) {
        figures.push_back(name + " is missing");
      }
    }
    observation.observed = join(figures, ", ");
    return observation;
  }

  spec::Expression condition_;
  std::string message_;
  std::string kernel_;
  std::vector<const spec::Case*> cases_;
  std::vector<std::string> causes_;
  const spec::Bindings* bindings_;
  std::map<std::string, std::string> labels_;
  bool needs_counters_ = false;
};

ProgramCheck make(const Setup& setup) {
  const Assertion assertion(setup);
  if (!setup.node.find("credits")) return {{assertion.code}, assertion, assertion.needs_reference};
  ProgramCheck check{.needs_reference = assertion.needs_reference,
                     .credits = setup.node["credits"].number()};
  check.conclude = [assertion, credits = check.credits, cases = setup.cases(),
                    id = setup.node.text_or("id", setup.node["holds"].text())](
                       const Conclusion& end) {
    Award award{.id = id, .credits = credits, .test_case = cases.size() == 1 ? cases[0] : nullptr};
    assertion(end.trials, award.reasons);
    for (const spec::Case* test_case : cases) {
      if (std::ranges::none_of(end.trials,
                               [&](const Trial& trial) { return &trial.test_case == test_case; }))
        award.reasons.push_back({.message = "Not run: a case of this condition was left out.",
                                 .kind = Observation::NotRun});
    }
    std::ranges::stable_sort(award.reasons, {}, &Observation::kind);
    award.reasons.resize(std::min<size_t>(award.reasons.size(), 1));
    const bool is_open = !award.reasons.empty() && award.reasons[0].kind != Observation::Fault;
    (is_open ? award.undecided : award.earned) = award.reasons.empty() || is_open ? credits : 0;
    award.remark = award.reasons.empty() ? "holds" : is_open ? "not judged" : "does not hold";
    end.awards.push_back(award);
  };
  return check;
}

using spec::Shape;

const Registration kKind(
    {.name = "assert",
     .description = "A condition on a run's figures holds in every case.",
     .settings =
         {{"holds", Shape::Expression,
           "The condition, such as launches <= 2 and copied <= 12 B * n.", spec::kRequired},
          {"message", Shape::Text, "This sentence tells the student what is asked for."},
          {"code", Shape::Text, "The finding's code. The default is `assertion-failed`."},
          {"credits", Shape::Number,
           "A right program earns these credits if the condition holds. Without them, the code's "
           "deduction applies."},
          {"id", Shape::Text,
           "The name of these credits in reports. The default is the condition."},
          {"case", spec::list_of(Shape::Text),
           "Only these cases are judged, where `*` matches any text. By default all are."},
          {"kernel", Shape::Text,
           "Only this kernel's launches count, and there must be one. By default all count."},
          {"printed", spec::named(Shape::Text),
           "Each entry names the number that the program prints after a label, as in {error: "
           "\"Error:\"}."},
          causes_setting()},
     .on_runs = make});

}  // namespace
}  // namespace warpmark::checks::assertion_kind
