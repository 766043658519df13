#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "marking/spec/loading.hpp"
#include "support/text.hpp"

namespace warpmark::spec {
namespace {

constexpr double kLeastCredits = 1e-6;

void join_group(const Node& group, Case& test_case, const Program& program) {
  std::vector<std::string> names;
  for (const Node& entry : program.place.entries_of("groups")) names.push_back(entry.key());
  if (std::ranges::count(names, group.text()) == 0)
    group.fail(fmt::format("'{}' is not under `groups`. Add it there, with its credits.{}",
                           group.text(), names.empty() ? "" : suggest(group.text(), names)));
  test_case.stake = group.text();
}

double number_or_zero(const Node& node, const char* key) {
  return node.find(key) ? node[key].number() : 0;
}

}  // namespace

void load_stakes(Program& program) {
  double left = program.credits;
  double weights = 0;
  for (const Case& test_case : program.cases) {
    left -= number_or_zero(test_case.place, "credits");
    weights += number_or_zero(test_case.place, "weight");
  }
  for (const Node& group : program.place.entries_of("groups")) left -= group.number();

  for (Case& test_case : program.cases) {
    const Node& node = test_case.place;
    const auto ways =
        std::ranges::count_if(std::array{"credits", "weight", "group"},
                              [&](const char* key) { return node.find(key) != nullptr; });
    if (ways == 0) continue;
    if (ways > 1) node.fail("give only one of `credits`, `weight` and `group`.");
    if (test_case.is_only_for_checks || !test_case.failures_count_as.empty())
      node.fail("a case with credits cannot have `only_for_checks` or `failures_count_as`.");
    double credits = number_or_zero(node, "credits");
    if (weights > 0) credits += left * number_or_zero(node, "weight") / weights;
    test_case.stake = test_case.label;
    if (const Node* group = node.find("group")) {
      join_group(*group, test_case, program);
      credits = program.place["groups"][group->text()].number();
    } else if (program.place.find("groups") && program.place["groups"].find(test_case.label)) {
      node.fail("a group has this case's name. Rename one.");
    }
    if (std::ranges::count(program.stakes, test_case.stake, &Stake::id) == 0)
      program.stakes.push_back({test_case.stake, credits});
  }
  for (const Node& group : program.place.entries_of("groups")) {
    if (std::ranges::count(program.stakes, group.key(), &Stake::id) == 0)
      group.fail(fmt::format("no case is in this group. Give one `group: {}`.", group.key()));
  }
  const bool all_have_stakes = std::ranges::all_of(program.cases, [](const Case& each) {
    return !each.stake.empty() || each.is_only_for_checks;
  });
  const bool is_left_over = all_have_stakes && weights == 0 && left > kLeastCredits;
  if (!program.stakes.empty() && (left < -kLeastCredits || is_left_over)) {
    program.place["cases"].fail(
        fmt::format("the cases and groups have {:g} credits, but the part's questions and checks "
                    "leave {:g}. Make "
                    "them agree.",
                    program.credits - left, program.credits));
  }
  if (weights > 0 && left < kLeastCredits)
    program.place["cases"].fail(
        "no credits are left for the cases with a `weight`. Give the part more.");
}

}  // namespace warpmark::spec
