#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>

#include "marking/checks/paper/file_doubt.hpp"
#include "marking/checks/paper/own_work.hpp"
#include "marking/checks/registry.hpp"
#include "submission/candidates.hpp"
#include "submission/formats/image.hpp"
#include "support/text.hpp"

namespace warpmark::checks::manual_kind {
namespace {

using result::Status;

constexpr size_t kMostShownBytes = 4 << 20;
constexpr size_t kMostShownFiles = 4;

class ManualCheck : public Check {
 public:
  explicit ManualCheck(const Setup& setup)
      : id_(setup.node["id"].text()),
        title_(setup.node["title"].text()),
        hint_(setup.node.text_or("hint", "")),
        credits_(setup.node["credits"].number()),
        patterns_(setup.node.texts_of("files")) {
    if (patterns_.empty() && contains(id_, "."))
      setup.node["id"].fail(
          "name the question alone, such as 2c: the text is read from its `why`.");
    const auto has_this_id = [&](const spec::Node& check) {
      return check.text_or("id", check["kind"].text()) == id_;
    };
    if (std::ranges::count_if(setup.part.checks, has_this_id) > 1 || id_ == "data" ||
        std::ranges::count(setup.part.questions, id_, &spec::Question::id) > 0)
      setup.node["id"].fail("another question or check has this id. Choose a new one.");
  }

  double credits() const override { return credits_; }

  void judge(const Evidence& evidence, result::Part& marks) const override {
    result::Item item{id_, Status::Review, 0, credits_, "a marker's question"};
    result::Finding finding{"for-a-marker", fmt::format("A marker will judge {}: {}", id_, title_)};
    if (patterns_.empty() && evidence.sheet.file_doubt())
      return hold_for_doubt(*evidence.sheet.file_doubt(), {item}, marks);
    const bool is_there = patterns_.empty() ? find_text(evidence, item, finding)
                                            : find_files(evidence, item, finding, marks);
    if (!is_there) {
      item = {id_, Status::Failed, 0, credits_, "no answer"};
      finding.code = patterns_.empty() ? "missing-answer" : "missing-file";
      finding.message = patterns_.empty()
                            ? fmt::format("No answer to {}: it goes under `why`.", id_)
                            : fmt::format("There is no {} for {}.", join(patterns_, " or "), id_);
      finding.hint = hint_;
    }
    record(marks, item, finding);
  }

  void solve(const AnswerSheet& /*model*/,
             std::vector<result::Solution>& solutions) const override {
    solutions.push_back({id_, title_, {}, "judged by a marker"});
    if (!hint_.empty()) solutions.back().steps = {hint_};
  }

 private:
  bool find_text(const Evidence& evidence, result::Item& item, result::Finding& finding) const {
    const AnswerSheet& sheet = evidence.sheet;
    const bool has_values = std::ranges::any_of(
        evidence.part.questions,
        [&](const spec::Question& question) { return question.id.starts_with(id_ + "."); });
    auto answer = sheet.answers().find(id_ + ".why");
    if (!answer && !has_values) answer = sheet.answers().find(id_);
    if (!answer) answer = sheet.unreadable_near(id_ + ".why");
    finding.file = sheet.file();
    if (!answer) return false;
    finding.line = answer->line;
    item.why = answer->text;
    return true;
  }

  bool find_files(const Evidence& evidence, result::Item& item, result::Finding& finding,
                  result::Part& marks) const {
    OwnWork work(evidence.assignment, evidence.submission);
    std::vector<std::string> files;
    std::ranges::copy_if(
        evidence.submission.files, std::back_inserter(files), [&](const fs::path& file) {
          return is_asked_for(file) && is_worked_on(evidence.submission, file, work);
        });
    for (size_t i = 0; i < std::min(files.size(), kMostShownFiles); ++i)
      show(evidence.submission, files[i], marks);
    if (files.empty()) files = fallback_files(evidence, work);
    if (files.empty()) return false;
    finding.file = files.front();
    item.remark = join(files, ", ");
    return true;
  }

  std::vector<std::string> fallback_files(const Evidence& evidence, OwnWork& work) const {
    std::vector<std::string> files;
    for (const OwnFile& file : work.documents_for(&evidence.part)) files.push_back(file.path);
    for (const fs::path& file : evidence.submission.files) {
      const bool is_likely =
          submission::has_extension(file, ".md|.rst|.txt|.xlsx") || resembles(file);
      if (is_likely && file != evidence.sheet.file() && file.filename() != "CMakeLists.txt" &&
          std::ranges::count(files, file.string()) == 0 &&
          is_worked_on(evidence.submission, file, work))
        files.push_back(file);
    }
    return files;
  }

  bool resembles(const fs::path& file) const {
    return std::ranges::any_of(patterns_, [&](const fs::path& pattern) {
      const bool has_stem = std::ranges::any_of(pattern.stem().string(), is_letter);
      return (has_stem && submission::holds_stem(file.filename(), pattern)) ||
             (pattern.has_extension() &&
              submission::has_extension(file, lower(pattern.extension().string())));
    });
  }

  static bool is_worked_on(const submission::Submission& submission, const fs::path& file,
                           OwnWork& work) {
    if (fs::file_size(submission.root / file) == 0 || work.is_handed_out(file)) return false;
    if (!submission::has_extension(file, ".md|.txt")) return true;
    const Texts texts = work.read({file});
    return texts.sheets.empty() || !trim(work.without_handout(texts.sheets.front())).empty();
  }

  bool is_asked_for(const fs::path& file) const {
    return std::ranges::any_of(patterns_, [&](const std::string& pattern) {
      return fnmatch(pattern.c_str(), file.filename().c_str(), FNM_CASEFOLD) == 0;
    });
  }

  static void show(const submission::Submission& submission, const std::string& file,
                   result::Part& marks) {
    size_t bytes = fs::file_size(submission.root / file);
    for (const result::Picture& picture : marks.pictures) {
      if (picture.file == file) return;
      bytes += picture.bytes.size();
    }
    if (bytes > kMostShownBytes) return;
    const std::string content = submission.read(file);
    const std::string media_type = submission::inspect_image(content).media_type;
    if (!media_type.empty()) marks.pictures.push_back({file, media_type, content});
  }

  std::string id_;
  std::string title_;
  std::string hint_;
  double credits_;
  std::vector<std::string> patterns_;
};

using spec::kRequired;
using spec::Shape;

const Registration kKind(
    {.name = "manual",
     .description = "A marker judges a written answer or a file.",
     .settings =
         {{"id", Shape::Text, "The answer is read from this question's `why` in the answers file.",
           kRequired},
          {"title", Shape::Text, "The title tells students what is asked for.", kRequired},
          {"credits", Shape::Number, "The check is worth this many credits.", kRequired},
          {"files", spec::list_of(Shape::Text),
           "Files that match these names or patterns are judged instead of a written answer."},
          {"hint", Shape::Text, "The hint says what a good answer contains.", spec::kSecret}},
     .on_files = make_check<ManualCheck>});

}  // namespace
}  // namespace warpmark::checks::manual_kind
