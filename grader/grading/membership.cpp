#include "grading/membership.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "grading/course.hpp"
#include "grading/hashes.hpp"
#include "intake/names.hpp"
#include "support/hash.hpp"

namespace warpmark::grading {
namespace {

using gradebook::Entry;
using Ids = std::set<std::string>;

/// What a gradebook of schema 1 kept is of its first download.
size_t age_of(const Entry& entry, const Downloads& downloads) {
  const auto field = entry.fields.find(Entry::kDownload);
  if (field == entry.fields.end()) return 0;
  return std::ranges::find(downloads, field->second) - downloads.begin();
}

void add_members(const Entry& entry, Ids& ids) {
  for (const intake::Person& member : entry.members) ids.insert(member.id);
}

/// A team that has changed, or whose upload another member made, comes under another id.
bool has_only(const Entry& entry, const Ids& ids) {
  return !entry.members.empty() &&
         std::ranges::all_of(entry.members, [&](const intake::Person& member) {
           return !member.id.empty() && ids.contains(member.id);
         });
}

bool is_same_hand_in(const Entry& one, const Entry& other) {
  return one.hash == other.hash && one.flagged_late == other.flagged_late &&
         one.submitted_at == other.submitted_at;
}

}  // namespace

std::string hash_of_download(const std::vector<Entry>& entries) {
  Hash hash;
  for (const Entry& entry : entries) hash.add(entry.id).add(entry.hash);
  return hash.finish();
}

bool is_intact(const Entry& entry) {
  return fs::is_directory(entry.folder) && submission_hash(entry.folder) == entry.hash;
}

Joined join_download(std::vector<Entry> download, std::vector<Entry> earlier,
                     Downloads& downloads) {
  const std::string name = hash_of_download(download);
  if (std::ranges::count(downloads, name) == 0) downloads.push_back(name);
  const size_t age = std::ranges::find(downloads, name) - downloads.begin();
  std::map<std::string, Entry> left;
  Ids with_later_work;
  Ids later_ids;
  for (Entry& entry : earlier) {
    if (age_of(entry, downloads) > age && is_intact(entry)) {
      later_ids.insert(entry.id);
      add_members(entry, with_later_work);
    }
    left.emplace(entry.id, std::move(entry));
  }

  Joined joined;
  Ids with_new_work;
  std::vector<std::string> outdated;
  for (Entry& entry : download) {
    const auto before = left.find(entry.id);
    const bool is_known = before != left.end();
    if (is_known ? later_ids.contains(entry.id) : has_only(entry, with_later_work)) {
      outdated.push_back(entry.id);
      continue;
    }
    const bool is_same = is_known && is_same_hand_in(entry, before->second);
    entry.fields[Entry::kDownload] =
        is_same ? downloads.at(age_of(before->second, downloads)) : name;
    if (is_known) left.erase(before);
    add_members(entry, with_new_work);
    joined.taken.push_back(std::move(entry));
  }
  std::vector<std::string> replaced;
  for (auto& [id, entry] : left) {
    if (!later_ids.contains(id) && has_only(entry, with_new_work)) {
      replaced.push_back(id);
    } else {
      joined.carried.push_back(std::move(entry));
    }
  }
  if (!outdated.empty()) {
    joined.remarks.push_back(
        fmt::format("Their work from a later download still counts (--force takes this one's): {}.",
                    intake::some_of(outdated)));
  }
  if (!replaced.empty()) {
    joined.remarks.push_back(fmt::format(
        "Replaced by the same students' work under another id: {}.", intake::some_of(replaced)));
  }
  return joined;
}

std::vector<std::string> set_removed(gradebook::Gradebook& book,
                                     const std::vector<std::string>& students, bool is_removed) {
  gradebook::Run run = Course(book).run();
  std::vector<Entry>& from = is_removed ? run.entries : run.removed;
  std::vector<Entry>& to = is_removed ? run.removed : run.entries;
  Ids ids;
  for (const std::string& student : students)
    ids.insert(find_entry(from, student, is_removed ? "submission" : "removed submission").id);
  const auto is_meant = [&](const Entry& entry) { return ids.contains(entry.id); };
  std::ranges::copy_if(from, std::back_inserter(to), is_meant);
  std::erase_if(from, is_meant);
  book.begin(run);
  return {ids.begin(), ids.end()};
}

}  // namespace warpmark::grading
