#include "course/grading/out_folder.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "course/grading/hashes.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace warpmark::grading {
namespace {

using gradebook::Gradebook;

constexpr std::chrono::minutes kLongestExport{1};

void check_places(const fs::path& download, const fs::path& out) {
  if (!fs::exists(download)) {
    throw UsageError(fmt::format(
        "{}: no such file or folder. Name the platform's download, or a folder of submissions.",
        download.string()));
  }
  if (fs::exists(out / "course.yaml"))
    throw UsageError(
        fmt::format("{}: is a course for `serve`. Choose another --out.", out.string()));
  const fs::path place = fs::weakly_canonical(fs::absolute(out));
  if (is_within(place, fs::canonical(download))) {
    throw UsageError(fmt::format("{}: lies among the submissions. Choose a folder outside {}.",
                                 out.string(), download.string()));
  }
  for (const char* own : {kUnpackedFolder, kSimilarityFolder, kClusterFolder}) {
    if (is_within(fs::canonical(download), place / own)) {
      throw UsageError(fmt::format("{}: lies in {}, which grade writes to. Choose another --out.",
                                   download.string(), (out / own).string()));
    }
  }
}

/// The similarity tools write no C++ files, so those in their folder are warpmark's.
bool is_made_for_similarity(const fs::path& file) {
  const fs::path top = *file.begin();
  return file == "info.csv" || file == "base.cpp" ||
         (file.extension() == ".cpp" && (top == "base" || top == "joined" || top == "submissions"));
}

void adopt_unlisted_exports(Gradebook& book, OwnFiles& own) {
  const fs::path& out = book.folder();
  std::vector<std::string> of_class = split_words(book.setting("exports"));
  // The class's files were written together and last, so a much newer file was edited by hand.
  std::error_code absent;
  auto written = fs::file_time_type::max() - kLongestExport;
  for (const std::string& file : of_class) {
    if (fs::exists(out / file)) written = std::min(written, fs::last_write_time(out / file));
  }
  const auto adopt = [&](const fs::path& file) {
    close_to_others(out / file);
    if (fs::last_write_time(out / file, absent) <= written + kLongestExport) own.adopt(file);
  };
  of_class.emplace_back(kChangesFile);
  std::ranges::for_each(of_class, adopt);
  for (const auto& [id, head] : book.result_heads()) {
    adopt(result_file(id));
    adopt(feedback_file(id));
    const fs::path unpacked = fs::path(kUnpackedFolder) / id;
    if (submission_hash(out / unpacked) == head.submission_hash) own.adopt(unpacked);
  }
  for (const fs::path& file : regular_files(out / kSimilarityFolder)) {
    if (is_made_for_similarity(file)) own.adopt(kSimilarityFolder / file);
  }
  for (const char* folder : {kResultsFolder, kFeedbackFolder, kUnpackedFolder, kSimilarityFolder})
    close_to_others(out / folder);
}

}  // namespace

fs::path result_file(const std::string& id) { return fs::path(kResultsFolder) / (id + ".json"); }
fs::path feedback_file(const std::string& id) { return fs::path(kFeedbackFolder) / (id + ".html"); }

OutFolder::OutFolder(fs::path out, const fs::path& download) : out_(std::move(out)) {
  check_places(download, out_);
  std::error_code error;
  was_made_ = fs::create_directories(out_, error);
  // The folder holds the seed and all marks, and students may share a cluster's file system.
  if (was_made_) close_to_others(out_);
  if (fs::is_directory(out_)) return;
  throw UsageError(fmt::format("{}: no folder can be made here ({}). Choose another --out.",
                               out_.string(), error.message()));
}

OutFolder::~OutFolder() {
  if (!is_unused_) return;
  std::error_code holds_more;
  for (const char* file : {Gradebook::kFile, Gradebook::kLockFile})
    fs::remove(out_ / file, holds_more);
  if (was_made_) fs::remove(out_, holds_more);
}

void take_over_exports(Gradebook& book) {
  if (book.setting("has_unlisted_exports").empty()) return;
  OwnFiles own(book.folder(), OwnFiles::Closed);
  adopt_unlisted_exports(book, own);
  book.set("has_unlisted_exports", "");
}

OwnFiles own_files_of(Gradebook& book) {
  take_over_exports(book);
  return OwnFiles(book.folder(), OwnFiles::Closed);
}

}  // namespace warpmark::grading
