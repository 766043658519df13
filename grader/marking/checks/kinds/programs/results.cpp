#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <cmath>

#include "marking/checks/comparison.hpp"
#include "marking/checks/reported.hpp"
#include "support/text.hpp"

namespace warpmark::checks::results_kind {
namespace {

class Results {
 public:
  explicit Results(const Setup& setup) : rule_(setup), patterns_(setup.node.texts_of("reports")) {
    if (setup.part.program->plan.harness.empty())
      setup.node.fail("this check needs a `harness` or a `call` in its program. Add one.");
  }

  std::string flaw_of(const evidence::Run& reference) const {
    if (reference.lacks_reports)
      return "it reports more than the limit, which `limits: {output: ...}` raises";
    if (const auto failures = chosen(reported_failures(reference)); !failures.empty())
      return failures.begin()->second;
    const auto all = chosen(reported_values(reference));
    for (const auto& [name, values] : all) {
      for (size_t i = 0; i < values.size(); ++i) {
        if (std::isnan(values[i]))
          return fmt::format("{}[{}] is {}", name, i,
                             values.is_unwritten(i) ? "never written" : "NaN");
      }
    }
    if (!all.empty()) return "";
    return "it reports nothing" + (patterns_.empty() ? "" : " under " + join(patterns_, " or "));
  }

  std::optional<Difference> compare(const Trial& trial) const {
    if (const auto failures = chosen(reported_failures(trial.run)); !failures.empty()) {
      std::string what = failures.begin()->second;
      if (what.ends_with('.')) what.pop_back();
      return Difference{what};
    }
    const auto own = chosen(reported_values(trial.run));
    auto wanted = chosen(reported_values(*trial.reference));
    for (auto& [name, values] : wanted) {
      const auto found = own.find(name);
      if (found == own.end()) {
        return Difference{own.empty() ? "the program ended before the harness had any result"
                                      : fmt::format("there is no result for '{}'", name)};
      }
      if (const size_t columns = rule_.columns_in(trial.arguments, values.size()))
        values.shape = {values.size() / columns, columns};
      if (auto difference =
              compare_arrays(name, found->second, values, rule_.in(trial.arguments, values.size()),
                             trial.tolerance_used))
        return difference;
    }
    for (const auto& [name, values] : own) {
      if (!wanted.contains(name))
        return Difference{fmt::format("there is a result for '{}', where none should be", name)};
    }
    return std::nullopt;
  }

 private:
  template <class Value>
  std::map<std::string, Value> chosen(std::map<std::string, Value> all) const {
    std::erase_if(all, [&](const auto& entry) {
      return !patterns_.empty() && std::ranges::none_of(patterns_, [&](const std::string& pattern) {
        return fnmatch(pattern.c_str(), entry.first.c_str(), 0) == 0;
      });
    });
    return all;
  }

  ToleranceRule rule_;
  std::vector<std::string> patterns_;
};

ProgramCheck make(const Setup& setup) {
  const Results results(setup);
  return comparison(setup, "wrong-result",
                    {[results](const Trial&, const evidence::Run& reference) {
                       return results.flaw_of(reference);
                     },
                     [results](const Trial& trial) { return results.compare(trial); }});
}

const Registration kKind(
    {.name = "results",
     .description =
         "The numbers that the harness reports match the reference's on the same inputs.",
     .settings = comparison_settings(
         {{"reports", spec::list_of(spec::Shape::Text),
           "Only reports with these names are compared, where `*` "
           "matches any text. By default all are."},
          {"columns", spec::Shape::Expression,
           "The reports are matrices with this many columns, so a wrong one is shown as a map."}}),
     .on_runs = make});

}  // namespace
}  // namespace warpmark::checks::results_kind
