#include "course/intake/unpacking.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "submission/includes.hpp"
#include "support/text.hpp"

namespace warpmark::intake {
namespace {

constexpr size_t kMostRemarks = 10;
constexpr size_t kMostPathBytes = 1000;
constexpr size_t kMostSearchedBytes = 1 << 20;
constexpr int kMostCopies = 20;

bool is_build_input(const fs::path& file) {
  return submission::is_c_text(file) || submission::is_build_file(file);
}

std::string in_quotes(const fs::path& file) { return "'" + submission::shown(file.string()) + "'"; }

void add_remark(std::vector<std::string>& remarks, const std::string& text) {
  if (remarks.size() < kMostRemarks && std::ranges::count(remarks, text) == 0)
    remarks.push_back(text);
}

}  // namespace

std::string wrapper_note(const fs::path& wrapper) {
  return fmt::format("The work was found in the folder {}.", in_quotes(wrapper));
}

void Unpacking::doubt(const std::string& text) { add_remark(doubts_, text); }

void Unpacking::note(const std::string& text) { add_remark(notes_, text); }

void Unpacking::add(const submission::Names& path, const submission::Entry& entry) {
  add_from("", "", path, entry);
}

void Unpacking::add_from(const fs::path& origin, const fs::path& folder,
                         const submission::Names& path, const submission::Entry& entry) {
  if (entry.kind == submission::Entry::Folder || std::ranges::any_of(path, submission::is_metadata))
    return;
  fs::path file = folder;
  // An absolute path is treated as relative, as in tar and unzip.
  for (const std::string& step : path) {
    if (step != "/") file /= step;
  }
  const auto leave_out = [&](const std::string& why) {
    doubt(fmt::format("{} was left out: {}.", file.empty() ? "The folder" : in_quotes(file), why));
  };
  if (std::ranges::count(path, "..") > 0) return leave_out("its path leads out of its folder");
  if (entry.kind == submission::Entry::Unreadable || file == folder)
    return leave_out("it cannot be read as a file");
  if (left_.files == 0)
    return doubt(fmt::format("Only the first {} files were unpacked.", limits_.files));
  if (file.native().size() > kMostPathBytes) return leave_out("its path is too long");
  if (entry.kind == submission::Entry::Link) {
    if (entry.target.empty() || entry.target.size() > kMostPathBytes)
      return leave_out("it is a link that cannot be read");
    --left_.files;
    links_[file] = entry.target;
    return;
  }
  try {
    store(origin, file, entry);
  } catch (const submission::Damaged& damage) {
    leave_out(damage.what());
  }
}

void Unpacking::store(const fs::path& origin, const fs::path& wanted,
                      const submission::Entry& entry) {
  fs::path file = wanted;
  for (int count = 2; files_.contains(file) && count < kMostCopies; ++count) {
    file.replace_filename(
        fmt::format("{} ({}){}", wanted.stem().string(), count, wanted.extension().string()));
  }
  if (!has_room_for(files_, file))
    throw submission::Damaged("its name clashes with another, or is too long");
  std::string content = read(entry);
  --left_.files;
  if (file == wanted || content != files_.at(wanted).content)
    files_[file] = {std::move(content), entry.executable, wanted.filename(), origin};
}

std::string Unpacking::read(const submission::Entry& entry) {
  const auto too_large = [&] {
    return submission::Damaged(
        fmt::format("a submission may unpack to {} MiB", limits_.bytes >> 20));
  };
  if (entry.size > left_.bytes) throw too_large();
  std::string content;
  content.reserve(entry.size);
  std::array<char, 1 << 16> block;
  while (const size_t count = entry.read(block)) {
    // A declared size can be false, and then even skipping the rest of the archive may take hours.
    if (count > left_.bytes) {
      left_.scanned_entries = 0;
      throw too_large();
    }
    left_.bytes -= count;
    content.append(block.data(), count);
  }
  return content;
}

/// Each link becomes a copy of its target among the files in memory.
void Unpacking::follow_links(const fs::path& origin) {
  const submission::Links links = std::exchange(links_, {});
  submission::Links to_folders;
  for (const auto& [link, target] : links) {
    const submission::Destination end = submission::destination_of(link, links);
    const auto is_hidden = [](const fs::path& step) {
      return submission::is_metadata(step.string());
    };
    if (end.kind == submission::Destination::Outside || std::ranges::any_of(end.path, is_hidden)) {
      doubt(fmt::format("{} was left out: it is a link that leads out of the submission.",
                        in_quotes(link)));
    } else if (files_.contains(end.path)) {
      ++left_.files;
      add_copy(origin, end.path, link);
    } else if (end.kind == submission::Destination::Within && is_taken(files_, end.path) &&
               !is_within(link, end.path)) {
      to_folders[link] = end.path;
    } else {
      note(fmt::format("{} was left out: it is a link to nothing, or a loop.", in_quotes(link)));
    }
  }
  // The copies are listed before any is made, so that no copied folder contains another copy.
  std::vector<std::pair<fs::path, fs::path>> copies;
  for (const auto& [link, folder] : to_folders) {
    for (auto held = files_.lower_bound(folder);
         held != files_.end() && is_within(held->first, folder) && copies.size() <= limits_.files;
         ++held)
      copies.emplace_back(held->first, link / held->first.lexically_relative(folder));
  }
  for (const auto& [from, to] : copies) add_copy(origin, from, to);
}

void Unpacking::add_copy(const fs::path& origin, const fs::path& from, const fs::path& to) {
  const HeldFile& held = files_.at(from);
  std::string_view rest = held.content;
  const auto read_rest = [&](std::span<char> buffer) {
    const size_t count = rest.copy(buffer.data(), buffer.size());
    rest.remove_prefix(count);
    return count;
  };
  add_from(origin, to.parent_path(), {to.filename()},
           {.size = rest.size(), .executable = held.executable, .read = read_rest});
}

void Unpacking::unpack_nested() {
  for (int depth = 0; depth <= limits_.nesting; ++depth) {
    std::vector<fs::path> archives;
    for (const auto& [file, facts] : files_) {
      if (!submission::archive_stem(file.filename()).empty()) archives.push_back(file);
    }
    for (const fs::path& archive : archives) {
      if (left_.archives == 0) {
        doubt(fmt::format("Only the first {} archives were unpacked.", limits_.archives));
      } else if (depth < limits_.nesting) {
        --left_.archives;
        unpack(archive);
      } else {
        doubt(fmt::format("{} was not unpacked: it lies within {} other archives.",
                          in_quotes(archive), limits_.nesting));
      }
      files_.erase(archive);
    }
  }
}

void Unpacking::unpack(const fs::path& archive) {
  fs::path folder = archive.parent_path() / submission::archive_stem(archive.filename());
  while (is_taken(files_, folder)) folder += "_";
  const bool has_other_files = files_.size() > 1;
  try {
    submission::visit_archive(archive.filename(), files_.at(archive).content,
                              [&](const submission::Entry& entry) {
                                if (left_.scanned_entries == 0 || entry.size > left_.scanned_bytes)
                                  throw submission::Damaged("it holds too much");
                                --left_.scanned_entries;
                                left_.scanned_bytes -= entry.size;
                                add_from(archive, folder, entry.path, entry);
                                return left_.scanned_entries > 0 || doubts_.empty();
                              });
    note(fmt::format("{} was unpacked.", in_quotes(archive)));
  } catch (const submission::Damaged& damage) {
    doubt(fmt::format("{} could not be unpacked: {}.", in_quotes(archive), damage.what()));
  }
  follow_links(archive);
  if (has_other_files) drop_if_redundant(archive);
}

/// Students often hand in both a folder and its archive.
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
    return twin != others.end() && files_.at(twin->second).content == files_.at(file).content;
  });
  if (!is_redundant) return;
  for (const fs::path& file : own) files_.erase(file);
}

