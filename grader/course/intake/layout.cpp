#include "course/intake/layout.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "course/intake/canvas_names.hpp"
#include "submission/includes.hpp"
#include "support/text.hpp"

namespace warpmark::intake {
namespace {

constexpr size_t kMostWrappers = 12;

/// A name such as "src" or "part2" belongs to one student's work, not to a class.
bool is_project_folder(const std::string& name) {
  static const std::set<std::string> usual{"aufgabe", "bin",     "build", "code",  "data",    "doc",
                                           "docs",    "include", "part",  "plots", "results", "src",
                                           "task",    "teil",    "test",  "tests"};
  const std::string word = submission::folded(name);
  return usual.contains(word.substr(0, word.find_first_of("0123456789")));
}

bool is_work(const std::string& file) {
  return submission::is_c_text(file) ||
         (contains(lower(file), "answer") && submission::archive_stem(file).empty());
}

/// A level lists what lies directly inside one folder of the download.
class Level {
 public:
  Level(const std::vector<submission::Entry>& entries, const Layout& layout)
      : wrapper_(layout.wrapper) {
    for (const submission::Entry& entry : entries) {
      if (!layout.holds(entry) || std::ranges::any_of(entry.path, submission::is_metadata))
        continue;
      const submission::Names path = layout.inner_path(entry);
      const bool is_folder = entry.kind == submission::Entry::Folder;
      if (path[0] != "..") (is_folder || path.size() > 1 ? folders : files).insert(path[0]);
      const auto team = path.size() > 1 ? claim_of(Platform::Ilias, path, is_folder) : std::nullopt;
      if (team && team->member) ilias_teams_.insert(path[0]);
    }
    for (const std::string& file : files) {
      if (!submission::archive_stem(file).empty()) archives.insert(submission::archive_stem(file));
    }
  }

  std::optional<Platform> platform() const {
    if (!claims(Platform::Moodle).empty()) return Platform::Moodle;
    if (is_gradescope()) return Platform::Gradescope;
    if (is_canvas()) return Platform::Canvas;
    return is_ilias() ? std::optional(Platform::Ilias) : std::nullopt;
  }

  std::set<std::string> folders;
  std::set<std::string> files;
  std::set<std::string> archives;

 private:
  std::vector<Claim> claims(Platform platform) const {
    std::vector<Claim> found;
    for (const auto* names : {&folders, &files}) {
      for (const std::string& name : *names) {
        if (const auto claim = claim_of(platform, {name}, names == &folders))
          found.push_back(*claim);
      }
    }
    return found;
  }

  std::string parent() const { return wrapper_.empty() ? "" : wrapper_.back(); }

  bool is_gradescope() const {
    return !claims(Platform::Gradescope).empty() &&
           (files.contains(kGradescopeMetadata) || parent().ends_with("_export"));
  }

  bool is_canvas() const {
    const CanvasNames names({files.begin(), files.end()});
    std::vector<Claim> found;
    for (const std::string& file : files) {
      if (const auto claim = names.claim_of(file)) found.push_back(*claim);
    }
    // "lab_1_2026_ada.zip" and "lab_1_2026_bob.zip" are not one student's files.
    const bool are_students_archives =
        found.size() > 1 && std::ranges::all_of(found, [&](const Claim& claim) {
          return claim.name == found[0].name && !submission::archive_stem(claim.path[0]).empty();
        });
    return 2 * found.size() > folders.size() + files.size() && !are_students_archives;
  }

  bool is_ilias() const {
    std::set<std::string> names;
    std::set<std::string> ids;
    size_t people = 0;
    for (const Claim& claim : claims(Platform::Ilias)) {
      if (claim.id.empty()) continue;
      ++people;
      ids.insert(claim.id);
      if (std::ranges::none_of(claim.name, is_digit) && lower(claim.name) != claim.name)
        names.insert(claim.name);
    }
    if (2 * (people + ilias_teams_.size()) <= folders.size() || ids.size() < people) return false;
    // Without such evidence, "GPU_lab_group_1" and "GPU_lab_group_2" are just folders.
    return parent() == "Abgaben" || parent() == "Submissions" || !ilias_teams_.empty() ||
           (people > 1 && names.size() == people);
  }

  submission::Names wrapper_;
  std::set<std::string> ilias_teams_;
};

std::optional<Layout> recognise_within(const std::vector<submission::Entry>& entries,
                                       Layout layout) {
  const Level level(entries, layout);
  if (const auto platform = level.platform()) return Layout{*platform, layout.wrapper};
  const bool is_top = layout.wrapper.empty();
  const bool holds_work = std::ranges::any_of(level.files, is_work);
  if (level.folders.size() == 1 && level.archives.empty() && !holds_work &&
      layout.wrapper.size() < kMostWrappers) {
    Layout inner = layout;
    inner.wrapper.push_back(*level.folders.begin());
    if (auto found = recognise_within(entries, inner)) return found;
  }
  std::set<std::string> students = level.folders;
  students.insert(level.archives.begin(), level.archives.end());
  const size_t projects = std::ranges::count_if(students, is_project_folder);
  if (is_top)
    return holds_work && projects == students.size() ? std::nullopt : std::optional(layout);
  const bool is_class = students.size() >= 2 && 2 * projects < students.size() &&
                        (!holds_work || students.size() > 2 * level.files.size());
  return is_class ? std::optional(layout) : std::nullopt;
}

}  // namespace

bool Layout::holds(const submission::Entry& entry) const {
  return entry.path.size() > wrapper.size() &&
         std::equal(wrapper.begin(), wrapper.end(), entry.path.begin());
}

submission::Names Layout::inner_path(const submission::Entry& entry) const {
  return {entry.path.begin() + static_cast<ptrdiff_t>(wrapper.size()), entry.path.end()};
}

bool Layout::flags_lateness() const {
  // ILIAS's late label is known only in German and English, and the folder shows the language.
  return platform == Platform::Canvas || (platform == Platform::Ilias && !wrapper.empty() &&
                                          is_one_of(wrapper.back(), "Abgaben|Submissions"));
}

std::optional<Layout> recognise(const std::vector<submission::Entry>& entries) {
  return recognise_within(entries, {});
}

}  // namespace warpmark::intake
