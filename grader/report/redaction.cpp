#include "report/redaction.hpp"

#include <fmt/format.h>

#include "support/files.hpp"
#include "support/text.hpp"

namespace warpmark::report {
namespace {

using result::Finding;

constexpr std::string_view kAroundPaths = " \t\n\"'`()[]<>=,:;";

/// Of each absolute path, only the last name is left.
std::string without_paths(const std::string& text) {
  std::string kept;
  for (size_t at = 0; at < text.size();) {
    const size_t end = std::min(text.find_first_of(kAroundPaths, at), text.size());
    const std::string_view word = std::string_view(text).substr(at, end - at);
    const bool is_path = word.starts_with('/') && !word.starts_with("//") && word.rfind('/') > 0;
    if (is_path) kept += "…";
    kept.append(is_path ? word.substr(word.rfind('/')) : word).append(text, end, 1);
    at = end + 1;
  }
  return kept;
}

/// From "warpmark run FOLDER --machine NAME_OR_FILE -- ARGUMENTS". Its arguments are the case that
/// went wrong, which the student needs; they do not give the seed away.
std::string own_run_command(const std::string& command, const std::string& assignment) {
  if (const size_t part = command.rfind(" --part ");
      part != std::string::npos && contains(command, " --assignment "))
    return "warpmark run . --assignment " + shell_word(assignment) + command.substr(part);
  constexpr std::string_view kOption = " --machine ";
  const size_t option = command.rfind(kOption);
  if (option == std::string::npos) return "";
  const size_t first = option + kOption.size();
  const size_t end = command.find(" --", first);
  if (end == std::string::npos) return "";
  const std::string machine = replace_all(command.substr(first, end - first), "'", "");
  return fmt::format("warpmark run .{}{}{}", kOption,
                     shell_word(fs::path(machine).filename().string()), command.substr(end));
}

void redact(Finding& finding, const result::Result& result, const result::Part& part) {
  if (!finding.in_hidden_case.empty()) {
    finding.message = finding.in_hidden_case;
    finding.expected = finding.observed = finding.run = finding.reproduce = "";
  }
  for (std::string* text : {&finding.message, &finding.file, &finding.other_file, &finding.expected,
                            &finding.observed, &finding.hint}) {
    if (contains(*text, "/")) *text = without_paths(*text);
  }
  finding.run = own_run_command(finding.run, result.assignment);
  if (finding.reproduce.empty()) return;
  std::string command = fmt::format("warpmark check {} . --part {}", shell_word(result.assignment),
                                    shell_word(part.id));
  for (const char* option : {" --quick", " --device gpu"}) {
    if (contains(finding.reproduce, option)) command += option;
  }
  finding.reproduce = command;
}

}  // namespace

result::Result for_student(result::Result result) {
  for (result::Part& part : result.parts) {
    // Why something was not run is the instructor's matter where it names a file of theirs, whose
    // path may be relative, or hold blanks.
    for (Finding& finding : part.not_run) {
      if (contains(finding.message, "/"))
        finding.message = "Not run, because of a fault on the machine that did the marking.";
      finding.observed.clear();
    }
    for (auto* findings : {&part.findings, &part.reviews, &part.not_run, &part.notes}) {
      for (Finding& finding : *findings) redact(finding, result, part);
    }
  }
  result.submission.clear();
  result.seed = 0;
  return result;
}

}  // namespace warpmark::report
