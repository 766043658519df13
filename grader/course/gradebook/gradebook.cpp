#include "course/gradebook/gradebook.hpp"

#include <fmt/format.h>

#include "course/gradebook/locks.hpp"
#include "course/gradebook/schema.hpp"
#include "course/gradebook/times.hpp"
#include "marking/result/stored.hpp"
#include "support/error.hpp"
#include "support/hash.hpp"

namespace warpmark::gradebook {

using Row = Database::Row;

std::string Run::fingerprint_of(const Entry& entry) const {
  Hash hash;
  hash.add(key).add(entry.hash);
  if (const auto variant = entry.fields.find(Entry::kVariant); variant != entry.fields.end())
    hash.add(variant->second);
  return hash.finish();
}

Gradebook::Gradebook(const fs::path& home, int patience, std::string assignment)
    : home_(home),
      assignment_(std::move(assignment)),
      lock_(lock_folder(home, patience)),
      own_database_(std::make_unique<Database>(
          home / kFile, migrations(), is_served(home) ? Database::Shared : Database::Exclusive)),
      database_(*own_database_) {}

Gradebook::Gradebook(fs::path home, Database& database, std::string assignment)
    : home_(std::move(home)), assignment_(std::move(assignment)), database_(database) {}

fs::path Gradebook::folder() const {
  return assignment_.empty() ? home_ : home_ / "store/exports" / assignment_;
}

std::string Gradebook::setting(const std::string& name) {
  return database_.text("SELECT value FROM settings WHERE assignment = ? AND name = ?",
                        {assignment_, name});
}

void Gradebook::set(const std::string& name, const std::string& value) {
  if (setting(name) != value)
    database_.run("REPLACE INTO settings VALUES (?, ?, ?)", {assignment_, name, value});
}

Run Gradebook::run_without_class() {
  Run last{{.assignment = setting("assignment"),
            .title = setting("title"),
            .quick = setting("quick") == "true",
            .spec_hash = setting("spec_hash")},
           setting("run_key")};
  result::Result blank;
  database_.run("SELECT id, title, max_score FROM parts WHERE assignment = ? ORDER BY rowid",
                {assignment_}, [&](const Row& row) {
                  last.heading.parts.push_back({row.text(0), row.text(1), row.real(2)});
                  blank.parts.push_back({.max_score = row.real(2)});
                });
  last.heading.max_score = blank.max_score();
  return last;
}

Run Gradebook::run() {
  Run last = run_without_class();
  last.entries = entries(false);
  last.removed = entries(true);
  database_.run("SELECT id, name FROM missing WHERE assignment = ? ORDER BY rowid", {assignment_},
                [&](const Row& row) {
                  last.heading.missing.push_back({row.text(0), row.text(1)});
                });
  return last;
}

std::optional<Entry> Gradebook::entry(const std::string& id) {
  std::vector<Entry> found = entries(false, &id);
  return found.empty() ? std::nullopt : std::optional(std::move(found.front()));
}

std::vector<Entry> Gradebook::entries(bool are_removed, const std::string* id) {
  Database::Values values{assignment_, int64_t{are_removed}};
  if (id) values.emplace_back(*id);
  std::vector<Entry> all;
  database_.run(
      fmt::format(
          "SELECT id, name, folder, submitted_at, submitted_local, flagged_late, "
          "submission_hash FROM hand_ins WHERE assignment = ? AND removed = ? {} ORDER BY id",
          id ? "AND id = ?" : ""),
      values, [&](const Row& row) {
        all.push_back({{.id = row.text(0),
                        .name = row.text(1),
                        .folder = fs::absolute(home_) / row.text(2),
                        .submitted_at = row.number_or_null(3),
                        .submitted_local = row.text(4),
                        .flagged_late = row.number(5) != 0},
                       row.text(6)});
        Entry& entry = all.back();
        database_.run(
            "SELECT kind, name, value FROM hand_in_details WHERE assignment = ? AND hand_in = ? "
            "ORDER BY rowid",
            {assignment_, entry.id}, [&](const Row& detail) {
              const std::string kind = detail.text(0);
              if (kind == "member") entry.members.push_back({detail.text(1), detail.text(2)});
              if (kind == "email") entry.members.back().email = detail.text(2);
              if (kind == "field") entry.fields[detail.text(1)] = detail.text(2);
              if (kind == "doubt") entry.doubts.push_back(detail.text(2));
              if (kind == "note") entry.notes.push_back(detail.text(2));
            });
      });
  return all;
}

void Gradebook::set_heading(const Run& run) {
  transaction([&] {
    set("assignment", run.heading.assignment);
    set("title", run.heading.title);
    set("quick", run.heading.quick ? "true" : "false");
    set("spec_hash", run.heading.spec_hash);
    set("run_key", run.key);
    database_.run("DELETE FROM parts WHERE assignment = ?", {assignment_});
    for (const auto& part : run.heading.parts)
      database_.run("INSERT INTO parts VALUES (?, ?, ?, ?)",
                    {assignment_, part.id, part.title, part.max_score});
  });
}

void Gradebook::set_missing(const std::vector<result::Person>& missing) {
  transaction([&] {
    database_.run("DELETE FROM missing WHERE assignment = ?", {assignment_});
    for (const result::Person& person : missing)
      database_.run("INSERT INTO missing VALUES (?, ?, ?)", {person.id, person.name, assignment_});
  });
}

void Gradebook::begin(const Run& run) {
  transaction([&] {
    set_heading(run);
    set_missing(run.heading.missing);
    for (const std::string table : {"hand_ins", "hand_in_details"})
      database_.run("DELETE FROM " + table + " WHERE assignment = ?", {assignment_});
    for (const Entry& entry : run.entries) add(entry, false);
    for (const Entry& entry : run.removed) add(entry, true);
  });
}

void Gradebook::put(const Entry& entry) {
  transaction([&] {
    erase(entry.id);
    add(entry, false);
  });
}

void Gradebook::erase(const std::string& id) {
  database_.run("DELETE FROM hand_ins WHERE assignment = ? AND id = ?", {assignment_, id});
  database_.run("DELETE FROM hand_in_details WHERE assignment = ? AND hand_in = ?",
                {assignment_, id});
}

void Gradebook::add(const Entry& entry, bool is_removed) {
  // Paths inside the gradebook's folder are stored as relative, so that the folder can be moved.
  const fs::path home = fs::absolute(home_).lexically_normal();
  fs::path place = fs::absolute(entry.folder);
  if (is_within(place, home)) place = place.lexically_normal().lexically_relative(home);
  database_.run("INSERT INTO hand_ins VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                {assignment_, entry.id, entry.name, place.native(), entry.hash, entry.submitted_at,
                 entry.submitted_local, int64_t{entry.flagged_late}, int64_t{is_removed}});
  const auto detail = [&](const char* kind, std::string_view name, std::string_view value) {
    database_.run("INSERT INTO hand_in_details VALUES (?, ?, ?, ?, ?)",
                  {entry.id, kind, name, value, assignment_});
  };
  for (const intake::Person& member : entry.members) {
    detail("member", member.id, member.name);
    if (!member.email.empty()) detail("email", member.id, member.email);
  }
  for (const auto& [name, value] : entry.fields) detail("field", name, value);
  for (const std::string& doubt : entry.doubts) detail("doubt", "", doubt);
  for (const std::string& note : entry.notes) detail("note", "", note);
}

