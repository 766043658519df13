#include "marking/pipeline/materials.hpp"

#include <fmt/format.h>

#include "execution/builder/build.hpp"
#include "marking/checks/check.hpp"
#include "marking/checks/paper/blank_form.hpp"
#include "marking/checks/paper/data_file.hpp"
#include "marking/pipeline/marking.hpp"
#include "marking/pipeline/self_check.hpp"
#include "marking/spec/handout.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace warpmark::pipeline {
namespace {

std::optional<submission::Submission> reference_of(const spec::Assignment& assignment) {
  const std::optional<fs::path> folder = assignment.material_if_any("reference");
  return folder ? std::optional(submission::open_folder(*folder)) : std::nullopt;
}

std::string variant_line(const spec::Assignment& assignment) {
  if (assignment.variants.empty()) return "";
  return fmt::format(
      "variant: {}  # Leave this line. It stands for the numbers in {} handout.\n\n",
      assignment.variant_tag,
      assignment.student.empty() ? "your" : join(split_words(assignment.student), " ") + "'s");
}

}  // namespace

std::map<fs::path, std::string> filled_in(const spec::Assignment& assignment,
                                          const std::string& kind) {
  std::map<fs::path, std::string> contents;
  if (const std::optional<fs::path> source = assignment.material_if_any(kind)) {
    for (const fs::path& file : regular_files(*source)) {
      const bool is_prose = file.extension() == ".md" || file.extension() == ".yaml";
      contents[file] =
          is_prose ? spec::fill_in(*source / file, assignment) : read_file(*source / file);
    }
  }
  if (const std::string blank = checks::blank_answers(assignment);
      kind == "student_template" && !blank.empty())
    contents.try_emplace(assignment.answers_file, blank);
  if (contents.contains(assignment.answers_file))
    contents.at(assignment.answers_file).insert(0, variant_line(assignment));
  return contents;
}

void restore_programs(const spec::Assignment& assignment, const fs::path& folder) {
  const std::optional<fs::path> source = assignment.material_if_any("student_template");
  const auto may_run = fs::perms::owner_exec | fs::perms::group_exec | fs::perms::others_exec;
  for (const fs::path& file : source ? regular_files(*source) : std::vector<fs::path>())
    fs::permissions(folder / file, fs::status(*source / file).permissions() & may_run,
                    fs::perm_options::add);
}

std::vector<fs::path> initialise(const spec::Assignment& assignment, const fs::path& folder) {
  validate(assignment, {});
  std::map<fs::path, std::string> contents = filled_in(assignment, "student_template");
  contents.merge(filled_in(assignment, "exercises"));
  for (const auto& entry : contents) {
    if (fs::exists(fs::symlink_status(folder / entry.first))) {
      throw UsageError(
          fmt::format("{}: exists already, and init overwrites nothing. Choose another folder.",
                      (folder / entry.first).string()));
    }
  }
  std::vector<fs::path> written;
  for (const auto& [file, content] : contents)
    write_file(written.emplace_back(folder / file), content);
  restore_programs(assignment, folder);
  return written;
}

std::vector<result::SolvedPart> solve(const spec::Assignment& assignment) {
  expect_keys(assignment);
  const std::optional<submission::Submission> reference = reference_of(assignment);
  std::map<std::string, checks::Measurements> data;
  for (const spec::Part& part : assignment.parts) {
    if (part.table && reference) data[part.id] = checks::find_data(assignment, part, *reference);
  }
  const checks::AnswerSheet model(assignment, data);
  std::vector<result::SolvedPart> solved;
  for (const spec::Part& part : assignment.parts) {
    result::SolvedPart& solution = solved.emplace_back(result::SolvedPart{part.id, part.title});
    if (model.data_of(part).state == checks::Measurements::Read)
      solution.title += ", on the reference solution's data";
    for (const auto& check : checks::make_checks(assignment, part).on_files)
      check->solve(model, solution.solutions);
    if (!part.program || !reference) continue;
    for (const fs::path& file : reference->files) {
      if (plan::is_source(file))
        solution.solutions.push_back(
            {file, "The reference program", split(trim(reference->read(file)), '\n')});
    }
  }
  return solved;
}

}  // namespace warpmark::pipeline
