#include "marking/checks/paper/answers_file.hpp"

#include <algorithm>

#include "marking/checks/paper/given_answers.hpp"
#include "marking/checks/paper/own_work.hpp"
#include "submission/candidates.hpp"

namespace warpmark::checks {
namespace {

using submission::Naming;

struct FilledForm {
  fs::path file;
  /// An exact name, and any YAML file, also counts as Similar here.
  Naming naming = Naming::Other;
  submission::Answers answers;
  GivenAnswers given;

  size_t size() const { return given.size(); }
  bool contradicts(const FilledForm& other) const {
    return std::ranges::any_of(given, [&](const auto& answer) {
      return other.given.contains(answer.first) && other.given.at(answer.first) != answer.second;
    });
  }
};

/// Returns the text files that answer questions. A file without a telling name must answer a
/// quarter of them, since a README or a log may also start a line with "2d:".
std::vector<FilledForm> filled_forms(OwnWork& work, const fs::path& wanted,
                                     const submission::Form& form) {
  std::vector<FilledForm> forms;
  for (const OwnFile& file : work.texts_like(wanted)) {
    Naming naming = std::max(submission::naming_of(file.path, wanted), Naming::Similar);
    if (naming == Naming::Other && submission::has_extension(file.path, ".yaml|.yml"))
      naming = Naming::Similar;
    const bool is_named = naming == Naming::Similar;
    if (file.kind != submission::FileKind::Text) continue;
    if (submission::is_called_old(file.path)) naming = Naming::Leftover;
    for (const std::string& text : work.read(file).sheets) {
      FilledForm filled{
          file.path, naming,
          submission::read_answers(is_named ? text : work.without_handout(text), form)};
      filled.given = given_in(filled.answers, form);
      if (filled.given.empty() || (!is_named && 4 * filled.size() < form.ids.size())) continue;
      forms.push_back(std::move(filled));
    }
  }
  return forms;
}

/// Keeps the best-named files, and any non-backup that answers three quarters as many questions.
void keep_contenders(std::vector<FilledForm>& forms) {
  const Naming best = std::ranges::min_element(forms, {}, &FilledForm::naming)->naming;
  size_t most = 0;
  for (const FilledForm& form : forms) {
    if (form.naming == best) most = std::max(most, form.size());
  }
  std::erase_if(forms, [&](const FilledForm& form) {
    return form.naming != best && (form.naming == Naming::Leftover || 4 * form.size() < 3 * most);
  });
}

}  // namespace

AnswersFile find_answers(const spec::Assignment& assignment,
                         const submission::Submission& submission) {
  const submission::Form form = form_of(assignment);
  OwnWork work(assignment, submission);
  std::vector<FilledForm> forms = filled_forms(work, assignment.answers_file, form);
  if (forms.empty()) {
    for (const OwnFile& file : work.texts_like(assignment.answers_file)) {
      if (file.kind == submission::FileKind::Text &&
          submission::naming_of(file.path, assignment.answers_file) <= Naming::Similar)
        return {file.path, submission::read_answers(submission.read(file.path), form)};
    }
    return {};
  }
  keep_contenders(forms);
  FilledForm& fullest = *std::ranges::max_element(forms, {}, &FilledForm::size);
  std::vector<fs::path> rivals{fullest.file};
  for (const FilledForm& other : forms) {
    if (other.contradicts(fullest)) rivals.push_back(other.file);
  }
  return {fullest.file, std::move(fullest.answers),
          rivals.size() > 1 ? FileDoubt(several_candidates(rivals)) : std::nullopt};
}

}  // namespace warpmark::checks
