#include "course/gradebook/gradebook.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cstring>
#include <thread>

#include "course/gradebook/schema.hpp"
#include "course/gradebook/times.hpp"
#include "marking/result/stored.hpp"
#include "support/error.hpp"
#include "support/hash.hpp"
#include "support/interrupt.hpp"

namespace warpmark::gradebook {
namespace {

using Row = Database::Row;

constexpr int kTriesPerSecond = 10;

/// A POSIX lock works across a cluster's nodes, ends with the process, and is not inherited.
Descriptor lock(const fs::path& folder, int patience) {
  const fs::path file = folder / Gradebook::kLockFile;
  Descriptor held(open(file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0660));
  const auto fail = [&] {
    const bool is_full = errno == ENOSPC || errno == EDQUOT;
    const std::string problem =
        fmt::format("{}: cannot be locked ({}).", file.string(), std::strerror(errno));
    if (is_full) throw CannotRun(problem + " Make room on the disk, and repeat the command.");
    throw UsageError(problem + " Choose a folder that you can write to.");
  };
  if (!held.is_open()) fail();
  for (int tries = 0; lockf(held.get(), F_TLOCK, 0) != 0; ++tries) {
    if (errno != EACCES && errno != EAGAIN) fail();
    if (tries >= patience * kTriesPerSecond) {
      throw UsageError(fmt::format("{}: another warpmark is working here. Wait until it has ended.",
                                   folder.string()));
    }
    stop_if_interrupted();
    std::this_thread::sleep_for(std::chrono::milliseconds(1000 / kTriesPerSecond));
  }
  return held;
}

std::optional<int64_t> stored(std::optional<Credits> credits) {
  return credits ? std::optional(credits->millionths) : std::nullopt;
}

std::optional<Credits> credits_in(const Row& row, int column) {
  const auto millionths = row.number_or_null(column);
  return millionths ? std::optional(Credits{*millionths}) : std::nullopt;
}

}  // namespace

std::string Run::fingerprint_of(const Entry& entry) const {
  Hash hash;
  hash.add(key).add(entry.hash);
  if (const auto variant = entry.fields.find(Entry::kVariant); variant != entry.fields.end())
    hash.add(variant->second);
  return hash.finish();
}

Gradebook::Gradebook(const fs::path& folder, int patience)
    : folder_(folder), lock_(lock(folder, patience)), database_(folder / kFile, migrations()) {}

std::string Gradebook::setting(const std::string& name) {
  std::string value;
  database_.run("SELECT value FROM settings WHERE name = ?", {name},
                [&](const Row& row) { value = row.text(0); });
  return value;
}

void Gradebook::set(const std::string& name, const std::string& value) {
  if (setting(name) != value) database_.run("REPLACE INTO settings VALUES (?, ?)", {name, value});
}

Run Gradebook::run() {
  Run last{{.assignment = setting("assignment"),
            .title = setting("title"),
            .quick = setting("quick") == "true",
            .spec_hash = setting("spec_hash")},
           setting("run_key"),
           entries(false),
           entries(true)};
  result::Result blank;
  database_.run("SELECT id, title, max_score FROM parts ORDER BY rowid", {}, [&](const Row& row) {
    last.heading.parts.push_back({row.text(0), row.text(1), row.real(2)});
    blank.parts.push_back({.max_score = row.real(2)});
  });
  last.heading.max_score = blank.max_score();
  database_.run("SELECT id, name FROM missing ORDER BY rowid", {}, [&](const Row& row) {
    last.heading.missing.push_back({row.text(0), row.text(1)});
  });
  return last;
}

std::vector<Entry> Gradebook::entries(bool are_removed) {
  std::map<std::string, Entry> by_id;
  database_.run(
      "SELECT id, name, folder, submitted_at, submitted_local, flagged_late, submission_hash "
      "FROM hand_ins WHERE removed = ?",
      {int64_t{are_removed}}, [&](const Row& row) {
        by_id[row.text(0)] = {{.id = row.text(0),
                               .name = row.text(1),
                               .folder = fs::absolute(folder_) / row.text(2),
                               .submitted_at = row.number_or_null(3),
                               .submitted_local = row.text(4),
                               .flagged_late = row.number(5) != 0},
                              row.text(6)};
      });
  database_.run("SELECT hand_in, kind, name, value FROM hand_in_details ORDER BY rowid", {},
                [&](const Row& row) {
                  if (!by_id.contains(row.text(0))) return;
                  Entry& entry = by_id.at(row.text(0));
                  const std::string kind = row.text(1);
                  if (kind == "member") entry.members.push_back({row.text(2), row.text(3)});
                  if (kind == "email") entry.members.back().email = row.text(3);
                  if (kind == "field") entry.fields[row.text(2)] = row.text(3);
                  if (kind == "doubt") entry.doubts.push_back(row.text(3));
                  if (kind == "note") entry.notes.push_back(row.text(3));
                });
  std::vector<Entry> all;
  all.reserve(by_id.size());
  for (auto& [id, entry] : by_id) all.push_back(std::move(entry));
  return all;
}

void Gradebook::begin(const Run& run) {
  transaction([&] {
    set("assignment", run.heading.assignment);
    set("title", run.heading.title);
    set("quick", run.heading.quick ? "true" : "false");
    set("spec_hash", run.heading.spec_hash);
    set("run_key", run.key);
    for (const std::string table : {"parts", "hand_ins", "hand_in_details", "missing"})
      database_.run("DELETE FROM " + table);
    for (const auto& part : run.heading.parts)
      database_.run("INSERT INTO parts VALUES (?, ?, ?)", {part.id, part.title, part.max_score});
    for (const result::Person& person : run.heading.missing)
      database_.run("INSERT INTO missing VALUES (?, ?)", {person.id, person.name});
    for (const Entry& entry : run.entries) add(entry, false);
    for (const Entry& entry : run.removed) add(entry, true);
  });
}

void Gradebook::add(const Entry& entry, bool is_removed) {
  // Paths inside the gradebook's folder are stored as relative, so that the folder can be moved.
  const fs::path home = fs::absolute(folder_).lexically_normal();
  fs::path place = fs::absolute(entry.folder);
  if (is_within(place, home)) place = place.lexically_normal().lexically_relative(home);
  database_.run("INSERT INTO hand_ins VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                {entry.id, entry.name, place.native(), entry.hash, entry.submitted_at,
                 entry.submitted_local, int64_t{entry.flagged_late}, int64_t{is_removed}});
  const auto detail = [&](const char* kind, std::string_view name, std::string_view value) {
    database_.run("INSERT INTO hand_in_details VALUES (?, ?, ?, ?)", {entry.id, kind, name, value});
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
  database_.run("SELECT hand_in, submission_hash, fingerprint, digest, complete FROM results", {},
                [&](const Row& row) {
                  heads[row.text(0)] = {row.text(1), row.text(2), row.text(3), row.number(4) != 0};
                });
  return heads;
}

std::optional<result::Result> Gradebook::result_of(const Run& run, const Entry& entry) {
  std::string text;
  database_.run("SELECT result FROM results WHERE hand_in = ? AND fingerprint = ?",
                {entry.id, run.fingerprint_of(entry)}, [&](const Row& row) { text = row.text(0); });
  if (text.empty()) return std::nullopt;
  try {
    return result::from_stored(text);
  } catch (const CannotRun&) {
    // Deleting the damaged result makes the next run mark the submission again.
    database_.run("DELETE FROM results WHERE hand_in = ?", {entry.id});
    return std::nullopt;
  }
}

Evidence Gradebook::evidence_of(const Entry& entry) {
  Evidence evidence;
  database_.run("SELECT name, value FROM evidence WHERE hand_in = ? AND submission_hash = ?",
                {entry.id, entry.hash},
                [&](const Row& row) { evidence[row.text(0)] = row.text(1); });
  return evidence;
}

void Gradebook::record(const Run& run, const Entry& entry, const result::Result& result,
                       const Evidence& evidence) {
  const std::string text = result::to_stored(result);
  transaction([&] {
    for (const auto& [name, value] : evidence) {
      database_.run(
          "INSERT INTO evidence VALUES (?, ?, ?, CAST(? AS BLOB)) "
          "ON CONFLICT (hand_in, submission_hash, name) "
          "DO UPDATE SET value = excluded.value WHERE value != excluded.value",
          {entry.id, entry.hash, name, value});
    }
    database_.run(
        "REPLACE INTO results VALUES (?, ?, ?, ?, ?, ?, CAST(? AS BLOB))",
        {entry.id, entry.hash, run.heading.spec_hash, run.fingerprint_of(entry),
         Hash().add(text).finish(), int64_t{result.status() != result::Status::NotRun}, text});
  });
}

void Gradebook::forget_raw_results() {
  transaction([&] {
    database_.run("DELETE FROM evidence");
    database_.run("DELETE FROM results");
  });
}

std::optional<KeptFile> Gradebook::policy() {
  std::optional<KeptFile> last;
  database_.run("SELECT file, content FROM policies ORDER BY serial DESC LIMIT 1", {},
                [&](const Row& row) {
                  last = {row.text(0), row.text(1)};
                });
  return last;
}

void Gradebook::set_policy(const KeptFile& file) {
  const auto last = policy();
  if (last && last->path == file.path && last->content == file.content) return;
  database_.run("INSERT INTO policies VALUES (NULL, ?, ?, ?)",
                {now_text(), file.path.native(), file.content});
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

std::map<std::string, std::vector<Override>> Gradebook::overrides() {
  std::map<std::string, std::vector<Override>> logs;
  database_.run(
      "SELECT hand_in, kind, part, item, credits, who, made_at, why, out_of, submission_hash "
      "FROM overrides ORDER BY serial",
      {}, [&](const Row& row) {
        const Target target{static_cast<Target::Kind>(row.number(1)), row.text(2), row.text(3)};
        logs[row.text(0)].push_back({row.text(0), target, credits_in(row, 4), row.text(5),
                                     row.text(6), row.text(7), Credits{row.number(8)},
                                     row.text(9)});
      });
  return logs;
}

void Gradebook::add(const Override& entry) {
  database_.run("INSERT INTO overrides VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                {entry.hand_in, int64_t{entry.target.kind}, entry.target.part, entry.target.item,
                 stored(entry.credits), entry.who, entry.when, entry.why, entry.out_of.millionths,
                 entry.submission_hash});
}

std::map<std::string, Mark> Gradebook::marks() {
  std::map<std::string, Mark> all;
  database_.run("SELECT hand_in, stamp, status, score, breakdown FROM marks", {},
                [&](const Row& row) {
                  all[row.text(0)] = {row.text(1), row.text(2), credits_in(row, 3), row.text(4)};
                });
  return all;
}

void Gradebook::set_marks(const std::map<std::string, Mark>& marks) {
  transaction([&] {
    database_.run("DELETE FROM marks");
    for (const auto& [id, mark] : marks) {
      database_.run("INSERT INTO marks VALUES (?, ?, ?, ?, ?)",
                    {id, mark.stamp, mark.status, stored(mark.score), mark.breakdown});
    }
  });
}

}  // namespace warpmark::gradebook
