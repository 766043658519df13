#include "course/grading/membership.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "course/grading/course.hpp"
#include "course/grading/hashes.hpp"
#include "course/grading/versions.hpp"
#include "course/intake/remarks.hpp"
#include "support/error.hpp"
#include "support/hash.hpp"

namespace warpmark::grading {
namespace {

using gradebook::Entry;
using Ids = std::set<std::string>;

constexpr const char* kWentBack =
    "A new download holds the student's earlier work again. The later work was marked.";

/// An entry from a gradebook of schema 1 names no download, and counts as part of the first.
size_t age_of(const Entry& entry, const Downloads& downloads) {
  const auto field = entry.fields.find(Entry::kDownload);
  if (field == entry.fields.end()) return 0;
  return std::ranges::find(downloads, field->second) - downloads.begin();
}

void add_members(const Entry& entry, Ids& ids) {
  for (const intake::Person& member : entry.members) ids.insert(member.id);
}

/// Members are compared because a team's id changes with its members or its uploader.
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

class Joiner {
 public:
  Joiner(std::vector<Entry> earlier, Downloads& downloads, const std::string& download, bool force)
      : downloads_(downloads), download_(download), force_(force) {
    const auto known = std::ranges::find(downloads, download);
    joined_.is_new = known == downloads.end();
    if (joined_.is_new) {
      downloads.push_back(download);
    } else if (force) {
      std::rotate(known, known + 1, downloads.end());
    }
    const size_t age = std::ranges::find(downloads, download) - downloads.begin();
    for (Entry& entry : earlier) {
      if (!force && age_of(entry, downloads) > age && is_intact(entry)) {
        later_ids_.insert(entry.id);
        add_members(entry, with_later_work_);
      }
      left_.emplace(entry.id, std::move(entry));
    }
  }

  void add(Entry entry, const gradebook::Policy& policy) {
    const auto before = left_.find(entry.id);
    const bool is_known = before != left_.end();
    if (is_known ? yields_to(before->second, entry) : has_only(entry, with_later_work_)) {
      outdated_.push_back(entry.id);
      return;
    }
    const bool is_same = is_known && is_same_hand_in(entry, before->second);
    entry.fields[Entry::kDownload] =
        is_same ? downloads_.at(age_of(before->second, downloads_)) : download_;
    if (is_known) {
      inherit(before->second, policy, entry);
      left_.erase(before);
    }
    add_members(entry, with_new_work_);
    joined_.taken.push_back(std::move(entry));
  }

  Joined finish(const gradebook::Policy& policy) {
    std::vector<std::string> replaced;
    for (auto& [id, entry] : left_) {
      if (later_ids_.contains(id) || !has_only(entry, with_new_work_)) {
        joined_.carried.push_back(std::move(entry));
        continue;
      }
      replaced.push_back(id);
      for (Entry& next : joined_.taken) {
        Ids members;
        add_members(next, members);
        if (members.contains(entry.members.front().id)) inherit(entry, policy, next);
      }
    }
    intake::remark_on(joined_.remarks,
                      "Their later work still counts (--force takes this download's)", outdated_);
    intake::remark_on(joined_.remarks, "Replaced by the same students' work under another id",
                      replaced);
    return std::move(joined_);
  }

 private:
  bool yields_to(Entry& current, const Entry& given) {
    if (later_ids_.contains(current.id)) return true;
    const bool is_older = came_before(given, current);
    if (force_ || !(is_older || was_replaced(given, current)) || !is_intact(current)) return false;
    later_ids_.insert(current.id);
    // An old download with one folder added looks the same as a student who reverted their work.
    if (!is_older && std::ranges::count(current.doubts, kWentBack) == 0)
      current.doubts.emplace_back(kWentBack);
    return true;
  }

  const Downloads& downloads_;
  const std::string download_;
  const bool force_;
  std::map<std::string, Entry> left_;
  Ids later_ids_;
  Ids with_later_work_;
  Ids with_new_work_;
  std::vector<std::string> outdated_;
  Joined joined_;
};

}  // namespace

std::string hash_of_download(const std::vector<Entry>& entries) {
  Hash hash;
  for (const Entry& entry : entries) hash.add(entry.id).add(entry.hash);
  return hash.finish();
}

bool is_intact(const Entry& entry) {
  return fs::is_directory(entry.folder) && submission_hash(entry.folder) == entry.hash;
}

Joined join_download(std::vector<Entry> download, std::vector<Entry> earlier, Downloads& downloads,
                     const gradebook::Policy& policy, bool force) {
  Joiner joiner(std::move(earlier), downloads, hash_of_download(download), force);
  for (Entry& entry : download) joiner.add(std::move(entry), policy);
  return joiner.finish(policy);
}

std::vector<std::string> set_removed(gradebook::Gradebook& book,
                                     const std::vector<std::string>& students, bool is_removed) {
  gradebook::Run run = Course(book).run();
  std::vector<Entry>& from = is_removed ? run.entries : run.removed;
  std::vector<Entry>& to = is_removed ? run.removed : run.entries;
  Ids ids;
  for (const std::string& student : students) {
    const auto is_called = [&](const result::Person& person) {
      return person.id == student || person.name == student;
    };
    if (std::ranges::any_of(run.heading.missing, is_called)) {
      throw UsageError(fmt::format(
          "{} has handed nothing in, and is listed because of the roster. Take them off that.",
          submission::shown(student)));
    }
    const Entry& entry =
        find_entry(from, student, is_removed ? "submission" : "removed submission");
    expect_whole_team(entry, student);
    ids.insert(entry.id);
  }
  const auto is_meant = [&](const Entry& entry) { return ids.contains(entry.id); };
  std::ranges::copy_if(from, std::back_inserter(to), is_meant);
  std::erase_if(from, is_meant);
  book.begin(run);
  return {ids.begin(), ids.end()};
}

}  // namespace warpmark::grading
