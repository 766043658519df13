#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <cmath>

#include "marking/checks/comparison.hpp"
#include "marking/checks/reported.hpp"
#include "support/text.hpp"

namespace warpmark::checks::results_kind {
namespace {

constexpr size_t kMostShown = 4;

std::string observed_text(const Reported& values, size_t index) {
  if (values.is_unwritten(index)) return "never written";
  return std::isnan(values[index]) ? "NaN" : values.text(index);
}

class Results {
 public:
  explicit Results(const Setup& setup)
      : tolerance_(setup), patterns_(setup.node.texts_of("reports")) {
    if (setup.part.program->plan.harness.empty())
      setup.node.fail("this check needs a `harness` or a `call` in its program. Add one.");
  }

  std::string flaw_of(const evidence::Run& reference) const {
    if (reference.lacks_reports)
      return fmt::format("it reports more than {} MiB", evidence::kMostReportBytes / kMiB);
    if (const auto failures = chosen(reported_failures(reference)); !failures.empty())
      return failures.begin()->second;
    const auto all = chosen(reported_values(reference));
    for (const auto& [name, values] : all) {
      for (size_t i = 0; i < values.size(); ++i) {
        if (std::isnan(values[i]))
          return fmt::format("{}[{}] is {}", name, i, observed_text(values, i));
      }
    }
    if (!all.empty()) return "";
    return "it reports nothing" + (patterns_.empty() ? "" : " under " + join(patterns_, " or "));
  }

  std::optional<Difference> compare(const evidence::Run& run,
                                    const evidence::Run& reference) const {
    if (const auto failures = chosen(reported_failures(run)); !failures.empty()) {
      std::string what = failures.begin()->second;
      if (what.ends_with('.')) what.pop_back();
      return Difference{what};
    }
    const auto own = chosen(reported_values(run));
    const auto wanted = chosen(reported_values(reference));
    for (const auto& [name, values] : wanted) {
      const auto found = own.find(name);
      if (found == own.end()) {
        return Difference{own.empty() ? "the program ended before the harness had any result"
                                      : fmt::format("there is no result for '{}'", name)};
      }
      if (auto difference = compare(name, found->second, values)) return difference;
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

  std::optional<Difference> compare(const std::string& name, const Reported& own,
                                    const Reported& wanted) const {
    if (own.size() != wanted.size()) {
      return Difference{fmt::format("'{}' has the wrong length", name),
                        counted(wanted.size(), "value"), counted(own.size(), "value")};
    }
    std::vector<std::string> expected;
    std::vector<std::string> observed;
    size_t wrong = 0;
    size_t unwritten = 0;
    bool has_poison = false;
    for (size_t i = 0; i < own.size(); ++i) {
      if (agree(own, wanted, i)) continue;
      if (own.is_unwritten(i)) ++unwritten;
      if (++wrong > kMostShown) continue;
      has_poison |= !own.is_unwritten(i) && own.comes_from_poison(i);
      const std::string label = own.size() == 1 ? "" : fmt::format("[{}] ", i);
      expected.push_back(label + wanted.text(i));
      observed.push_back(label + observed_text(own, i));
    }
    if (wrong == 0) return std::nullopt;
    std::string what = own.size() == 1
                           ? name
                           : fmt::format("{} of the {} values of '{}'", wrong, own.size(), name);
    what += unwritten == wrong ? (wrong == 1 ? " was never written" : " were never written")
                               : (wrong == 1 ? " is wrong" : " are wrong");
    if (has_poison)
      what += ". The NaN comes from reading an element before it was written, or outside an array";
    return Difference{what, join(expected, ", ") + (wanted.is_whole() ? "" : tolerance_.in_words()),
                      join(observed, ", ")};
  }

  /// The types differ where a harness reports whatever the student's function returns.
  bool agree(const Reported& own, const Reported& wanted, size_t index) const {
    if (!wanted.is_whole()) return tolerance_.admits(own[index], wanted[index]);
    return own.has_type_of(wanted) ? own.bits(index) == wanted.bits(index)
                                   : own[index] == wanted[index];
  }

  Tolerance tolerance_;
  std::vector<std::string> patterns_;
};

ProgramCheck make(const Setup& setup) {
  const Results results(setup);
  return comparison(
      setup, "wrong-result",
      {[results](const evidence::Run& reference) { return results.flaw_of(reference); },
       [results](const evidence::Run& run, const evidence::Run& reference) {
         return results.compare(run, reference);
       }});
}

const Registration kKind(
    {.name = "results",
     .description =
         "The numbers that the harness reports match the reference's on the same inputs.",
     .settings = comparison_settings({{"reports", spec::list_of(spec::Shape::Text),
                                       "Only reports with these names are compared, where `*` "
                                       "matches any text. By default all are."}}),
     .on_runs = make});

}  // namespace
}  // namespace warpmark::checks::results_kind
