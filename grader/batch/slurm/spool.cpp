#include "batch/slurm/spool.hpp"

#include <fmt/format.h>

#include <array>

namespace warpmark::batch::slurm {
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
  // Some shared file systems have no permissions to set.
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
  Message message{"share", std::to_string(share.jobs)};
  for (const Share::Entry& entry : share.entries)
    message.insert(message.end(), {entry.key, entry.folder, entry.draw.student, entry.draw.seed});
  write(file, message);
}

Share Spool::read_share(const fs::path& file) {
  const Message message = read_message(file, "share");
  Share share{std::stoull(message.at(1))};
  for (size_t i = 2; i + 3 < message.size(); i += 4)
    share.entries.push_back({message[i], message[i + 1], {message[i + 2], message[i + 3]}});
  return share;
}

}  // namespace warpmark::batch::slurm
