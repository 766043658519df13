#include "cli/gradescope_commands.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iostream>

#include "cli/student.hpp"
#include "course/grading/grade.hpp"
#include "course/intake/roster.hpp"
#include "course/platforms/gradescope/autograder.hpp"
#include "marking/pipeline/marking.hpp"
#include "marking/pipeline/self_check.hpp"
#include "support/error.hpp"
#include "support/own_files.hpp"

namespace warpmark::cli {
namespace {

void copy_folder(const fs::path& from, const fs::path& to) {
  if (!fs::is_directory(from)) return;
  submission::Submission files = submission::open_folder(from);
  std::erase_if(files.files, [](const fs::path& file) { return file.extension() == ".zip"; });
  files.copy_to(to, UINT64_MAX);
}

/// Copies the spec and what it needs, and returns the copy's path relative to `target`.
fs::path gather(const spec::Assignment& assignment, const std::string& argument,
                const fs::path& target) {
  fs::path spec = fs::path("specs") / assignment.name;
  copy_folder(assignment.folder, target / spec);
  copy_folder(assignment.folder / "../machines", target / "specs/machines");
  copy_folder(assignment.folder / "../toolchains", target / "specs/toolchains");
  for (const char* kind : {"reference", "student_template"}) {
    if (const std::optional<fs::path> folder = assignment.material_if_any(kind))
      copy_folder(*folder, target / kind / assignment.name);
  }
  if (fs::is_regular_file(argument) && fs::path(argument).has_extension())
    spec /= fs::path(argument).filename();
  try {
    spec::load_assignment(target / spec);
  } catch (const UsageError& error) {
    throw UsageError(
        fmt::format("the spec needs files from outside its folder, ../machines and ../toolchains. "
                    "Move them there. ({})",
                    error.what()));
  }
  return spec;
}

/// Writes the container's files into `folder`, and returns the arguments that name them.
std::vector<std::string> arguments_for_container(const spec::Assignment& assignment,
                                                 const Arguments& arguments,
                                                 const GradescopeArguments& own,
                                                 const fs::path& folder) {
  const fs::path inside = "source/assignment";
  std::vector<std::string> words{inside / gather(assignment, arguments.assignment, folder),
                                 "--visibility", own.visibility};
  const auto add_file = [&](const char* option, const fs::path& name, const std::string& content) {
    write_file(folder / name, content);
    words.insert(words.end(), {option, inside / name});
  };
  add_file("--seed-file", "seed", std::to_string(own.seed.value_or(grading::secret_number())));
  if (const std::string secret = secret_of(arguments);
      !secret.empty() && !assignment.variants.empty()) {
    add_file("--secret-file", "secret", secret);
    if (!own.roster.empty()) {
      intake::read_roster(own.roster);
      add_file("--roster", "roster" + fs::path(own.roster).extension().string(),
               read_file(own.roster));
    }
  }
  if (own.unconfined) words.emplace_back("--unconfined");
  if (own.no_scaling) words.emplace_back("--no-scaling");
  for (const spec::Part* part : assignment.chosen_parts(arguments.parts))
    words.push_back("--part=" + part->id);
  return words;
}

const char* what_students_see(const std::string& visibility) {
  if (visibility == "hidden") return "Students see nothing of it.";
  if (visibility == "visible")
    return "Students see their marks at once, and with them the right value of each wrong answer.";
  return visibility == "after_due_date"
             ? "Students see a self-check at once, and their marks after the due date."
             : "Students see a self-check at once, and their marks when you publish them.";
}

}  // namespace

ExitStatus gradescope(const Arguments& arguments, const GradescopeArguments& own) {
  const spec::Assignment assignment = spec::load_assignment(arguments.assignment);
  pipeline::expect_keys(assignment);
  pipeline::validate(assignment, {arguments.parts});
  const fs::path out = own.out;
  if (fs::is_directory(out) || !out.has_filename())
    throw UsageError(fmt::format("{}: is a folder. Name the zip file to write.", own.out));
  const ScratchDirectory scratch;
  const fs::path folder = scratch.path() / "assignment";
  platforms::write_autograder(
      {folder, arguments_for_container(assignment, arguments, own, folder), own.minutes},
      scratch.path() / "autograder.zip");
  OwnFiles files(out.has_parent_path() ? out.parent_path() : ".", OwnFiles::Closed);
  std::error_code shows_in_writing;
  fs::create_directories(out.parent_path(), shows_in_writing);
  files.copy_in(out.filename(), scratch.path() / "autograder.zip");

  double credits = 0;
  for (const spec::Part* part : assignment.chosen_parts(arguments.parts)) credits += part->credits;
  std::cout << fmt::format(
      "wrote {}, which holds the keys and is for the staff alone\n"
      "Upload it under Configure Autograder, with {:g} autograder points. It marks as --quick "
      "does.\n{}\n"
      "Try it there on a correct solution: where nothing in the container confines, programs\n"
      "are not run, and their parts stay open for `warpmark grade`.\n",
      own.out, credits, what_students_see(own.visibility));
  for (const std::string& note : files.notes()) std::cout << "note: " << note << '\n';
  if (!assignment.variants.empty() && secret_of(arguments).empty())
    std::cout << "note: there is no course secret, so all are marked by the default variant.\n";
  return kClean;
}

}  // namespace warpmark::cli
