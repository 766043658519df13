#include "marking/checks/paper/answers_elsewhere.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "marking/checks/paper/blank_form.hpp"
#include "marking/checks/paper/file_names.hpp"
#include "marking/checks/paper/given_answers.hpp"
#include "marking/checks/paper/own_work.hpp"
#include "marking/checks/paper/stray_lines.hpp"
#include "submission/answers/lists.hpp"
#include "submission/candidates.hpp"
#include "submission/includes.hpp"
#include "submission/names.hpp"
#include "support/text.hpp"

namespace warpmark::checks {
namespace {

using submission::Naming;

struct Traces {
  /// These question labels start a line, as in "1a)", "## Question 2b" or "b)" below "Exercise 2".
  std::set<std::string> labels;
  bool has_numbers = false;
  bool has_links = false;

  /// A single "2d" may be chance, and a label that is a plain number is no evidence at all.
  bool follows_the_questions() const {
    return std::ranges::count_if(labels, std::not_fn(is_whole_number)) >= 2;
  }
};

Traces traces_in(const std::string& text, const submission::Form& form) {
  constexpr size_t kLeadBytes = 32;
  std::map<std::string, std::string> labels;
  for (const std::string& id : form.ids)
    labels[submission::folded(label_of_id(id))] = label_of_id(id);
  Traces traces;
  std::string exercise;
  for (const std::string& whole : split(text, '\n')) {
    const std::string line(trim(whole.substr(0, whole.find(" #"))));
    if (submission::is_placeholder(line) || line.starts_with("variant:")) continue;
    traces.has_numbers |= !line.starts_with('#') && std::ranges::any_of(line, is_digit);
    traces.has_links |= !line.starts_with('#') && contains(line, "://");
    std::vector<std::string> words = submission::plain_words(line.substr(0, kLeadBytes));
    words.resize(3);
    if (is_one_of(words[0], "exercise|part|question|task|problem|aufgabe")) exercise = words[1];
    for (const std::string& lead :
         {words[0], words[1], words[0] + words[1], words[1] + words[2], exercise + words[0]}) {
      if (labels.contains(lead)) traces.labels.insert(labels.at(lead));
    }
  }
  return traces;
}

bool is_called_a_write_up(const fs::path& file, const fs::path& wanted) {
  const std::string name = submission::folded(file.stem().string());
  const auto holds = [&](const std::string& word) { return contains(name, word); };
  return submission::naming_of(file, wanted) <= Naming::Similar ||
         (submission::has_extension(file, ".md|.rst") && name != "readme") ||
         (submission::has_extension(file, ".txt") &&
          std::ranges::any_of(split_words("solution report writeup antwort losung loesung"),
                              holds));
}

bool is_program_text(const fs::path& file, std::string_view text) {
  return submission::is_c_text(file) || text.starts_with("#!") ||
         submission::has_extension(file, ".cl|.f|.f90|.go|.java|.jl|.js|.m|.ptx|.py|.r|.rs|.s");
}

std::string uncommented(const std::string& text) {
  std::vector<std::string> lines = split(text, '\n');
  for (std::string& line : lines) line.erase(0, line.find_first_not_of("/*#%! \t"));
  return join(lines, "\n");
}

bool is_data(const fs::path& file, const Evidence& evidence) {
  return table_owner(file, evidence.assignment) != nullptr ||
         std::ranges::any_of(evidence.assignment.parts, [&](const spec::Part& part) {
           const Measurements& data = evidence.sheet.data_of(part);
           return data.state == Measurements::Read && data.file == file &&
                  submission::has_extension(file, ".csv|.dat|.tsv");
         });
}

struct AnswerLocation {
  fs::path file;
  /// The ids are unset if the place may hold any answer.
  std::optional<std::set<std::string>> ids;
  /// Line 0 stands for the whole file.
  int line = 0;

