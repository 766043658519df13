#include "engine/materials.hpp"

#include <fmt/format.h>

#include "checks/check.hpp"
#include "engine/marking.hpp"
#include "spec/handout.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "toolchain/build.hpp"

namespace warpmark::engine {
namespace {

std::optional<intake::Submission> reference_of(const spec::Assignment& assignment) {
  try {
    return intake::open_folder(assignment.material("reference"));
  } catch (const UsageError&) {
    return std::nullopt;  // a student's installation has none
  }
}

std::string variant_line(const spec::Assignment& assignment) {
  if (assignment.variant_tag.empty()) return "";
  return fmt::format(
      "variant: {}  # Leave this line. It stands for the numbers in {} handout.\n\n",
      assignment.variant_tag,
      assignment.student.empty() ? "your" : join(split_words(assignment.student), " ") + "'s");
}

}  // namespace

std::vector<fs::path> initialise(const spec::Assignment& assignment, const fs::path& folder) {
  validate(assignment, {});
  std::map<fs::path, std::string> contents;
  for (const char* kind : {"exercises", "student_template"}) {
    const fs::path source = assignment.material(kind);
    for (const fs::path& file : regular_files(source)) {
      const bool is_prose = file.extension() == ".md" || file.extension() == ".yaml";
      contents[file] =
          is_prose ? spec::fill_in(source / file, assignment) : read_file(source / file);
      if (file == assignment.answers_file) contents[file].insert(0, variant_line(assignment));
      if (fs::exists(fs::symlink_status(folder / file))) {
        throw UsageError(
            fmt::format("{}: exists already, and init overwrites nothing. Choose another folder.",
                        (folder / file).string()));
      }
    }
  }
  std::vector<fs::path> written;
  for (const auto& [file, content] : contents)
    write_file(written.emplace_back(folder / file), content);
  return written;
}

std::vector<result::SolvedPart> solve(const spec::Assignment& assignment) {
  const std::optional<intake::Submission> reference = reference_of(assignment);
  std::map<std::string, checks::Measurements> data;
  for (const spec::Part& part : assignment.parts) {
    if (part.table && reference) data[part.id] = checks::read_measurements(*part.table, *reference);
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
      if (toolchain::is_source(file))
        solution.solutions.push_back(
            {file, "The reference program", split(trim(reference->read(file)), '\n')});
    }
  }
  return solved;
}

}  // namespace warpmark::engine
