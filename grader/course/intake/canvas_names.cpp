#include "course/intake/canvas_names.hpp"

#include <algorithm>
#include <cmath>

#include "support/text.hpp"

namespace warpmark::intake {
namespace {

bool is_canvas_id(const std::string& word) { return is_whole_number(word) && word.size() < 20; }

double magnitude_of(const std::string& id) { return std::log10(std::stod(id) + 1); }

/// Canvas assigns ids in sequence, so those of one course have a similar magnitude.
double distance_from(const std::set<double>& others, const std::string& id) {
  if (others.empty() || id.empty()) return 0;
  const double own = magnitude_of(id);
  return std::max({0.0, *others.begin() - own, own - *others.rbegin()});
}

}  // namespace

CanvasNames::CanvasNames(const submission::Names& files, std::set<std::string> known_ids)
    : known_ids_(std::move(known_ids)) {
  for (const std::string& file : files) {
    const std::vector<Reading> readings = readings_of(file);
    for (const auto& [claim, attachment] : readings) {
      attachments_[claim.name][claim.id].insert(attachment);
      names_by_user_[claim.id].insert(claim.name);
      if (readings.size() > 1 || claim.id.empty()) continue;
      clear_users_.insert(magnitude_of(claim.id));
      if (!attachment.empty()) clear_attachments_.insert(magnitude_of(attachment));
    }
  }
}

std::vector<CanvasNames::Reading> CanvasNames::readings_of(const std::string& file) {
  const submission::Names words = split(file, '_');
  const auto joined_from = [&](size_t first, size_t end) {
    return join({words.begin() + static_cast<ptrdiff_t>(first),
                 words.begin() + static_cast<ptrdiff_t>(end)},
                "_");
  };
  std::vector<Reading> readings;
  const auto add = [&](size_t user, Claim claim) {
    const std::string& next = words[user + 1];
    claim.is_typed = user + 2 == words.size() && is_one_of(next, "text.html|link.html");
    claim.path = {claim.is_typed ? next : joined_from(user + 2, words.size())};
    if (!claim.path[0].empty() && (claim.is_typed || is_canvas_id(next)))
      readings.push_back({claim, claim.is_typed ? "" : next});
  };
  const size_t anon = words[0] == "LATE" ? 1 : 0;
  if (words.size() > anon + 2 && words[anon] == "anon" && words[anon + 1] != "LATE") {
    add(anon + 1, {.name = "anon_" + words[anon + 1], .late = anon == 1});
    if (!readings.empty()) return readings;
  }
  // Canvas strips the underscores around a number inside the name, so at most one number is left.
  for (size_t user = 1, end = words.size(); user + 1 < words.size() && user < end; ++user) {
    if (!is_canvas_id(words[user])) continue;
    const bool late = user > 1 && lower(words[user - 1]) == "late";
    add(user, {words[user], joined_from(0, late ? user - 1 : user), {}, {}, late});
    if (!readings.empty()) end = std::min(end, user + (late ? 1 : 2));
  }
  return readings;
}

bool CanvasNames::is_second_likelier(const Reading& first, const Reading& second) const {
  const auto evidence_for = [&](const Reading& reading) {
    const auto& [claim, attachment] = reading;
    const auto& users = attachments_.at(claim.name);
    const double oddness =
        distance_from(clear_users_, claim.id) + distance_from(clear_attachments_, attachment);
    return std::tuple(!claim.id.starts_with('0') && !attachment.starts_with('0'),
                      known_ids_.contains(claim.id), users.at(claim.id).size(),
                      -std::round(oddness),
                      users.size() == 1 && names_by_user_.at(claim.id).size() == 1);
  };
  if (evidence_for(first) != evidence_for(second))
    return evidence_for(second) > evidence_for(first);
  // Groups and students' files are numbered from 1, while Canvas's ids are seldom so small. Canvas
  // also has more attachments than users.
  return second.attachment.empty() ||
         (first.claim.id.size() < 3 && second.attachment.size() >= 3) ||
         first.claim.id.size() > first.attachment.size();
}

std::optional<Claim> CanvasNames::claim_of(const std::string& file) const {
  const std::vector<Reading> readings = readings_of(file);
  if (readings.empty()) return std::nullopt;
  return readings[readings.size() > 1 && is_second_likelier(readings[0], readings[1]) ? 1 : 0]
      .claim;
}

}  // namespace warpmark::intake
