#include "intake/unpacking.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "intake/includes.hpp"
#include "support/error.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace warpmark::intake {
namespace {

constexpr size_t kMostRemarks = 10;
constexpr size_t kMostPathBytes = 1000;
constexpr size_t kMostSearchedBytes = 1 << 20;
constexpr int kMostCopies = 20;

bool is_build_input(const fs::path& file) { return is_c_text(file) || is_build_file(file); }

std::string in_quotes(const fs::path& file) { return "'" + shown(file.string()) + "'"; }

/// Throws Damaged where the name is at fault, and CannotRun where the machine is.
[[noreturn]] void fail_to_write(const fs::path& file, int cause) {
  if (std::ranges::count(std::array{ENAMETOOLONG, ENOTDIR, EISDIR, EEXIST, EILSEQ, EINVAL}, cause))
    throw Damaged("its name clashes with another, or cannot be a file's");
  throw CannotRun(fmt::format("{} cannot be written ({}). Make room, or choose another folder.",
                              shown(file.string()), std::strerror(cause)));
}

bool same_files(const fs::path& a, const fs::path& b) {
  const auto mode = [](const fs::path& file) { return fs::status(file).permissions(); };
  const std::vector<fs::path> files = regular_files(a);
  return fs::is_directory(b) && files == regular_files(b) &&
         std::ranges::all_of(files, [&](const fs::path& file) {
           return mode(a / file) == mode(b / file) &&
                  read_file(a / file, SIZE_MAX) == read_file(b / file, SIZE_MAX);
         });
}

void add_remark(std::vector<std::string>& remarks, const std::string& text) {
  if (remarks.size() < kMostRemarks && std::ranges::count(remarks, text) == 0)
    remarks.push_back(text);
}

}  // namespace

fs::path wrapper_of(const std::vector<fs::path>& files) {
  fs::path wrapper = files.empty() ? "" : files.front().parent_path();
  for (const fs::path& file : files) {
    while (!wrapper.empty() && !file.native().starts_with(wrapper.native() + "/"))
      wrapper = wrapper.parent_path();
  }
  return wrapper;
}

std::string wrapper_note(const fs::path& wrapper) {
  return fmt::format("The work was found in the folder {}.", in_quotes(wrapper));
}

Unpacking::Unpacking(fs::path staging, bool renames_copies, const UnpackingLimits& limits)
    : staging_(std::move(staging)), renames_copies_(renames_copies), limits_(limits), left_(limits) {}

void Unpacking::doubt(const std::string& text) { add_remark(doubts_, text); }

void Unpacking::note(const std::string& text) { add_remark(notes_, text); }

std::string Unpacking::digest(const fs::path& file) const {
  return Hash().add(read_file(staging_ / file, SIZE_MAX)).finish();
}

void Unpacking::add(const Names& path, const Entry& entry) { add_from("", "", path, entry); }

void Unpacking::add_from(const fs::path& origin, const fs::path& folder, const Names& path,
                         const Entry& entry) {
  if (entry.kind == Entry::Folder || std::ranges::any_of(path, is_metadata)) return;
  fs::path file = folder;
  // As tar and unzip do, an absolute path is taken as a relative one.
  for (const std::string& step : path) {
    if (step != "/") file /= step;
  }
  const auto leave_out = [&](const std::string& why) {
    doubt(fmt::format("{} was left out: {}.", file.empty() ? "The folder" : in_quotes(file), why));
  };
  if (std::ranges::count(path, "..") > 0) return leave_out("its path leads out of its folder");
  if (entry.kind == Entry::Unreadable || file == folder) return leave_out("it cannot be read as a file");
  if (entry.kind == Entry::Link) {
    if (entry.target.empty() || !is_within("/own" / file.parent_path() / entry.target, "/own"))
      return leave_out("it is a link");
    return note(fmt::format("{} was left out: it is a link to another of the files.", in_quotes(file)));
  }
  if (left_.files == 0)
    return doubt(fmt::format("Only the first {} files were unpacked.", limits_.files));
  if (file.native().size() > kMostPathBytes) return leave_out("its path is too long");
  try {
    store(origin, file, entry);
  } catch (const Damaged& damage) {
    leave_out(damage.what());
  }
}