std::map<std::string, ResultHead> Gradebook::result_heads() {
  std::map<std::string, ResultHead> heads;
  database_.run(
      "SELECT hand_in, submission_hash, fingerprint, digest, complete FROM results "
      "WHERE assignment = ?",
      {assignment_}, [&](const Row& row) {
        heads[row.text(0)] = {row.text(1), row.text(2), row.text(3), row.number(4) != 0};
      });
  return heads;
}

std::string Gradebook::digest_of(const Run& run, const Entry& entry) {
  return database_.text(
      "SELECT digest FROM results WHERE assignment = ? AND hand_in = ? AND fingerprint = ?",
      {assignment_, entry.id, run.fingerprint_of(entry)});
}

std::optional<result::Result> Gradebook::result_of(const Run& run, const Entry& entry) {
  const std::string fingerprint = run.fingerprint_of(entry);
  const Database::Values key{assignment_, entry.id, fingerprint};
  const std::string stored = database_.text(
      "SELECT result FROM results WHERE assignment = ? AND hand_in = ? AND fingerprint = ?", key);
  if (stored.empty()) return std::nullopt;
  try {
    return result::from_stored(stored);
  } catch (const CannotRun&) {
    // Deleting the damaged result makes the next run mark the submission again.
    database_.run("DELETE FROM results WHERE assignment = ? AND hand_in = ? AND fingerprint = ?",
                  key);
    return std::nullopt;
  }
}

