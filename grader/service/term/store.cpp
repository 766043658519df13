#include "service/term/store.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include "course/gradebook/schema.hpp"
#include "support/error.hpp"
#include "support/hash.hpp"
#include "support/own_files.hpp"
#include "support/text.hpp"

namespace warpmark::term {
namespace {

bool is_left_out_of_backups(const fs::path& name) {
  return name.string().starts_with(gradebook::Gradebook::kFile) ||
         is_one_of(name.string(),
                   "gradebook.lock|serve.lock|store/cache|store/jobs|store/exports|store/uploads");
}

void copy_course_files(const fs::path& from, const fs::path& to) {
  for (fs::recursive_directory_iterator each(from), end; each != end; ++each) {
    const fs::path name = each->path().lexically_relative(from);
    if (is_left_out_of_backups(name)) {
      each.disable_recursion_pending();
    } else if (each->is_directory() && !each->is_symlink()) {
      fs::create_directory(to / name, each->path());
    } else if (each->is_symlink() || each->is_regular_file()) {
      fs::copy(each->path(), to / name, fs::copy_options::copy_symlinks);
    }
  }
}

}  // namespace

void expect_course(const fs::path& folder) {
  if (fs::exists(folder / kCourseFile) || (fs::exists(folder / gradebook::Gradebook::kFile)))
    return;
  throw UsageError(
      fmt::format("{}: holds no {}. Name a course's folder, or one that `grade` had as --out.",
                  folder.string(), kCourseFile));
}

Store::Store(const fs::path& folder)
    : folder_(fs::weakly_canonical(fs::absolute(folder) / "x").parent_path()),
      is_graded_folder_(!fs::exists(folder / kCourseFile)) {
  expect_course(folder);
  database().run("INSERT OR IGNORE INTO course VALUES ('secret', ?)", {to_hex(random_bytes(32))});
  secret_ = setting("secret");
}

fs::path Store::place(const char* name) const {
  if (fs::create_directory(folder_ / "store")) close_to_others(folder_ / "store");
  fs::create_directory(folder_ / "store" / name);
  return folder_ / "store" / name;
}

Database& Store::database() {
  const std::lock_guard held(lock_);
  std::unique_ptr<Database>& own = connections_[std::this_thread::get_id()];
  if (!own)
    own = std::make_unique<Database>(folder_ / gradebook::Gradebook::kFile, gradebook::migrations(),
                                     Database::Shared);
  return *own;
}

std::string Store::setting(const std::string& name) {
  return database().text("SELECT value FROM course WHERE name = ?", {name});
}

void Store::set(const std::string& name, const std::string& value) {
  if (setting(name) != value) database().run("REPLACE INTO course VALUES (?, ?)", {name, value});
}

/// Unpacked work is never changed or removed, so copying it after the snapshot misses none.
void back_up(Store& store, const fs::path& target) {
  const fs::path whole = fs::weakly_canonical(fs::absolute(target / "x")).parent_path();
  if (is_within(whole, store.folder()) ||
      (fs::exists(whole) && !(fs::is_directory(whole) && fs::is_empty(whole))))
    throw UsageError(fmt::format("{}: name a new folder outside the course's.", target.string()));
  const fs::path draft = fmt::format("{}.unfinished-{}", whole.string(), getpid());
  fs::create_directories(draft);
  close_to_others(draft);
  try {
    store.database().copy_to(draft / gradebook::Gradebook::kFile);
    copy_course_files(store.folder(), draft);
    sync();
    fs::rename(draft, whole);
  } catch (...) {
    fs::remove_all(draft);
    throw;
  }
}

}  // namespace warpmark::term