void Unpacking::store(const fs::path& origin, const fs::path& wanted, const Entry& entry) {
  fs::path file = wanted;
  for (int count = 2; files_.contains(file) && count < kMostCopies; ++count) {
    file.replace_filename(
        fmt::format("{} ({}){}", wanted.stem().string(), count, wanted.extension().string()));
  }
  const Descriptor target = create(staging_ / file, entry.executable);
  try {
    copy(entry, target);
  } catch (const Damaged&) {
    fs::remove(staging_ / file);
    throw;
  }
  --left_.files;
  files_[file] = {wanted.filename(), origin};
  if (file != wanted && digest(file) == digest(wanted)) remove(file);
}

Descriptor Unpacking::create(const fs::path& file, bool executable) const {
  const auto attempt = [&] {
    return Descriptor(
        open(file.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, executable ? 0777 : 0666));
  };
  if (Descriptor made = attempt(); made.is_open()) return made;
  std::error_code error;
  fs::create_directories(file.parent_path(), error);
  Descriptor made = error ? Descriptor() : attempt();
  if (!made.is_open()) fail_to_write(staging_, error ? error.value() : errno);
  return made;
}

void Unpacking::copy(const Entry& entry, const Descriptor& target) {
  const auto too_large = [&] {
    return Damaged(fmt::format("a submission may unpack to {} MiB", limits_.bytes >> 20));
  };
  if (entry.size > left_.bytes) throw too_large();
  std::array<char, 1 << 16> block;
  while (const size_t count = entry.read(block)) {
    // A size can lie. What was read counts even so, which bounds the time too.
    if (count > left_.bytes) {
      left_.scanned_entries = 0;
      throw too_large();
    }
    left_.bytes -= count;
    for (size_t done = 0; done < count;) {
      const ssize_t written = write(target.get(), block.data() + done, count - done);
      if (written < 0 && errno != EINTR) fail_to_write(staging_, errno);
      done += std::max<ssize_t>(written, 0);
    }
  }
}

void Unpacking::remove(const fs::path& file) {
  fs::remove(staging_ / file);
  files_.erase(file);
}

void Unpacking::unpack_nested() {
  for (int depth = 0; depth <= limits_.nesting; ++depth) {
    std::vector<fs::path> archives;
    for (const auto& [file, facts] : files_) {
      if (!archive_stem(file.filename()).empty()) archives.push_back(file);
    }
    for (const fs::path& archive : archives) {
      if (depth < limits_.nesting) {
        unpack(archive);
      } else {
        doubt(fmt::format("{} was not unpacked: it lies within {} other archives.", in_quotes(archive),
                          limits_.nesting));
      }
      remove(archive);
    }
  }
}

void Unpacking::unpack(const fs::path& archive) {
  fs::path folder = archive.parent_path() / archive_stem(archive.filename());
  std::error_code ignored;
  while (fs::exists(staging_ / folder, ignored)) folder += "_";
  const bool has_rivals = files_.size() > 1;
  try {
    visit_entries(staging_ / archive, [&](const Entry& entry) {
      if (left_.scanned_entries == 0 || entry.size > left_.scanned_bytes)
        throw Damaged("it holds too much");
      --left_.scanned_entries;
      left_.scanned_bytes -= entry.size;
      add_from(archive, folder, entry.path, entry);
      return left_.scanned_entries > 0 || doubts_.empty();
    });
    note(fmt::format("{} was unpacked.", in_quotes(archive)));
  } catch (const Damaged& damage) {
    doubt(fmt::format("{} could not be unpacked: {}.", in_quotes(archive), damage.what()));
  }
  if (has_rivals) drop_if_redundant(archive);
}

