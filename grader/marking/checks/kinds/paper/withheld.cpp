#include <fmt/format.h>

#include "marking/checks/registry.hpp"

namespace warpmark::checks::withheld_kind {
namespace {

class WithheldCheck : public Check {
 public:
  explicit WithheldCheck(const Setup& setup)
      : what_(setup.node["what"].text()),
        id_(setup.node.text_or("id", "")),
        credits_(setup.node.find("credits") ? setup.node["credits"].number() : 0) {}

  double credits() const override { return credits_; }

  void judge(const Evidence& evidence, result::Part& marks) const override {
    if (id_.empty()) {
      marks.notes.push_back({"not-checked", "Not checked here: " + what_});
      if (credits_ > 0)
        marks.reviews.push_back({.code = "marked-later",
                                 .message = "These credits are marked once you hand in.",
                                 .credits = credits_});
      return;
    }
    const AnswerSheet& sheet = evidence.sheet;
    auto answer = sheet.answers().find(id_);
    if (!answer) answer = sheet.unreadable_near(id_);
    if (answer) {
      return record(marks, {id_, result::Status::Review, 0, credits_, answer->text},
                    {"marked-later", "Not checked here: " + what_});
    }
    record(marks, {id_, result::Status::Failed, 0, credits_, "no answer"},
           {"missing-answer", fmt::format("No answer to {}.", id_), sheet.file()});
  }

 private:
  std::string what_;
  std::string id_;
  double credits_;
};

using spec::Shape;

const Registration kKind(
    {.name = "withheld",
     .description = "`release` writes this in place of a check that students do not get.",
     .settings = {{"what", Shape::Text, "This text tells students what is not checked.",
                   spec::kRequired},
                  {"id", Shape::Text, "The answers file must have an answer with this id."},
                  {"credits", Shape::Number,
                   "The withheld check is worth this many credits. The default is 0."}},
     .on_files = make_check<WithheldCheck>});

}  // namespace
}  // namespace warpmark::checks::withheld_kind
