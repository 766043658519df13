#include "service/term/work/drafts.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "course/platforms/zip_writer.hpp"
#include "marking/pipeline/materials.hpp"
#include "service/http/message.hpp"
#include "service/term/limits.hpp"
#include "service/term/work/attempts.hpp"
#include "support/text.hpp"

namespace warpmark::term {
namespace {

/// While one tab keeps typing, its saves within this time make one version.
constexpr int64_t kSecondsOfOneVersion = 120;
constexpr size_t kLongestPath = 200;

void expect_plain_path(const std::string& path) {
  const auto is_odd = [](const std::string& name) {
    return name.empty() || name == "." || name == ".." || trim(name) != name;
  };
  if (path.empty() || path.ends_with('/') || printable(path, SIZE_MAX) != path ||
      path.size() > kLongestPath || path.find_first_of("\\\n\t") != std::string::npos ||
      std::ranges::any_of(split(path, '/'), is_odd))
    throw http::Refusal(
        400,
        fmt::format("'{}' cannot be a file's name. Choose one such as kernel.cu or src/util.hpp.",
                    printable(path, 80)));
}

}  // namespace

Files material_for(const Store& store, const Assignment& assignment, const Person& person,
                   const char* kind) {
  const spec::Assignment drawn =
      spec::load_assignment(assignment.options.assignment_argument,
                            draw_for(store, assignment, unit_id_for(assignment, person.id)));
  Files files;
  for (auto& [name, content] : pipeline::filled_in(drawn, kind)) files[name] = std::move(content);
  return files;
}

Workspace::Workspace(Store& store, const Assignment& assignment, const Person& person)
    : database_(store.database()), assignment_(assignment.scope), person_(person.id) {
  const auto is_new = [&] { return versions_where("1 LIMIT 1").empty(); };
  if (!is_new()) return;
  const Files starter = material_for(store, assignment, person, "student_template");
  database_.transaction([&] {
    if (is_new()) merge(starter, kTemplate);
  });
}

std::vector<Workspace::Version> Workspace::versions_where(const std::string& condition,
                                                          const std::string& path) {
  Database::Values values{assignment_, person_};
  if (!path.empty()) values.emplace_back(path);
  std::vector<Version> all;
  database_.run(
      "SELECT version, path, writer, saved, size FROM drafts WHERE assignment = ? AND person = ? "
      "AND " +
          condition,
      values, [&](const Row& row) {
        all.push_back(
            {row.number(0), row.text(1), row.text(2), row.number(3), row.number_or_null(4)});
      });
  return all;
}

std::vector<Workspace::Version> Workspace::files() {
  return versions_where("is_current AND size IS NOT NULL ORDER BY path");
}

std::optional<Workspace::Version> Workspace::file(const std::string& path) {
  if (path.empty()) return std::nullopt;
  const std::vector<Version> found =
      versions_where("path = ? AND is_current AND size IS NOT NULL", path);
  return found.empty() ? std::nullopt : std::optional(found.front());
}

std::vector<Workspace::Version> Workspace::history() {
  return versions_where("NOT is_current AND size IS NOT NULL ORDER BY version DESC");
}

std::string Workspace::content_of(int64_t version) {
  std::vector<std::string> found = database_.texts(
      "SELECT content FROM drafts WHERE version = ? AND assignment = ? AND person = ?",
      {version, assignment_, person_});
  if (found.empty()) throw http::Refusal(404, "You have no such file. Load the page again.");
  return std::move(found.front());
}

Files Workspace::contents() {
  Files all;
  database_.run(
      "SELECT path, content FROM drafts WHERE assignment = ? AND person = ? AND is_current AND "
      "size IS NOT NULL",
      {assignment_, person_}, [&](const Row& row) { all[row.text(0)] = row.text(1); });
  return all;
}

/// A browser knows no permissions, so a script is told by its first line.
std::string Workspace::zip() {
  const ScratchDirectory scratch;
  platforms::ZipWriter writer(scratch.path() / "work.zip");
  for (const auto& [path, content] : contents())
    writer.add(path, content, content.starts_with("#!"));
  writer.finish();
  return read_file(scratch.path() / "work.zip");
}

void Workspace::expect_room() {
  std::set<std::string> paths;
  int64_t bytes = 0;
  for (const Version& each : files()) {
    paths.insert(each.path);
    bytes += *each.size;
  }
  if (paths.size() > kMostDraftFiles || bytes > static_cast<int64_t>(kMostUploadBytes))
    throw http::Refusal(413, fmt::format("Your work may have {} files and {} MiB in all, so this "
                                         "was not saved. Remove built programs and large files.",
                                         kMostDraftFiles, kMostUploadBytes / kMiB));
  for (const std::string& path : paths) {
    const auto next = paths.lower_bound(path + "/");
    if (next != paths.end() && next->starts_with(path + "/"))
      throw http::Refusal(
          400, fmt::format("'{}' cannot be both a file and a folder. Choose another name.", path));
  }
}

void Workspace::shorten_history(const std::string& path) {
  int64_t bytes = 0;
  int64_t of_path = 0;
  int64_t count = 0;
  for (const Version& old :
       versions_where("(NOT is_current OR size IS NULL) ORDER BY version DESC")) {
    bytes += old.size.value_or(0);
    if ((old.path == path && ++of_path > kMostVersions) ||
        bytes > static_cast<int64_t>(kMostHistoryBytes) || ++count > 2 * kMostDraftFiles)
      database_.run("DELETE FROM drafts WHERE version = ?", {old.number});
  }
}

std::optional<int64_t> Workspace::save(const std::string& path,
                                       std::optional<std::string_view> content,
                                       const std::string& writer, std::optional<int64_t> base) {
  expect_plain_path(path);
  std::optional<int64_t> saved;
  database_.transaction([&] {
    const std::optional<Version> current = file(path);
    if (current && content && content_of(current->number) == *content) {
      saved = current->number;
      return;
    }
    // A tab that missed the reply to its own last save is in conflict with nobody.
    const bool is_own = current && current->writer == writer;
    const bool wins = !base || !current || *base == current->number || (is_own && *base != 0);
    Instant begun = now();
    if (wins && is_own && content && base) {
      const Instant first =
          database_.number("SELECT begun FROM drafts WHERE version = ?", {current->number});
      const bool keeps_most = static_cast<int64_t>(content->size()) * 2 >= *current->size;
      if (begun - first < kSecondsOfOneVersion && keeps_most) {
        begun = first;
        database_.run("DELETE FROM drafts WHERE version = ?", {current->number});
      }
    }
    if (wins)
      database_.run(
          "UPDATE drafts SET is_current = 0 WHERE assignment = ? AND person = ? AND path = ? AND "
          "is_current",
          {assignment_, person_, path});
    const int64_t version = database_.insert(
        "INSERT INTO drafts VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        {assignment_, person_, path, int64_t{wins}, writer, begun, now(),
         content ? std::optional(static_cast<int64_t>(content->size())) : std::nullopt,
         Blob{content.value_or("")}});
    if (wins) saved = version;
    if (content) expect_room();
    shorten_history(path);
  });
  return saved;
}

std::vector<std::string> Workspace::merge(const Files& files, const char* writer) {
  std::vector<std::string> notes;
  database_.transaction([&] {
    for (const auto& [path, content] : files) {
      const std::optional<Version> own = file(path);
      if (own && writer == std::string_view(kSweep) && own->writer != kSweep &&
          own->writer != kTemplate) {
        const fs::path name = path;
        std::string aside;
        for (int n = 1; aside.empty() || file(aside); ++n)
          aside = fs::path(name).replace_extension(
              fmt::format("kept-{}{}", n, name.extension().string()));
        save(aside, content_of(own->number), own->writer);
        notes.push_back(fmt::format("Your own {} is kept as {}.", path, aside));
      }
      save(path, content, writer);
    }
  });
  return notes;
}

}  // namespace warpmark::term
