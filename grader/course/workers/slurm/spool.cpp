#include "course/workers/slurm/spool.hpp"

#include <fmt/format.h>

#include <array>

namespace warpmark::workers::slurm {
namespace {

constexpr std::array kFolders{"arrays", "evidence", "started", "results"};

}  // namespace

Spool Spool::around(const fs::path& share_file) {
  return Spool(fs::absolute(share_file).parent_path().parent_path().parent_path());
}

fs::path Spool::settings_beside(const fs::path& share_file) {
  return share_file.parent_path() / "settings";
}

void Spool::create() const {
  fs::create_directories(folder_ / "logs");
  // Some shared file systems do not support permissions.
  std::error_code ignored;
  fs::permissions(folder_, fs::perms::owner_all, ignored);
  for (const char* name : kFolders) fs::create_directory(folder_ / name);
}

void Spool::remove(bool keep_logs) const {
  std::error_code ignored;
  for (const char* name : kFolders) fs::remove_all(folder_ / name, ignored);
  if (!keep_logs) fs::remove_all(folder_ / "logs", ignored);
  fs::remove(folder_, ignored);
}

fs::path Spool::log(const std::string& array, const std::string& index) const {
  return folder_ / "logs" / fmt::format("{}-{}.log", array, index);
}

std::set<std::string> Spool::keys_with_results() const {
  std::set<std::string> keys;
  for (const auto& entry : fs::directory_iterator(folder_ / "results"))
    keys.insert(entry.path().filename());
  return keys;
}

void Spool::write(const fs::path& file, const Message& message) {
  fs::rename(write_draft(file, message), file);
}

void Spool::write(const fs::path& file, const Share& share) {
  Message message{{"jobs", share.jobs}};
  for (const auto& [key, folder, draw] : share.entries)
    message["tasks"].push_back(task_message({key, folder, "", draw}));
  write(file, message);
}

Share Spool::read_share(const fs::path& file) {
  const Message message = read_message(file);
  Share share{message.at("jobs")};
  for (const Message& entry : message.at("tasks")) {
    const Task task = task_in(entry);
    share.entries.push_back({task.id, task.folder, task.draw});
  }
  return share;
}

}  // namespace warpmark::workers::slurm
