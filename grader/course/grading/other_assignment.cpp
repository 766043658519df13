#include "course/grading/other_assignment.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "course/intake/origin.hpp"
#include "execution/builder/build.hpp"
#include "marking/checks/paper/answer_sheet.hpp"
#include "marking/pipeline/materials.hpp"
#include "submission/answers/lists.hpp"
#include "submission/names.hpp"
#include "support/text.hpp"

namespace warpmark::grading {
namespace {

using gradebook::Entry;

constexpr size_t kMostSampled = 15;
/// Fewer answers than this do not show which assignment they were written for.
constexpr size_t kLeastAnswers = 3;

enum class Likeness {
  /// The work has right answers, or files with the names that the assignment asks for.
  Own,
  Unknown,
  /// The work would earn next to nothing, as a weak student's might too.
  Little,
  /// The work answers other questions.
  Other
};

bool is_asked(const spec::Assignment& assignment, const std::string& path) {
  const auto is_under = [&](const std::string& id) {
    return path == lower(id) || path.starts_with(lower(id) + ".");
  };
  return std::ranges::any_of(assignment.parts, [&](const spec::Part& part) {
    return std::ranges::any_of(part.questions, is_under, &spec::Question::id) ||
           std::ranges::any_of(part.assumptions, is_under, &spec::Assumption::id) ||
           std::ranges::any_of(part.checks, is_under,
                               [](const spec::Node& check) { return check.text_or("id", ""); });
  });
}

std::optional<Likeness> likeness_of_answers(const spec::Assignment& assignment,
                                            const submission::Submission& submission,
                                            const checks::AnswerSheet& sheet) {
  // AnswerSheet ignores a file that answers none of its questions, so that file is read here.
  const auto named = submission.find({assignment.answers_file});
  const submission::Answers answers = sheet.file().empty() && named
                                          ? submission::read_answers(submission.read(*named))
                                          : sheet.answers();
  size_t given = 0;
  size_t asked = 0;
  for (const auto& [path, answer] : answers.values) {
    if (path.ends_with("why") || submission::is_placeholder(answer.text)) continue;
    ++given;
    asked += is_asked(assignment, path) ? 1 : 0;
  }
  size_t right = 0;
  for (const spec::Part& part : assignment.parts) {
    right += std::ranges::count_if(part.questions, [&](const spec::Question& question) {
      return sheet.verdict(question).kind == checks::Verdict::Right;
    });
  }
  if (right > 0 && 4 * right >= given) return Likeness::Own;
  if (given < kLeastAnswers) return std::nullopt;
  if (4 * asked < 3 * given) return Likeness::Other;
  return sheet.is_for_another_variant() ? Likeness::Unknown : Likeness::Little;
}

std::set<std::string> distinctive_names(const spec::Assignment& assignment,
                                        const std::vector<fs::path>& files) {
  std::set<std::string> names;
  for (const fs::path& file : files) {
    const std::string name = lower(file.filename().string());
    if (!submission::is_build_file(file) && name != lower(assignment.answers_file) &&
        !name.starts_with("readme"))
      names.insert(name);
  }
  return names;
}

bool shares_a_name(const spec::Assignment& assignment, const std::vector<fs::path>& some,
                   const std::vector<fs::path>& others) {
  const std::set<std::string> names = distinctive_names(assignment, some);
  return std::ranges::any_of(distinctive_names(assignment, others),
                             [&](const std::string& name) { return names.contains(name); });
}

std::vector<fs::path> files_named_by(const spec::Assignment& assignment) {
  std::vector<fs::path> files;
  for (const auto& [file, content] : pipeline::filled_in(assignment, "student_template"))
    files.push_back(file);
  for (const spec::Part& part : assignment.parts) {
    if (part.table) files.emplace_back(part.table->file);
    if (part.program) std::ranges::copy(part.program->plan.files, std::back_inserter(files));
  }
  return files;
}

bool takes_files_of_any_name(const spec::Assignment& assignment,
                             const submission::Submission& submission) {
  const bool has_source = std::ranges::any_of(submission.files, plan::is_source);
  return std::ranges::any_of(assignment.parts, [&](const spec::Part& part) {
    return (has_source && part.program && part.program->plan.files.empty()) ||
           std::ranges::any_of(part.checks,
                               [](const spec::Node& check) { return check.find("files"); });
  });
}

Likeness likeness_of(const spec::Assignment& assignment, const Entry& entry,
                     const Entry* replaced) {
  const submission::Submission submission = submission::open_folder(entry.folder);
  const checks::AnswerSheet sheet(assignment, submission);
  if (const auto by_answers = likeness_of_answers(assignment, submission, sheet))
    return *by_answers;
  if (shares_a_name(assignment, submission.files, files_named_by(assignment))) return Likeness::Own;
  if (submission.files.empty() || !entry.doubts.empty()) return Likeness::Unknown;
  if (replaced && fs::is_directory(replaced->folder)) {
    const std::vector<fs::path> before = submission::open_folder(replaced->folder).files;
    if (!distinctive_names(assignment, submission.files).empty() &&
        !shares_a_name(assignment, submission.files, before))
      return Likeness::Little;
  }
  const bool may_earn = !sheet.file().empty() || sheet.file_doubt() ||
                        takes_files_of_any_name(assignment, submission);
  return may_earn ? Likeness::Unknown : Likeness::Little;
}

}  // namespace

bool is_for_another_assignment(const std::vector<Entry>& download,
                               const std::vector<Entry>& earlier,
                               const AssignmentOf& assignment_of) {
  std::map<std::string, const Entry*> before;
  for (const Entry& entry : earlier) before[entry.id] = &entry;
  std::vector<const Entry*> news;
  for (const Entry& entry : download) {
    if (!before[entry.id] || before[entry.id]->hash != entry.hash) news.push_back(&entry);
  }
  if (2 * news.size() <= download.size()) return false;

  const size_t sampled = std::min(news.size(), kMostSampled);
  std::map<Likeness, size_t> counts;
  for (size_t i = 0; i < sampled; ++i) {
    const Entry& entry = *news[i * news.size() / sampled];
    const spec::Assignment assignment = assignment_of(entry);
    try {
      ++counts[likeness_of(assignment, entry, before[entry.id])];
    } catch (const std::runtime_error&) {
      ++counts[Likeness::Unknown];  // Marking reports what is wrong with the folder.
    }
  }
  if (2 * counts[Likeness::Other] > sampled) return true;
  // One or two weak students suggest no wrong download, but a class without a right answer does.
  const size_t least = earlier.empty() ? 3 : 2;
  return sampled >= least && counts[Likeness::Own] == 0 &&
         2 * (counts[Likeness::Other] + counts[Likeness::Little]) > sampled;
}

const Entry* entry_of_someone_else(const std::vector<Entry>& download,
                                   const std::vector<Entry>& earlier) {
  const auto name_in_download = [](const Entry& entry) {
    const std::vector<intake::Person> members = intake::original_members(entry);
    return members.size() == 1 ? submission::folded(members[0].name) : "";
  };
  std::map<std::string, const Entry*> before;
  for (const Entry& entry : earlier) before[entry.id] = &entry;
  const Entry* clash = nullptr;
  int lead = 0;
  for (const Entry& entry : download) {
    const Entry* known = before[entry.id];
    if (!known || name_in_download(*known).empty()) continue;
    // When blind marking ends, the names change but the work does not.
    const bool is_other =
        known->hash != entry.hash && name_in_download(*known) != name_in_download(entry);
    if (is_other) clash = &entry;
    lead += is_other ? 1 : -1;
  }
  return lead > 0 ? clash : nullptr;
}

}  // namespace warpmark::grading
