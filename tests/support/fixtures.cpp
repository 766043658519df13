#include "fixtures.hpp"

#include <fmt/format.h>
#include <sys/wait.h>

#include <algorithm>
#include <cstdlib>

#include "marking/pipeline/marking.hpp"
#include "support/text.hpp"

namespace warpmark::test {

fs::path source_path(const std::string& relative) {
  return fs::path(WARPMARK_SOURCE_DIR) / relative;
}

const spec::Assignment& gpus() {
  static const spec::Assignment assignment = spec::load_assignment(source_path("specs/gpus"));
  return assignment;
}

Folder::Folder(const Files& files) {
  for (const auto& [name, content] : files) write_file(path() / name, content);
}

SpecCopy::SpecCopy() {
  fs::copy(source_path("specs"), path() / "specs", fs::copy_options::recursive);
}

void SpecCopy::edit(const std::string& file, const std::string& from, const std::string& to) const {
  write_file(path() / "specs" / file, edited(read_file(path() / "specs" / file), from, to));
}

std::string edited(std::string text, const std::string& from, const std::string& to) {
  const size_t at = text.find(from);
  if (at == std::string::npos) throw std::invalid_argument("nothing to edit: " + from);
  return text.replace(at, from.size(), to);
}

std::string reference_file(const std::string& name) {
  return read_file(source_path("reference/gpus") / name);
}

std::vector<std::vector<std::string>> read_table(const fs::path& file) {
  const char separator = file.extension() == ".tsv" ? '\t' : ',';
  std::vector<std::vector<std::string>> rows;
  for (const std::string& line : split(trim(read_file(file)), '\n'))
    rows.push_back(split(line, separator));
  rows.erase(rows.begin());
  return rows;
}

std::string expected_verdict(const std::string& name, bool quick) {
  const fs::path folder = source_path("tests/data/classes") / name;
  for (const auto& row : read_table(folder.parent_path() / "expected.tsv")) {
    if (row[0] != folder.filename()) continue;
    std::vector<std::string> codes = split(row.at(2), '+');
    std::ranges::sort(codes);
    return quick && codes[0] == "index-overflow" ? "-" : join(codes, "+");
  }
  throw std::invalid_argument("no verdict for " + name);
}

std::string pdf_of(const std::string& content, size_t streams, const std::string& entries) {
  std::vector<std::string> objects{"<</Type/Catalog/Pages 2 0 R>>",
                                   "<</Type/Pages/Kids[3 0 R]/Count 1>>",
                                   "<</Type/Page/Parent 2 0 R/MediaBox[0 0 9 9]/Contents 4 0 R>>"};
  objects.insert(
      objects.end(), streams,
      fmt::format("<</Length {}{}>>\nstream\n{}\nendstream", content.size(), entries, content));
  std::string file = "%PDF-1.4\n";
  std::string table = fmt::format("xref\n0 {}\n0000000000 65535 f \n", objects.size() + 1);
  for (size_t i = 0; i < objects.size(); ++i) {
    table += fmt::format("{:010} 00000 n \n", file.size());
    file += fmt::format("{} 0 obj\n{}\nendobj\n", i + 1, objects[i]);
  }
  return fmt::format("{}{}trailer\n<</Size {}/Root 1 0 R>>\nstartxref\n{}\n%%EOF\n", file, table,
                     objects.size() + 1, file.size());
}

result::Part mark_part(const std::string& id, const fs::path& folder, bool quick,
                       const spec::Assignment& assignment) {
  return pipeline::mark(assignment, submission::open_folder(folder), {{id}, quick, 0, "gpus"})
      .parts.at(0);
}

result::Part mark_files(const std::string& id, const Files& files) {
  return mark_part(id, Folder(files).path());
}

std::string codes_of(const std::vector<result::Finding>& findings) {
  std::vector<std::string> codes;
  std::ranges::transform(findings, std::back_inserter(codes), &result::Finding::code);
  std::ranges::sort(codes);
  return codes.empty() ? "-" : join(codes, "+");
}

std::string verdict_of(const result::Part& part) {
  std::string verdict = codes_of(part.findings);
  if (!part.reviews.empty()) verdict += " review:" + codes_of(part.reviews);
  if (!part.not_run.empty()) verdict += " " + part.not_run.front().message;
  return verdict;
}

Command shell(const std::string& line) {
  const ScratchDirectory scratch;
  const int status = std::system(
      fmt::format("({0}) </dev/null >{1}/out 2>{1}/err", line, shell_word(scratch.path().string()))
          .c_str());
  return {WEXITSTATUS(status), read_file(scratch.path() / "out"),
          read_file(scratch.path() / "err")};
}

Command warpmark(const std::vector<std::string>& arguments, const std::string& environment) {
  std::string line =
      environment + " " + shell_word((helper_directory().parent_path() / "warpmark").string());
  for (const std::string& argument : arguments) line.append(" ").append(shell_word(argument));
  return shell(line);
}

}  // namespace warpmark::test
