#include "marking/checks/paper/own_work.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "marking/checks/paper/file_names.hpp"
#include "marking/spec/handout.hpp"
#include "submission/candidates.hpp"
#include "submission/formats/archive.hpp"
#include "submission/formats/workbook.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace warpmark::checks {
namespace {

using submission::FileKind;

constexpr size_t kMostSearchedFiles = 200;

FileKind kind_on_disk(const fs::path& file) {
  try {
    return submission::kind_of_file(file, read_file(file, submission::kHeadBytes));
  } catch (const UsageError&) {
    return FileKind::Closed;
  }
}

}  // namespace

OwnWork::OwnWork(const spec::Assignment& assignment, const submission::Submission& submission)
    : assignment_(assignment), submission_(submission) {
  for (const fs::path& file : submission.files) {
    const FileKind kind = kind_on_disk(submission.root / file);
    if (kind != FileKind::NoPaper) files_.push_back({file, kind});
  }
  for (const fs::path& link : submission.outward_links) files_.push_back({link, FileKind::Closed});
}

std::vector<OwnFile> OwnWork::texts_like(const fs::path& wanted) const {
  std::multimap<std::pair<submission::Naming, bool>, OwnFile> by_naming;
  for (const OwnFile& file : files_) {
    if (file.has_text())
      by_naming.emplace(
          std::pair(submission::naming_of(file.path, wanted), file.path.filename() != wanted),
          file);
  }
  std::vector<OwnFile> sorted;
  for (const auto& [naming, file] : by_naming) sorted.push_back(file);
  return sorted;
}

std::vector<OwnFile> OwnWork::documents_for(const spec::Part* part) {
  std::vector<OwnFile> documents;
  for (const OwnFile& file : files_) {
    if (file.has_text()) continue;
    // A document called "problem set 5" may hold anything, but a picture so named is a plot.
    const spec::Part* owner = file.kind == FileKind::Picture ? plot_owner(file.path, assignment_)
                                                             : table_owner(file.path, assignment_);
    if ((!owner || owner == part) && !is_handed_out(file.path)) documents.push_back(file);
  }
  return documents;
}

Texts OwnWork::read(const OwnFile& file) {
  const size_t size = fs::file_size(submission_.root / file.path);
  if (size > kMostTextBytes)
    return {{}, fmt::format("is larger than {} MiB", kMostTextBytes >> 20)};
  if (++files_read_ > kMostSearchedFiles || bytes_read_ > kMostTextBytes) {
    return {{},
            fmt::format("comes after the {} files or {} MiB that are searched", kMostSearchedFiles,
                        kMostTextBytes >> 20)};
  }
  const std::string bytes = submission_.read(file.path);
  Texts texts;
  try {
    texts.sheets = file.kind == FileKind::Workbook ? submission::workbook_sheets(bytes)
                                                   : std::vector{decode_text(bytes)};
  } catch (const submission::Damaged& damage) {
    texts.problem = fmt::format("cannot be read as a workbook ({})", damage.what());
  }
  for (const std::string& sheet : texts.sheets) bytes_read_ += sheet.size();
  if (file.kind == FileKind::Workbook)
    bytes_read_ += texts.problem.empty() ? size : kMostTextBytes / 2;
  return texts;
}

const std::vector<fs::path>& OwnWork::materials() {
  if (materials_) return *materials_;
  materials_.emplace();
  for (const char* kind : {"exercises", "student_template"}) {
    try {
      const fs::path folder = assignment_.material(kind);
      for (const fs::path& file : regular_files(folder)) materials_->push_back(folder / file);
    } catch (const std::runtime_error&) {
      // An assignment need not have handout material.
    }
  }
  return *materials_;
}

bool OwnWork::is_handed_out(const fs::path& file) {
  if (std::ranges::count(submission_.outward_links, file) > 0) return false;
  const size_t size = fs::file_size(submission_.root / file);
  return std::ranges::any_of(materials(), [&](const fs::path& material) {
    return fs::file_size(material) == size && read_file(material) == submission_.read(file);
  });
}

const std::set<std::string>& OwnWork::handout_lines() {
  if (handout_lines_) return *handout_lines_;
  handout_lines_.emplace();
  for (const fs::path& material : materials()) {
    if (!submission::has_extension(material, ".md|.txt") ||
        material.filename() == assignment_.answers_file)
      continue;
    try {
      const std::string text = material.extension() == ".md" ? spec::fill_in(material, assignment_)
                                                             : decode_text(read_file(material));
      for (const std::string& line : split(text, '\n')) handout_lines_->emplace(trim(line));
    } catch (const UsageError&) {
      // `validate` reports a faulty handout, which must not stop the marking.
    }
  }
  return *handout_lines_;
}

std::string OwnWork::without_handout(const std::string& text) {
  std::vector<std::string> lines = split(text, '\n');
  ptrdiff_t lead = 0;
  for (std::string& line : lines) {
    if (trim(line).empty()) continue;
    const bool is_the_handouts = handout_lines().contains(std::string(trim(line)));
    lead += is_the_handouts ? 1 : -1;
    if (is_the_handouts) line.clear();
  }
  return lead > 0 ? join(lines, "\n") : text;
}

}  // namespace warpmark::checks
