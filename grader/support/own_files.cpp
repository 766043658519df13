#include "support/own_files.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <fstream>

#include "support/error.hpp"
#include "support/file_hash.hpp"
#include "support/text.hpp"

namespace warpmark {
namespace {

/// Each entry after this header is NUL, digest, space and name, since names may hold newlines.
constexpr std::string_view kLedgerFormat = "warpmark written files, format 1\n";
constexpr size_t kDigestDigits = 64;
constexpr std::string_view kKeptMark = ".kept-";

[[noreturn]] void fail_to_write(const fs::path& path, const std::string& cause) {
  throw CannotRun(
      fmt::format("{}: cannot be written ({}). Check the disk's room and the permissions, and "
                  "repeat the command.",
                  path.string(), cause));
}

bool is_there(const fs::path& path) {
  std::error_code absent;
  return fs::exists(fs::symlink_status(path, absent));
}

/// Returns "" for a link or a device, since warpmark writes neither.
std::string digest_of(const fs::path& path) {
  const fs::file_status status = fs::symlink_status(path);
  if (fs::is_regular_file(status)) return file_hash(path);
  if (!fs::is_directory(status)) return "";
  Hash hash;
  for (const fs::path& file : regular_files(path)) add_file(hash, file, path / file);
  return hash.finish();
}

std::string ledger_entry(const fs::path& name, const std::string& digest) {
  return '\0' + digest + ' ' + name.native();
}

}  // namespace

OwnFiles::OwnFiles(fs::path folder, Access access) : folder_(std::move(folder)), access_(access) {
  std::ifstream ledger(folder_ / kLedger, std::ios::binary);
  std::string entry;
  if (!std::getline(ledger, entry, '\0') || entry != kLedgerFormat) return;
  size_t count = 0;
  for (; std::getline(ledger, entry, '\0'); ++count) {
    if (entry.size() <= kDigestDigits + 1) continue;
    const fs::path name = entry.substr(kDigestDigits + 1);
    if (!is_within(folder_ / name, folder_)) continue;
    std::vector<std::string>& known = digests_[name];
    if (known.size() == 2) known.erase(known.begin());
    known.push_back(entry.substr(0, kDigestDigits));
  }
  if (count > 4 * digests_.size()) shorten_ledger();
}

void OwnFiles::write(const fs::path& name, std::string_view content) {
  put(name, [&](std::ostream& draft) { draft << content; });
}

void OwnFiles::copy_in(const fs::path& name, const fs::path& source) {
  put(name, [&](std::ostream& draft) {
    std::ifstream input(source, std::ios::binary);
    if (!input) fail_to_write(folder_ / name, std::strerror(errno));
    if (input.peek() != EOF) draft << input.rdbuf();
  });
}

void OwnFiles::put(const fs::path& name, const std::function<void(std::ostream&)>& fill) {
  make_folder(name.parent_path());
  // The temporary name is deterministic, so a retry removes what a killed run left.
  const fs::path draft = folder_ / name.parent_path() /
                         fmt::format(".draft-{:.8}", Hash().add(name.native()).finish());
  const std::unique_ptr<const fs::path, void (*)(const fs::path*)> remover(
      &draft, [](const fs::path* path) { std::remove(path->c_str()); });
  std::remove(draft.c_str());
  const Descriptor made(open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                             access_ == Closed ? 0660 : 0666));
  if (!made.is_open()) fail_to_write(folder_ / name, std::strerror(errno));
  std::ofstream stream(draft, std::ios::binary);
  fill(stream);
  stream.close();
  if (!stream) fail_to_write(folder_ / name, std::strerror(errno));
  move_in(name, draft);
}

void OwnFiles::move_in(const fs::path& name, const fs::path& source) {
  make_folder(name.parent_path());
  const fs::path target = folder_ / name;
  const std::string digest = digest_of(source);
  if (is_there(target)) {
    const std::string found = digest_of(target);
    if (found == digest) return adopt(name);
    if (!is_own(name, found)) {
      notes_.push_back(keep_aside(target));
    } else {
      record(name, found);
      if (fs::is_directory(target) || fs::is_directory(source)) fs::remove_all(target);
    }
  }
  record(name, digest);
  set_mode(source);
  if (std::rename(source.c_str(), target.c_str()) != 0) fail_to_write(target, std::strerror(errno));
}