/// Renames "util-1.h" back to "util.h", unless the sources or the build use the suffixed name.
void Unpacking::restore_names() {
  std::string sources;
  std::string builds;
  std::vector<fs::path> renamed;
  for (const auto& [file, facts] : files_) {
    const std::string bare = submission::without_copy_suffix(file.filename());
    if (facts.origin.empty() && bare != file.filename()) renamed.push_back(file);
    std::string& text = submission::is_c_text(bare) ? sources : builds;
    if (is_build_input(bare) && text.size() < kMostSearchedBytes)
      text.append(facts.content, 0, kMostSearchedBytes - text.size());
  }
  for (const fs::path& file : renamed) {
    const std::string bare = submission::without_copy_suffix(file.filename());
    if (bare.empty() || submission::is_metadata(bare) || bare == ".." ||
        contains(sources, file.filename().string()) || contains(builds, file.stem().string()) ||
        !(is_build_input(bare) || contains(sources, bare) || contains(builds, bare)))
      continue;
    const fs::path target = file.parent_path() / bare;
    files_[file].original = bare;
    if (files_.contains(target) && files_.at(target).content == files_.at(file).content)
      files_.erase(file);
    if (is_taken(files_, target)) continue;
    files_[target] = std::move(files_.extract(file).mapped());
    note(fmt::format("{} was taken as {}.", in_quotes(file), in_quotes(target)));
  }
}

/// Two versions of a source would be built together. The checks handle duplicate answers and data.
void Unpacking::find_conflicts() {
  std::map<std::string, std::vector<fs::path>> by_name;
  for (const auto& [file, facts] : files_) {
    if (is_build_input(facts.original)) by_name[facts.original].push_back(file);
  }
  for (const auto& [name, files] : by_name) {
    for (size_t i = 1; i < files.size(); ++i) {
      const fs::path& a = files[i - 1];
      const fs::path& b = files[i];
      const bool compete =
          a.parent_path() == b.parent_path() || files_[a].origin != files_[b].origin;
      if (compete && files_.at(a).content != files_.at(b).content)
        doubt(fmt::format("{} and {} may both be {}, and they differ.", in_quotes(a), in_quotes(b),
                          in_quotes(fs::path(name))));
    }
  }
}

void Unpacking::finish(HandIn& hand_in) {
  follow_links("");
  unpack_nested();
  if (renames_copies_) restore_names();
  find_conflicts();
  std::vector<fs::path> files;
  for (const auto& [file, facts] : files_) files.push_back(file);
  const fs::path wrapper = wrapper_of(files);
  const bool is_archive_itself = !files.empty() && !files_.begin()->second.origin.empty() &&
                                 wrapper == submission::archive_stem(files_.begin()->second.origin);
  if (!wrapper.empty() && !is_archive_itself) note(wrapper_note(wrapper));

  write_tree(files_, wrapper, hand_in.folder);
  hand_in.doubts.insert(hand_in.doubts.end(), doubts_.begin(), doubts_.end());
  hand_in.notes.insert(hand_in.notes.end(), notes_.begin(), notes_.end());
}

}  // namespace warpmark::intake
