#include "course/intake/origin.hpp"

#include <algorithm>

#include "course/intake/hand_in_fields.hpp"
#include "support/text.hpp"

namespace warpmark::intake {
namespace {

constexpr const char* kOriginPlatform = "origin.platform";
constexpr const char* kOriginId = "origin.id";
constexpr const char* kOriginName = "origin.name";
/// The value has one line per member, with id, name and address separated by tabs.
constexpr const char* kOriginMembers = "origin.members";
constexpr const char* kOriginTime = "origin.time";
constexpr const char* kOriginLate = "origin.late";

/// Strips the suffix, such as "~2", that made a duplicate id unique.
std::string bare_id(const HandIn& hand_in) { return hand_in.id.substr(0, hand_in.id.rfind('~')); }

bool seems_from_canvas(const HandIn& hand_in) {
  const auto ids = hand_in.fields.find("canvas");
  return ids != hand_in.fields.end() &&
         (hand_in.id.starts_with("anon_") ||
          std::ranges::count(split_words(ids->second), bare_id(hand_in)) > 0);
}

void infer_origin(Platform of_class, HandIn& hand_in) {
  const std::string id = bare_id(hand_in);
  Platform platform = of_class;
  if (seems_from_canvas(hand_in)) {
    platform = Platform::Canvas;
  } else if (hand_in.fields.contains("moodle") && is_whole_number(id)) {
    platform = Platform::Moodle;
  } else if (of_class == Platform::Moodle || of_class == Platform::Canvas) {
    platform = Platform::Folders;
  }
  if (platform == Platform::Folders) hand_in.name = id;
  if (platform != Platform::Ilias && platform != Platform::Gradescope)
    hand_in.members = {{id, hand_in.name}};
  if (platform == Platform::Moodle || platform == Platform::Canvas)
    hand_in.fields[name_of(platform)] = is_whole_number(id) ? id : "";
  if (platform != Platform::Gradescope) hand_in.submitted_at.reset();
  hand_in.flagged_late &= platform == Platform::Canvas || platform == Platform::Ilias;
  if (platform == Platform::Canvas && !hand_in.flagged_late) hand_in.fields[kPunctual] = "yes";
  keep_origin(platform, hand_in);
}

}  // namespace

void keep_origin(Platform platform, HandIn& hand_in) {
  auto& fields = hand_in.fields;
  fields[kOriginPlatform] = name_of(platform);
  fields[kOriginName] = hand_in.name;
  std::vector<std::string> members;
  members.reserve(hand_in.members.size());
  for (const Person& member : hand_in.members)
    members.push_back(join({member.id, member.name, member.email}, "\t"));
  fields[kOriginMembers] = join(members, "\n");
  if (fields.contains(name_of(platform))) fields[kOriginId] = fields.at(name_of(platform));
  if (hand_in.submitted_at) fields[kOriginTime] = std::to_string(*hand_in.submitted_at);
  if (hand_in.flagged_late) fields[kOriginLate] = "yes";
}

Platform return_to_origin(Platform of_class, HandIn& hand_in) {
  auto& fields = hand_in.fields;
  if (!has_origin(fields)) infer_origin(of_class, hand_in);
  Platform platform = Platform::Folders;
  for (const Platform other :
       {Platform::Moodle, Platform::Canvas, Platform::Ilias, Platform::Gradescope}) {
    if (fields.at(kOriginPlatform) == name_of(other)) platform = other;
  }
  for (const char* name : {"moodle", "canvas", kHandles, kTeam, kDraft, kUnreadTime,
                           kUnknownTimeColumn, kExtensions, kDueDates, kUsualDueDates})
    fields.erase(name);
  if (platform != Platform::Moodle) fields.erase(kMoodleFolder);
  if (fields.contains(kOriginId)) fields[name_of(platform)] = fields.at(kOriginId);
  hand_in.name = fields.at(kOriginName);
  hand_in.members = original_members(hand_in);
  hand_in.submitted_at.reset();
  if (fields.contains(kOriginTime)) hand_in.submitted_at = std::stoll(fields.at(kOriginTime));
  hand_in.submitted_local.clear();
  hand_in.flagged_late = fields.contains(kOriginLate);
  return platform;
}

std::vector<Person> original_members(const HandIn& hand_in) {
  std::vector<Person> members;
  if (!has_origin(hand_in.fields)) return members;
  for (const std::string& line : split(hand_in.fields.at(kOriginMembers), '\n')) {
    if (const std::vector<std::string> facts = split(line, '\t'); facts.size() == 3)
      members.push_back({facts[0], facts[1], facts[2]});
  }
  return members;
}

bool has_origin(const std::map<std::string, std::string>& fields) {
  return fields.contains(kOriginPlatform);
}

bool has_time_from_platform(const HandIn& hand_in) { return hand_in.fields.contains(kOriginTime); }

bool is_late_on_platform(const HandIn& hand_in) { return hand_in.fields.contains(kOriginLate); }

bool is_punctual_on_platform(const HandIn& hand_in) {
  return !hand_in.flagged_late && (has_origin(hand_in.fields) ? hand_in.fields.contains(kPunctual)
                                                              : seems_from_canvas(hand_in));
}

}  // namespace warpmark::intake
