#include "service/site/marking/turns.hpp"

#include <fmt/format.h>

namespace warpmark::site {
namespace {

std::optional<Group> next_group(const Visit& visit, const std::string& question,
                                const std::string& cursor, bool goes_back) {
  const std::vector<Group> groups = groups_of(visit, question);
  if (groups.empty()) return std::nullopt;
  const std::vector<std::string> markers = markers_of(visit, question);
  const std::map<std::string, std::string> claims = visit.site.claims_beside(visit.person->id);
  const auto rank = [&](const Group& group) {
    const bool is_anothers =
        !markers.empty() && markers[group.lot % markers.size()] != visit.person->id;
    const std::string own = group.cursor();
    const bool wraps = goes_back ? own >= cursor : own <= cursor;
    const auto place = &group - groups.data();
    return std::tuple(own == cursor, claims.contains(claim_on(visit, question, group)), is_anothers,
                      wraps, goes_back ? -place : place);
  };
  const Group* best = &groups.front();
  auto best_rank = rank(*best);
  for (const Group& group : groups) {
    if (const auto own = rank(group); own < best_rank)
      std::tie(best, best_rank) = std::tuple(&group, own);
  }
  return *best;
}

}  // namespace

std::string Group::cursor() const { return fmt::format("{:07}{}", 9'999'999 - size, likeness); }

std::vector<Group> groups_of(const Visit& visit, const std::string& question) {
  std::vector<Group> groups;
  visit.database().run(
      "SELECT likeness, count(*), lot, min(hand_in) FROM matters INDEXED BY matters_by_likeness "
      "WHERE assignment = ? AND question = ? GROUP BY likeness",
      {visit.assignment->scope, question}, [&](const Row& row) {
        groups.push_back({row.text(0), row.number(1), row.number(2), row.text(3)});
      });
  std::ranges::stable_sort(groups, std::greater(), &Group::size);
  return groups;
}

std::vector<std::string> markers_of(const Visit& visit, const std::string& question) {
  std::vector<std::string> markers = visit.database().texts(
      "SELECT marker FROM shares WHERE assignment = ? AND question = ? ORDER BY marker",
      {visit.assignment->scope, question});
  std::erase_if(markers, [&](const std::string& id) {
    return !visit.course->person(id) || !visit.course->person(id)->is_staff();
  });
  return markers;
}

std::vector<std::string> open_questions_of(const Visit& visit) {
  return in_spec_order(
      visit.term.book(*visit.assignment).run_without_class().heading,
      visit.database().texts("SELECT DISTINCT question FROM matters WHERE assignment = ?",
                             {visit.assignment->scope}));
}

std::string claim_on(const Visit& visit, const std::string& question, const Group& group) {
  return visit.assignment->name + question + group.likeness;
}

std::string next_address(const Visit& visit, const std::string& question, const std::string& cursor,
                         bool goes_back) {
  std::string chosen = question;
  std::optional<Group> group = next_group(visit, question, cursor, goes_back);
  if (!group) {
    std::vector<std::string> others = open_questions_of(visit);
    std::ranges::stable_sort(others, {}, [&](const std::string& other) {
      const std::vector<std::string> markers = markers_of(visit, other);
      return std::ranges::count(markers, visit.person->id) > 0 ? 0 : markers.empty() ? 1 : 2;
    });
    if (!others.empty()) group = next_group(visit, chosen = others.front(), "", false);
  }
  if (!group) return visit.staff_path("/questions");
  visit.site.claim(visit.person->id, claim_on(visit, chosen, *group));
  return marking_address(
      visit, chosen,
      visit.database().text("SELECT alias FROM standings WHERE assignment = ? AND hand_in = ?",
                            {visit.assignment->scope, group->unit}));
}

}  // namespace warpmark::site