  std::string name() const {
    return line == 0 ? file.string() : fmt::format("line {} of {}", line, file.string());
  }
};

class AnswerLocations {
 public:
  explicit AnswerLocations(const Evidence& evidence) : form_(form_of(evidence.assignment)) {
    const fs::path wanted = evidence.assignment.answers_file;
    OwnWork work(evidence.assignment, evidence.submission);
    const bool has_no_answers = given_in(evidence.sheet.answers(), form_).empty();
    if (const fs::path marked = evidence.sheet.file(); !marked.empty()) {
      const std::string text = join(work.read({marked}).sheets, "\n");
      for (const StrayLine& stray : stray_lines(work.without_handout(text), evidence.assignment))
        all_.push_back({marked, stray.ids, stray.line});
    }
    for (const OwnFile& file : work.documents_for(nullptr)) all_.push_back({file.path});
    for (const OwnFile& file : work.texts_like(wanted)) {
      const Naming naming = submission::naming_of(file.path, wanted);
      const Texts texts = work.read(file);
      if (!texts.problem.empty() && naming != Naming::Leftover) all_.push_back({file.path});
      if (texts.sheets.empty()) continue;
      const std::string text = work.without_handout(join(texts.sheets, "\n"));
      const bool is_program = is_program_text(file.path, text);
      const bool is_last_resort = has_no_answers && naming != Naming::Leftover && !is_program &&
                                  !is_data(file.path, evidence) && !work.is_handed_out(file.path);
      add_text(file.path, text, is_last_resort || is_called_a_write_up(file.path, wanted),
               file.path == evidence.sheet.file());
      if (has_no_answers && (is_program || naming <= Naming::Similar))
        add_comments(file.path, BlankForm(evidence.assignment).without_its_comments(text));
    }
    for (const fs::path& file : evidence.submission.files) {
      if (has_no_answers && submission::is_c_text(file) && !work.is_handed_out(file))
        add_comments(file, join(work.read({file}).sheets, "\n"));
    }
    std::ranges::stable_sort(all_, {}, [&](const AnswerLocation& location) {
      return submission::naming_of(location.file, wanted);
    });
  }

  std::vector<AnswerLocation> of(const std::vector<std::string>& ids) const {
    std::vector<AnswerLocation> found;
    std::set<std::string> names;
    for (const AnswerLocation& location : all_) {
      const auto may_hold = [&](const std::string& id) {
        return !location.ids || location.ids->contains(id);
      };
      if (std::ranges::any_of(ids, may_hold) && names.insert(location.name()).second)
        found.push_back(location);
    }
    return found;
  }

 private:
  /// Two answers are required, since one may be chance, as in "// 2d: a grid".
  void add_comments(const fs::path& file, const std::string& text) {
    if (given_in(submission::read_answers(uncommented(text), form_), form_).size() >= 2)
      all_.push_back({file});
  }

  void add_text(const fs::path& file, const std::string& text, bool is_write_up, bool is_marked) {
    const GivenAnswers given = given_in(submission::read_answers(text, form_), form_);
    const Traces traces = traces_in(text, form_);
    if (given.empty()) {
      if (traces.follows_the_questions() ||
          (is_write_up && (traces.has_numbers || traces.has_links)))
        all_.push_back({file});
      return;
    }
    std::set<std::string> unread_labels =
        traces.follows_the_questions() ? traces.labels : std::set<std::string>();
    for (const auto& [id, answer] : given) unread_labels.erase(label_of_id(id));
    std::set<std::string> ids;
    for (const std::string& id : form_.ids) {
      const bool is_given = given.contains(id) || given.contains(id + ".why");
      if ((is_given && !is_marked) || unread_labels.contains(label_of_id(id))) ids.insert(id);
    }
    all_.push_back({file, ids});
  }

  submission::Form form_;
  std::vector<AnswerLocation> all_;
};

class AnswersElsewhere : public Check {
 public:
  double credits() const override { return 0; }

  void judge(const Evidence& evidence, result::Part& marks) const override {
    const std::string& wanted = evidence.assignment.answers_file;
    std::optional<AnswerLocations> locations;
    std::erase_if(marks.findings, [&](const result::Finding& finding) {
      // An answer such as "see the report" has the code not-a-number.
      if (!is_one_of(finding.code, "missing-answer|not-a-number") &&
          (finding.code != "missing-file" || finding.file != wanted))
        return false;
      if (!locations) locations.emplace(evidence);
      const std::vector<AnswerLocation> places = locations->of(finding.items);
      if (!places.empty()) hold(finding, places, wanted, marks);
      return !places.empty();
    });
  }

 private:
  static void hold(const result::Finding& missed, const std::vector<AnswerLocation>& places,
                   const std::string& wanted, result::Part& marks) {
    std::vector<std::string> names(places.size());
    std::ranges::transform(places, names.begin(), &AnswerLocation::name);
    const AnswerLocation& first = places.front();
    marks.reviews.push_back(
        {.code = "answers-elsewhere",
         .message = fmt::format("No answer to {} could be read. A marker will look in {}.",
                                join(missed.items, ", "), submission::some_of(names)),
         .file = first.file,
         .line = first.line,
         .hint = first.line > 0
                     ? "Write each answer after the form's own key, and before any #."
                     : fmt::format("Answers in {} are marked at once. `warpmark init` writes one.",
                                   wanted),
         .credits = missed.credits,
         .items = missed.items});
    for (result::Item& item : marks.items) {
      if (std::ranges::count(missed.items, item.id) == 0) continue;
      item.status = result::Status::Review;
      item.remark = "may be in " + first.name();
    }
  }
};

}  // namespace

std::unique_ptr<Check> make_answers_elsewhere() { return std::make_unique<AnswersElsewhere>(); }

}  // namespace warpmark::checks