/// Students hand in a folder and its archive too.
void Unpacking::drop_if_redundant(const fs::path& archive) {
  std::multimap<fs::path, fs::path> others;
  std::vector<fs::path> own;
  for (const auto& [file, facts] : files_) {
    if (facts.origin == archive) {
      own.push_back(file);
    } else {
      others.emplace(file.filename(), file);
    }
  }
  const bool is_redundant = std::ranges::all_of(own, [&](const fs::path& file) {
    const auto twin = others.find(file.filename());
    return twin != others.end() && digest(twin->second) == digest(file);
  });
  if (!is_redundant) return;
  for (const fs::path& file : own) remove(file);
}

/// "util-1.h" is "util.h" again, unless the sources or the build ask for it as it is.
void Unpacking::restore_names() {
  std::string sources;
  std::string builds;
  std::vector<fs::path> renamed;
  for (const auto& [file, facts] : files_) {
    const std::string bare = without_copy_suffix(file.filename());
    if (facts.origin.empty() && bare != file.filename()) renamed.push_back(file);
    std::string& text = is_c_text(bare) ? sources : builds;
    if (is_build_input(bare) && text.size() < kMostSearchedBytes)
      text += read_file(staging_ / file, kMostSearchedBytes - text.size());
  }
  for (const fs::path& file : renamed) {
    const std::string bare = without_copy_suffix(file.filename());
    if (contains(sources, file.filename().string()) || contains(builds, file.stem().string()) ||
        !(is_build_input(bare) || contains(sources, bare) || contains(builds, bare)))
      continue;
    const fs::path target = file.parent_path() / bare;
    files_[file].original = bare;
    if (files_.contains(target) && digest(target) == digest(file)) remove(file);
    if (fs::exists(staging_ / target)) continue;
    fs::rename(staging_ / file, staging_ / target);
    files_[target] = files_[file];
    files_.erase(file);
    note(fmt::format("{} was taken as {}.", in_quotes(file), in_quotes(target)));
  }
}

/// Two versions of a source would be built together. The checks see to answers and data.
void Unpacking::find_rivals() {
  std::map<std::string, std::vector<fs::path>> by_name;
  for (const auto& [file, facts] : files_) {
    if (is_build_input(facts.original)) by_name[facts.original].push_back(file);
  }
  for (const auto& [name, files] : by_name) {
    for (size_t i = 1; i < files.size(); ++i) {
      const fs::path& a = files[i - 1];
      const fs::path& b = files[i];
      const bool compete = a.parent_path() == b.parent_path() || files_[a].origin != files_[b].origin;
      if (compete && digest(a) != digest(b))
        doubt(fmt::format("{} and {} may both be {}, and they differ.", in_quotes(a), in_quotes(b),
                          in_quotes(fs::path(name))));
    }
  }
}

void Unpacking::finish(HandIn& hand_in) {
  unpack_nested();
  if (renames_copies_) restore_names();
  find_rivals();
  std::vector<fs::path> files;
  for (const auto& [file, facts] : files_) files.push_back(file);
  const fs::path wrapper = wrapper_of(files);
  const bool is_archive_itself = !files.empty() && !files_.begin()->second.origin.empty() &&
                                 wrapper == archive_stem(files_.begin()->second.origin);
  if (!wrapper.empty() && !is_archive_itself) note(wrapper_note(wrapper));

  const fs::path root = wrapper.empty() ? staging_ : staging_ / wrapper;
  fs::create_directories(root);
  if (!fs::exists(hand_in.folder) || !same_files(root, hand_in.folder)) {
    fs::remove_all(hand_in.folder);
    fs::rename(root, hand_in.folder);
  }
  fs::remove_all(staging_);
  hand_in.doubts.insert(hand_in.doubts.end(), doubts_.begin(), doubts_.end());
  hand_in.notes.insert(hand_in.notes.end(), notes_.begin(), notes_.end());
  files_.clear();
}

}  // namespace warpmark::intake
