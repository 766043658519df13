#include "course/grading/variants.hpp"

#include <algorithm>

#include "marking/checks/paper/answer_sheet.hpp"
#include "submission/submission.hpp"

namespace warpmark::grading {
namespace {

std::vector<std::string> names_of(const intake::HandIn& hand_in) {
  std::vector<std::string> names{hand_in.id};
  const auto add = [&](const std::string& name) {
    if (!name.empty() && std::ranges::count(names, name) == 0) names.push_back(name);
  };
  for (const intake::Person& member : hand_in.members) {
    for (const std::string& name : {member.id, member.email, member.name}) add(name);
  }
  add(hand_in.name);
  return names;
}

/// Returns a confidence from 0 to 1 that the answers were written for this variant.
double fit_of(const spec::Assignment& assignment, const fs::path& folder) {
  try {
    const checks::AnswerSheet sheet(assignment, submission::open_folder(folder));
    if (!sheet.answers().variant.text.empty()) return sheet.is_for_another_variant() ? 0 : 1;
    return sheet.variant_fit().share;
  } catch (const std::runtime_error&) {
    return 0;  // Marking reports what is wrong with the folder.
  }
}

}  // namespace

ChosenVariant variant_of(const intake::HandIn& hand_in, const std::string& assignment,
                         const std::string& secret) {
  const std::vector<std::string> names = names_of(hand_in);
  ChosenVariant chosen;
  double best = 0.5;
  for (const std::string& name : names) {
    const spec::Assignment drawn = spec::load_assignment(assignment, spec::Student{name, secret});
    const double fit = names.size() == 1 ? 1 : fit_of(drawn, hand_in.folder);
    if (chosen.student.empty() || fit > best) chosen = {name, drawn.variant_tag};
    best = std::max(best, fit);
    if (best == 1) break;
  }
  return chosen;
}

}  // namespace warpmark::grading