Evidence Gradebook::evidence_of(const Entry& entry) {
  Evidence evidence;
  database_.run(
      "SELECT name, value FROM evidence "
      "WHERE assignment = ? AND hand_in = ? AND submission_hash = ?",
      {assignment_, entry.id, entry.hash},
      [&](const Row& row) { evidence[row.text(0)] = row.text(1); });
  return evidence;
}

void Gradebook::record(const Run& run, const Entry& entry, const result::Result& result,
                       const Evidence& evidence) {
  const std::string stored = result::to_stored(result);
  transaction([&] {
    for (const auto& [name, value] : evidence) {
      database_.run(
          "INSERT INTO evidence VALUES (?, ?, ?, ?, ?) "
          "ON CONFLICT (assignment, hand_in, submission_hash, name) "
          "DO UPDATE SET value = excluded.value WHERE value != excluded.value",
          {assignment_, entry.id, entry.hash, name, Database::Blob{value}});
    }
    if (assignment_.empty())
      database_.run("DELETE FROM results WHERE assignment = '' AND hand_in = ?", {entry.id});
    database_.run("REPLACE INTO results VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                  {assignment_, entry.id, entry.hash, run.heading.spec_hash,
                   run.fingerprint_of(entry), Hash().add(stored).finish(),
                   int64_t{result.status() != result::Status::NotRun}, Database::Blob{stored}});
  });
}

void Gradebook::forget_raw_results() {
  transaction([&] {
    database_.run("DELETE FROM evidence WHERE assignment = ?", {assignment_});
    database_.run("DELETE FROM results WHERE assignment = ?", {assignment_});
  });
}

std::optional<KeptFile> Gradebook::policy() {
  std::optional<KeptFile> last;
  database_.run(
      "SELECT file, content FROM policies WHERE assignment = ? ORDER BY serial DESC LIMIT 1",
      {assignment_}, [&](const Row& row) {
        last = {row.text(0), row.text(1)};
      });
  return last;
}

void Gradebook::set_policy(const KeptFile& file) {
  const auto last = policy();
  if (last && last->path == file.path && last->content == file.content) return;
  database_.run("INSERT INTO policies VALUES (NULL, ?, ?, ?, ?)",
                {now_text(), file.path.native(), file.content, assignment_});
}

std::optional<KeptFile> Gradebook::roster() {
  const std::string path = setting("roster_file");
  return path.empty() ? std::nullopt : std::optional(KeptFile{path, setting("roster")});
}

void Gradebook::set_roster(const KeptFile& file) {
  transaction([&] {
    set("roster_file", file.path);
    set("roster", file.content);
  });
}

std::map<std::string, Mark> Gradebook::marks() {
  std::map<std::string, Mark> all;
  database_.run("SELECT hand_in, stamp, status, score, breakdown FROM marks WHERE assignment = ?",
                {assignment_}, [&](const Row& row) {
                  all[row.text(0)] = {row.text(1), row.text(2), credits_from(row.number_or_null(3)),
                                      row.text(4)};
                });
  return all;
}

void Gradebook::set_marks(const std::map<std::string, Mark>& marks) {
  transaction([&] {
    database_.run("DELETE FROM marks WHERE assignment = ?", {assignment_});
    for (const auto& [id, mark] : marks) {
      database_.run(
          "INSERT INTO marks VALUES (?, ?, ?, ?, ?, ?)",
          {assignment_, id, mark.stamp, mark.status, millionths_of(mark.score), mark.breakdown});
    }
  });
}

}  // namespace warpmark::gradebook
