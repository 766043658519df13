#include "course/grading/moves.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/text.hpp"

namespace warpmark::grading {
namespace {

using gradebook::Credits;
using gradebook::Mark;

std::string breakdown_of(const result::ClassResult& marks, const result::Student& student) {
  std::vector<std::string> lines;
  for (size_t i = 0; i < marks.parts.size(); ++i) {
    const result::PartMark& part = student.parts.at(i);
    lines.push_back(
        fmt::format("part {}\t{}", marks.parts[i].id,
                    part.score ? Credits::of(*part.score).text() : name_of(part.status)));
  }
  lines.push_back("penalty\t" + Credits::of(student.penalty).text());
  return join(lines, "\n");
}

std::string causes_of(const Mark& before, const Mark& after) {
  const auto earlier = split(before.breakdown, '\n');
  std::vector<std::string> causes;
  for (const std::string& line : split(after.breakdown, '\n')) {
    const size_t value = line.rfind('\t') + 1;
    const auto was = std::ranges::find_if(earlier, [&](const std::string& other) {
      return other.starts_with(line.substr(0, value));
    });
    if (was != earlier.end() && *was == line) continue;
    causes.push_back(fmt::format("{}: {} -> {}", line.substr(0, value - 1),
                                 was == earlier.end() ? "none" : was->substr(value),
                                 line.substr(value)));
  }
  return join(causes, "; ");
}

std::string score_or_status(const Mark& mark) {
  return mark.score ? mark.score->text() : mark.status;
}

}  // namespace

Mark mark_of(const result::ClassResult& heading, const result::Student& student) {
  return {"", name_of(student.status),
          student.score ? std::optional(Credits::of(*student.score)) : std::nullopt,
          breakdown_of(heading, student)};
}

std::optional<Move> move_between(const gradebook::Entry& entry, const Mark& before,
                                 const Mark& after) {
  Move move{entry.id, entry.name, score_or_status(before), score_or_status(after),
            causes_of(before, after)};
  if (move.before == move.after && move.causes.empty()) return std::nullopt;
  return move;
}

}  // namespace warpmark::grading