void OwnFiles::remove(const fs::path& name) {
  const fs::path target = folder_ / name;
  if (!is_there(target)) return;
  if (!is_own(name, digest_of(target))) return notes_.push_back(keep_aside(target));
  fs::remove_all(target);
  std::error_code holds_more;
  for (fs::path above = name.parent_path(); above.has_parent_path(); above = above.parent_path())
    fs::remove(folder_ / above, holds_more);
  digests_.erase(name);
}

void OwnFiles::adopt(const fs::path& name) {
  const std::string digest = is_there(folder_ / name) ? digest_of(folder_ / name) : "";
  if (digest.empty()) return;
  record(name, digest);
  set_mode(folder_ / name);
}

void OwnFiles::make_folder(const fs::path& name) {
  const fs::path folder = folder_ / name;
  if (name.empty() || fs::is_directory(folder)) return;
  make_folder(name.parent_path());
  if (is_there(folder)) notes_.push_back(keep_aside(folder));
  std::error_code error;
  fs::create_directory(folder, error);
  if (error) fail_to_write(folder, error.message());
  set_mode(folder);
}

std::vector<fs::path> OwnFiles::names() const {
  std::vector<fs::path> all;
  for (const auto& [name, digests] : digests_) all.push_back(name);
  return all;
}

bool OwnFiles::is_own(const fs::path& name, const std::string& digest) const {
  return digests_.contains(name) && std::ranges::count(digests_.at(name), digest) > 0;
}

void OwnFiles::record(const fs::path& name, const std::string& digest) {
  if (digests_.contains(name) && digests_.at(name).back() == digest) return;
  const fs::path file = folder_ / kLedger;
  const bool is_new = digests_.empty();
  std::ofstream ledger(file, std::ios::binary | (is_new ? std::ios::trunc : std::ios::app));
  if (is_new) set_mode(file);
  ledger << (is_new ? kLedgerFormat : "") << ledger_entry(name, digest) << std::flush;
  if (!ledger) fail_to_write(file, std::strerror(errno));
  digests_[name].push_back(digest);
}

void OwnFiles::shorten_ledger() {
  std::erase_if(digests_, [&](const auto& entry) { return !is_there(folder_ / entry.first); });
  const fs::path draft = folder_ / ".draft-ledger";
  std::ofstream ledger(draft, std::ios::binary);
  set_mode(draft);
  ledger << kLedgerFormat;
  for (const auto& [name, digests] : digests_) {
    for (const std::string& digest : digests) ledger << ledger_entry(name, digest);
  }
  ledger.close();
  if (!ledger || std::rename(draft.c_str(), (folder_ / kLedger).c_str()) != 0)
    std::remove(draft.c_str());
}

void OwnFiles::set_mode(const fs::path& path) const {
  if (access_ == Closed) close_to_others(path);
}

std::string keep_aside(const fs::path& path) {
  const bool is_folder = fs::is_directory(path);
  const std::string stem = is_folder ? path.filename() : path.stem();
  const std::string extension = is_folder ? "" : path.extension();
  fs::path kept = path;
  for (int number = 1; is_there(kept); ++number)
    kept.replace_filename(fmt::format("{}{}{}{}", stem, kKeptMark, number, extension));
  if (std::rename(path.c_str(), kept.c_str()) != 0) fail_to_write(kept, std::strerror(errno));
  return printable(fmt::format("{} was not as warpmark wrote it, and is kept as {}.", path.string(),
                               kept.filename().string()));
}

bool is_kept_aside(const fs::path& path) {
  const std::string name = path.filename();
  const size_t mark = name.rfind(kKeptMark);
  return mark != std::string::npos && leading_digits(name.substr(mark + kKeptMark.size())) > 0;
}

void close_to_others(const fs::path& path) {
  std::error_code ignored;
  fs::permissions(path, fs::perms::others_all, fs::perm_options::remove, ignored);
}

}  // namespace warpmark
