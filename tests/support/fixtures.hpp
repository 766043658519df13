#pragma once

#include <map>
#include <string>
#include <vector>

#include "marking/result/result.hpp"
#include "marking/spec/assignment.hpp"
#include "skip.hpp"
#include "support/files.hpp"

namespace warpmark::test {

using Files = std::map<std::string, std::string>;

fs::path source_path(const std::string& relative);
const spec::Assignment& gpus();

struct Folder : ScratchDirectory {
  explicit Folder(const Files& files = {});
  std::string string() const { return path().string(); }
};

struct SpecCopy : ScratchDirectory {
  SpecCopy();
  void edit(const std::string& file, const std::string& from, const std::string& to) const;
  std::string assignment() const { return path() / "specs/gpus"; }
};

/// Throws if `from` is not in the text, so that a stale test cannot pass on unchanged input.
std::string edited(std::string text, const std::string& from, const std::string& to);
std::string reference_file(const std::string& name);
/// Returns a PDF with `streams` copies of the content. `entries` extends each stream's dictionary.
std::string pdf_of(const std::string& content, size_t streams = 1, const std::string& entries = "");
/// Returns the rows of a plain CSV or TSV file, without the heading.
std::vector<std::vector<std::string>> read_table(const fs::path& file);

/// `name` is a submission under tests/data/classes, such as "first/s01".
std::string expected_verdict(const std::string& name, bool quick);

result::Part mark_part(const std::string& id, const fs::path& folder, bool quick = true,
                       const spec::Assignment& assignment = gpus());
result::Part mark_files(const std::string& id, const Files& files);
/// Returns the sorted codes joined by "+", or "-" if there are none.
std::string codes_of(const std::vector<result::Finding>& findings);
/// Returns the codes of the findings, then those of the reviews, then the first not-run message.
std::string verdict_of(const result::Part& part);

struct Command {
  int status = 0;
  std::string output;
  std::string errors;
};
Command shell(const std::string& line);
/// Runs the built program. `environment` precedes it on the shell's command line.
Command warpmark(const std::vector<std::string>& arguments, const std::string& environment = "");

}  // namespace warpmark::test
