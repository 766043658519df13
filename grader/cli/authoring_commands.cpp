#include "cli/authoring_commands.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iostream>

#include "authoring/release.hpp"
#include "authoring/schema.hpp"
#include "authoring/skeleton.hpp"
#include "authoring/validate.hpp"
#include "cli/student.hpp"
#include "cli/with_options.hpp"
#include "course/intake/roster.hpp"
#include "sandbox/control_group.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace warpmark::cli {
namespace {

constexpr unsigned kVariants = 100;
constexpr unsigned kQuickVariants = 25;

/// Files left by an earlier release could hold a key.
void expect_empty(const fs::path& folder) {
  if (fs::exists(folder) && !(fs::is_directory(folder) && fs::is_empty(folder)))
    throw UsageError(
        fmt::format("{}: exists already, and is no empty folder. Remove it, or choose another.",
                    folder.string()));
}

void print(const authoring::Claim& claim) {
  const char* sign = !claim.problems.empty() ? "✗" : claim.skipped.empty() ? "✓" : "–";
  std::cout << fmt::format("{} {}\n", sign, claim.title);
  for (const std::string& problem : claim.problems) std::cout << fmt::format("    {}\n", problem);
  for (const std::string& remark : claim.remarks) std::cout << fmt::format("    {}\n", remark);
  for (const std::string& risk : claim.warnings)
    std::cout << fmt::format("    warning: {}\n", risk);
  for (const std::string& what : claim.skipped) std::cout << fmt::format("    skipped: {}\n", what);
}

/// Maps each student's folder name to the student's id.
std::map<fs::path, std::string> ids_on(const fs::path& roster) {
  std::map<fs::path, std::string> ids;
  for (const intake::Roster::Student& student : intake::read_roster(roster).students) {
    const fs::path folder = replace_all(student.id, "/", "_");
    if (student.id.empty() || student.id.starts_with('.') ||
        !ids.emplace(folder, student.id).second)
      throw UsageError(
          fmt::format("{}: the id '{}' of {} cannot name a folder of its own. Mend that row.",
                      roster.string(), student.id, student.name));
  }
  if (ids.empty()) throw UsageError(fmt::format("{}: lists no student.", roster.string()));
  return ids;
}

}  // namespace

ExitStatus new_assignment(const Arguments& arguments, const AuthoringArguments& own) {
  const fs::path folder = arguments.path;
  expect_empty(folder);
  const fs::path whole = (fs::absolute(folder) / "").lexically_normal().parent_path();
  const authoring::Files files = authoring::skeleton(whole.filename(), own.like);
  authoring::write_folder(folder, files);
  for (const auto& entry : files) std::cout << "wrote " << (folder / entry.first).string() << '\n';
  std::cout << fmt::format("Make it your own, and try it with: warpmark validate {}\n",
                           shell_word(arguments.path));
  return kClean;
}

ExitStatus schema(const Arguments& /*arguments*/) {
  std::cout << authoring::json_schema();
  return kClean;
}

ExitStatus validate(const Arguments& arguments, const AuthoringArguments& own) {
  const authoring::Effort effort{
      own.variants.value_or(arguments.quick ? kQuickVariants : kVariants),
      own.jobs > 0 ? own.jobs : sandbox::usable_cores()};
  const std::vector<authoring::Claim> claims = with_options(
      arguments,
      [&](const pipeline::Options& options) { return authoring::validate(options, effort); });
  size_t failed = 0;
  size_t skipped = 0;
  for (const authoring::Claim& claim : claims) {
    print(claim);
    failed += claim.problems.empty() ? 0 : 1;
    skipped += claim.skipped.empty() ? 0 : 1;
  }
  if (failed > 0) {
    std::cout << fmt::format("\n{} is not valid: {} of {} claims failed.\n", arguments.assignment,
                             failed, claims.size());
    return kFindings;
  }
  std::cout << fmt::format(
      "\n{} is valid{}.\n", arguments.assignment,
      skipped > 0
          ? fmt::format(" as far as it was tried; {} of {} claims were skipped, wholly or in part",
                        skipped, claims.size())
          : "");
  return skipped > 0 && own.strict ? kUndecided : kClean;
}

ExitStatus release(const Arguments& arguments, const AuthoringArguments& own) {
  expect_empty(own.out);
  std::map<fs::path, std::string> students{{"", arguments.student}};
  if (!own.roster.empty()) students = ids_on(own.roster);
  // All variants are loaded first, so that a bad one stops the command before it writes.
  std::map<fs::path, spec::Assignment> releases;
  bool has_defaults = false;
  for (const auto& [folder, id] : students) {
    Arguments theirs = arguments;
    theirs.student = id;
    has_defaults =
        !releases.emplace(folder, load(theirs)).first->second.variants.empty() && id.empty();
  }
  const std::set<std::string> remarks =
      with_options(arguments, [&](const pipeline::Options& options) {
        authoring::Release maker(own.practice, options);
        for (const auto& [folder, assignment] : releases) maker.write(assignment, own.out / folder);
        return maker.remarks();
      });
  for (const std::string& remark : remarks) std::cout << remark << '\n';
  std::cout << fmt::format(
      "wrote {}{}\n", own.out,
      own.roster.empty() ? ""
                         : ", with a folder for each of " + counted(releases.size(), "student"));
  if (has_defaults)
    std::cout << "It has the default values. For variants, give --student or --roster.\n";
  std::cout << (own.practice
                    ? "It is for practice: it holds the keys, but no hidden case or solution."
                    : "It holds no key, hidden case or solution.")
            << " Students can read all that it does hold.\n";
  return kClean;
}

}  // namespace warpmark::cli
