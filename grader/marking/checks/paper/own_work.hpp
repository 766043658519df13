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
  /// One for a text file, and one for each sheet of a workbook.
  std::vector<std::string> sheets;
  /// Why the file was not read; empty if it was.
  std::string problem;
};

/// The files of a submission that may hold answers, data or plots, told apart from what the
/// assignment handed out. One object serves one search, whose reading it bounds.
class OwnWork {
 public:
  OwnWork(const spec::Assignment& assignment, const submission::Submission& submission);

  /// The shallowest first. Links that lead out, and files that cannot be opened, are Closed.
  const std::vector<OwnFile>& files() const { return files_; }
  /// Those with text, the likeliest by its name first.
  std::vector<OwnFile> texts_like(const fs::path& wanted) const;
  /// Those without text that may be this part's: their names do not give them to another.
  /// Without a part, those that their names give to none.
  std::vector<OwnFile> documents_for(const spec::Part* part);

  Texts read(const OwnFile& file);
  /// Whether the file has the very bytes of one that was handed out.
  bool is_handed_out(const fs::path& file);
  /// In a copy of the handout, the handout's own lines become blank. Other text stays as it is.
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
