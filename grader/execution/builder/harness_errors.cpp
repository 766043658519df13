#include "execution/builder/harness_errors.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "support/text.hpp"

namespace warpmark::builder {
namespace {

constexpr std::string_view kHarness = "/warpmark/harness/";
constexpr std::string_view kUndefined = "undefined reference to `";

bool contains_any(const std::string& text, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(parts, [&](std::string_view part) { return contains(text, part); });
}

bool is_second_main(const std::string& message) {
  return contains_any(message, {"`main'", "'main'", "\"main\"", " main(", "\"main()\""}) &&
         contains_any(message, {"multiple definition", "redefinition", "conflicting", "overload",
                                "already been defined", "incompatible with previous"});
}

std::string plain_name(const std::string& signature) {
  const std::string name = signature.substr(0, signature.find_first_of("(<["));
  return name.substr(name.find_last_of(": ") + 1);
}

struct Definition {
  std::string signature;
  trace::SourceLine where;
  bool is_private = false;
};

/// Parses nm's lines, such as "0000000000000000 T sort(int*, int)\t/build/sort.cpp:3".
std::optional<Definition> definition_of(const std::string& name, const Workspace& workspace,
                                        const std::vector<fs::path>& objects) {
  constexpr size_t kKindColumn = 17;
  for (const fs::path& object : objects) {
    const ProcessOutcome listed = sandbox::run(
        workspace.toolchain().job({"nm", "--demangle", "--line-numbers", "--defined-only", object},
                                  workspace.folder(), false));
    for (const std::string& line : split(listed.output, '\n')) {
      if (line.size() <= kKindColumn + 2) continue;
      std::vector<std::string> fields = split(line.substr(kKindColumn + 2), '\t');
      fields.resize(2);
      if (plain_name(fields[0]) == name)
        return Definition{fields[0], place_in(fields[1] + ":", ""), line[kKindColumn] == 't'};
    }
  }
  return std::nullopt;
}

void explain_undefined(BuildError& error, const Workspace& workspace,
                       const std::vector<fs::path>& objects) {
  const size_t begin = error.message.find(kUndefined) + kUndefined.size();
  const std::string wanted = error.message.substr(begin, error.message.rfind('\'') - begin);
  if (wanted == "main") {
    error.message = "There is no main function.";
    return;
  }
  error.message = fmt::format("The harness calls {}, which is not defined.", wanted);
  const std::optional<Definition> own = definition_of(plain_name(wanted), workspace, objects);
  if (!own) {
    error.message += " Check its name, and that it is neither static nor inline.";
    return;
  }
  error.where = own->where;
  error.message += own->is_private ? " Yours is private to its file."
                                   : fmt::format(" Yours is {}.", printable(own->signature, 200));
}

/// An error inside a template or the harness has the student's line only in its context lines.
trace::SourceLine first_own_place(const std::string& log) {
  const std::vector<std::string> lines = split(log, '\n');
  for (const std::string& line : lines) {
    if (contains(line, "required from") && place_in(line, "").line > 0) return place_in(line, "");
  }
  const auto is_error = [](const std::string& line) { return contains(line, "error"); };
  for (auto line = std::ranges::find_if(lines, is_error); line != lines.end(); ++line) {
    const bool names_an_include = line->starts_with(' ') || line->starts_with("In file included");
    if (!names_an_include && place_in(*line, "").line > 0) return place_in(*line, "");
  }
  return {};
}

/// Rewords "/warpmark/harness/NAME:12:5: error: ...". NAME is a file, or a call's signature.
void explain_misfit(BuildError& error) {
  constexpr std::string_view kError = ": error: ";
  const std::string message = error.message;
  const size_t words = message.find(kError);
  if (words == std::string::npos) return;
  const size_t end = message[words - 1] == ')' ? message.rfind('(', words)
                                               : message.find_last_not_of(":0123456789", words) + 1;
  const std::string name = message.substr(kHarness.size(), end - kHarness.size());
  error.harness_message = replace_all(message.substr(words + kError.size()), "warpmark_given_", "");
  error.in_harness.file = name;
  std::from_chars(message.data() + end + 1, message.data() + words, error.in_harness.line);
  error.message =
      fmt::format("Your code does not fit {} {}: {}",
                  name.ends_with(')') ? "a call of" : "the harness's", name, error.harness_message);
}

}  // namespace

void explain_error(BuildError& error, const Workspace& workspace,
                   const std::vector<fs::path>& objects, bool has_harness) {
  const bool is_placed = error.where.line > 0;
  if (!is_placed && contains(error.message, kUndefined) &&
      (has_harness || contains(error.message, "`main'")))
    return explain_undefined(error, workspace, objects);
  if (!is_placed) error.where = first_own_place(workspace.log());
  if (has_harness && is_second_main(error.message)) {
    if (const auto own = definition_of("main", workspace, objects)) error.where = own->where;
    error.message = "Your files define main(), but the harness brings its own. Remove yours.";
  } else if (error.message.starts_with(kHarness)) {
    explain_misfit(error);
  }
}

}  // namespace warpmark::builder
