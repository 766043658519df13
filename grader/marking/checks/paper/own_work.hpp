#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "marking/spec/assignment.hpp"
#include "submission/file_kind.hpp"
#include "submission/submission.hpp"

namespace warpmark::checks {

inline constexpr size_t kMostTextBytes = 8 << 20;

struct OwnFile {
  fs::path path;
  submission::FileKind kind = submission::FileKind::Text;

  bool has_text() const {
    return kind == submission::FileKind::Text || kind == submission::FileKind::Workbook;
  }
};

struct Texts {
  std::vector<std::string> sheets;
  /// The problem says why the file was not read, and is empty if it was.
  std::string problem;
};

/// OwnWork lists the submitted files that may hold answers, data or plots, and tells them from the
/// handout. It limits how much is read in total, so each search needs its own object.
class OwnWork {
 public:
  OwnWork(const spec::Assignment& assignment, const submission::Submission& submission);

  /// Files come shallowest first. Outward links and unreadable files have the kind Closed.
  const std::vector<OwnFile>& files() const { return files_; }
  /// Returns the files with text, ordered by how well their names match `wanted`.
  std::vector<OwnFile> texts_like(const fs::path& wanted) const;
  /// Returns the files without text whose names point to this part (which may be null) or to none.
  std::vector<OwnFile> documents_for(const spec::Part* part);

  Texts read(const OwnFile& file);
  bool is_handed_out(const fs::path& file);
  /// Blanks the handout's lines if they make up most of the text. Other text is returned unchanged.
  std::string without_handout(const std::string& text);

 private:
  const std::vector<fs::path>& materials();
  const std::set<std::string>& handout_lines();

  const spec::Assignment& assignment_;
  const submission::Submission& submission_;
  std::vector<OwnFile> files_;
  std::optional<std::vector<fs::path>> materials_;
  std::optional<std::set<std::string>> handout_lines_;
  size_t files_read_ = 0;
  size_t bytes_read_ = 0;
};

}  // namespace warpmark::checks
