#include "service/term/work/attempts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "course/intake/hand_in_fields.hpp"
#include "service/http/message.hpp"
#include "service/term/limits.hpp"
#include "service/term/queue.hpp"
#include "service/term/units.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace warpmark::term {
namespace {

std::vector<Attempt> attempts_where(Store& store, const std::string& condition,
                                    const Database::Values& values) {
  std::vector<Attempt> all;
  store.database().run("SELECT * FROM attempts WHERE " + condition + " ORDER BY received, id",
                       values, [&](const Row& row) {
                         all.push_back({row.number(0), row.text(1), row.text(2), row.number(3),
                                        row.text(4), row.number(5), row.text(6), row.number(7) != 0,
                                        row.text(8), row.text(9), row.text(10)});
                       });
  return all;
}

void expect_room(Store& store, const Attempt& attempt) {
  store.database().run(
      "SELECT count(*), sum(size) FROM attempts WHERE assignment = ? AND student = ?",
      {attempt.assignment, attempt.student}, [&](const Row& row) {
        if (row.number(0) < kMostAttempts &&
            row.number(1) + attempt.size <= static_cast<int64_t>(kMostHandedInBytes))
          return;
        throw http::Refusal(
            413,
            fmt::format(
                "You have reached the limit of {} hand-ins or {} MiB for this assignment, so this "
                "one was not taken. Your earlier ones stand; ask the course's staff.",
                kMostAttempts, kMostHandedInBytes / kMiB));
      });
}

std::vector<std::string> lines_in(const std::string& text) {
  return text.empty() ? std::vector<std::string>() : split(text, '\n');
}

}  // namespace

std::string archive_extension(std::string_view bytes) {
  constexpr size_t kTarMagicAt = 257;
  constexpr std::array<std::pair<std::string_view, const char*>, 6> kStarts{
      {{"PK", ".zip"},
       {"\x1F\x8B", ".tar.gz"},
       {"BZh", ".tar.bz2"},
       {"\xFD\x37zXZ", ".tar.xz"},
       {"\x28\xB5\x2F\xFD", ".tar.zst"},
       {"7z\xBC\xAF", ".7z"}}};
  if (bytes.size() > kTarMagicAt && bytes.substr(kTarMagicAt).starts_with("ustar")) return ".tar";
  for (const auto& [start, extension] : kStarts) {
    if (bytes.starts_with(start)) return extension;
  }
  return "";
}

void expect_archive(std::string_view bytes) {
  if (archive_extension(bytes).empty())
    throw http::Refusal(
        400, "This is no zip or tar file, so nothing was taken. Pack your files into one.");
}

Attempt hand_in(Store& store, const Assignment& assignment, const Person& student,
                std::string_view archive, Instant received) {
  const Unit* unit = assignment.unit_of(student.id);
  if (!unit)
    throw http::Refusal(403, "Only students hand in. Staff can run and check as a student would.");
  expect_archive(archive);
  Attempt attempt{0,        assignment.scope,        student.id,
                  received, to_hex(sha256(archive)), static_cast<int64_t>(archive.size()),
                  unit->id};
  Database& database = store.database();
  database.transaction([&] {
    expect_room(store, attempt);
    attempt.is_after_publishing = published_at(store, assignment) != 0;
    attempt.id =
        database.insert("INSERT INTO attempts VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, '', '', '')",
                        {attempt.assignment, student.id, received, attempt.sha256, attempt.size,
                         unit->id, int64_t{attempt.is_after_publishing}});
    database.run("INSERT INTO archives VALUES (?, ?)", {attempt.id, Blob{archive}});
    for (const std::string& member : unit->members) {
      database.run("INSERT INTO authors VALUES (?, ?, ?)",
                   {attempt.assignment, member, attempt.id});
      // The teams may have changed while the archive was on its way.
      database.run(
          "REPLACE INTO stale SELECT assignment, hand_in FROM members WHERE assignment = ? AND "
          "student = ?",
          {attempt.assignment, member});
    }
    enqueue(store, {.kind = Job::Mark,
                    .lane = Job::Marking,
                    .assignment = assignment.name,
                    .owner = unit->id,
                    .attempt = attempt.id});
  });
  return attempt;
}

std::optional<Attempt> find_attempt(Store& store, int64_t id) {
  std::vector<Attempt> found = attempts_where(store, "id = ?", {id});
  return found.empty() ? std::nullopt : std::optional(std::move(found.front()));
}

std::vector<Attempt> attempts_of(Store& store, const Assignment& assignment, const Unit& unit) {
  return attempts_where(store,
                        "id IN (SELECT attempt FROM authors WHERE assignment = ? AND student IN "
                        "(SELECT value FROM json_each(?)))",
                        {assignment.scope, nlohmann::json(unit.members).dump()});
}

std::vector<Attempt> all_attempts(Store& store, const Assignment& assignment) {
  return attempts_where(store, "assignment = ?", {assignment.scope});
}

std::string archive_of(Store& store, const Attempt& attempt) {
  return store.database().text("SELECT content FROM archives WHERE attempt = ?", {attempt.id});
}

fs::path work_folder(const Store& store, const Attempt& attempt) {
  return store.folder() / "store/work" / attempt.sha256;
}

spec::Draw draw_for(const Store& store, const Assignment& assignment, const std::string& unit) {
  return assignment.spec->has_variants ? spec::Draw(spec::Student{unit, store.secret()})
                                       : spec::Draw();
}

std::string unit_id_for(const Assignment& assignment, const std::string& person) {
  const Unit* unit = assignment.unit_of(person);
  return unit ? unit->id : person;
}

gradebook::Entry entry_for(const Store& store, const Course& course, const Unit& unit,
                           const Attempt& attempt) {
  gradebook::Entry entry = blank_entry(course, unit);
  entry.folder = work_folder(store, attempt);
  entry.submitted_at = attempt.received;
  entry.hash = attempt.submission_hash.empty() ? attempt.sha256 : attempt.submission_hash;
  entry.doubts = lines_in(attempt.doubts);
  entry.notes = lines_in(attempt.notes);
  entry.fields[gradebook::Entry::kVariant] = attempt.variant_of;
  if (attempt.is_after_publishing) entry.fields[intake::kAfterPublishing] = "true";
  return entry;
}

void choose_attempt(Store& store, const Assignment& assignment, const Unit& unit, int64_t attempt,
                    const std::string& who, const std::string& why) {
  const std::vector<Attempt> all = attempts_of(store, assignment, unit);
  if (std::ranges::count(all, attempt, &Attempt::id) == 0)
    throw http::Refusal(404, "This student has no such hand-in.");
  if (trim(why).empty()) throw http::Refusal(400, "Choosing a hand-in needs a reason. Say why.");
  store.database().run(
      "INSERT INTO choices VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)",
      {assignment.scope, unit.id, attempt, all.back().id, who, now(), printable(why)});
}

}  // namespace warpmark::term
