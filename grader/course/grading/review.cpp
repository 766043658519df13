#include "course/grading/review.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "course/grading/course.hpp"
#include "course/grading/deadlines.hpp"
#include "marking/report/wording.hpp"
#include "submission/file_kind.hpp"
#include "support/error.hpp"
#include "support/interrupt.hpp"
#include "support/text.hpp"

namespace warpmark::grading {
namespace {

using gradebook::Credits;
using gradebook::Entry;
using gradebook::Override;
using gradebook::Target;

/// Longer answers are cut off in a result, so equal texts prove nothing.
constexpr size_t kLongestComparedAnswer = 900;

/// Returns what equal cases have in common, or "" if the finding is about the content of a file.
std::string likeness_of(const result::Finding& finding, const Question::Case& open, bool is_item) {
  if (finding.code == gradebook::kOverrideOutdated) return "";
  if (!is_item)
    return finding.items.empty() ? join({finding.code, finding.message, open.so_far}, "\n") : "";
  const bool is_typed = submission::has_extension(finding.file, ".yaml|.yml") &&
                        !open.answer.empty() && open.answer.size() < kLongestComparedAnswer;
  return is_typed
             ? join({finding.code, finding.expected, join(split_words(open.answer), " ")}, "\n")
             : "";
}

void add_matter(Question::Case& open, const std::string& sentence) {
  open.matter = trim(open.matter + " " + sentence);
}

class Queue {
 public:
  void add(const Entry& entry, const Standing& standing) {
    const result::Result& result = standing.result;
    if (standing.needs_penalty)
      case_of({Target::Penalty}, entry, result).matter = penalty_matter(entry, standing);
    for (const Override& earlier : standing.reopened) {
      Question::Case& open = case_of(earlier.target, entry, result);
      add_matter(open, fmt::format("{} ({})", outdated_text(earlier, result), earlier.who));
      if (earlier.target.kind == Target::Total) open.so_far = Credits::of(result.score()).text();
    }
    for (const result::Part& part : result.parts) {
      if (standing.student.raw_score) break;
      for (const auto* list : {&part.reviews, &part.not_run}) {
        for (const result::Finding& finding : *list) add(entry, result, part, finding);
      }
    }
    for (const gradebook::Regrade& regrade : standing.regrades) {
      if (regrade.answer.empty()) add(entry, result, regrade);
    }
  }

  /// Doubts about the files come first, since the other decisions may depend on them.
  std::vector<Question> in_order(const result::ClassResult& heading) {
    std::ranges::sort(questions_, {}, [&](const Question& question) {
      const Target& target = question.target;
      const auto part =
          std::ranges::find(heading.parts, target.part, &result::ClassResult::PartHeading::id);
      return std::tuple(target.kind != Target::Files, part - heading.parts.begin(), target.kind,
                        target.item);
    });
    return questions_;
  }

 private:
  void add(const Entry& entry, const result::Result& result, const result::Part& part,
           const result::Finding& finding) {
    if (finding.code == kUnclearFiles) {
      case_of({Target::Files}, entry, result).matter = finding.message;
      return;
    }
    const std::string id = finding.items.size() == 1 ? finding.items.front() : "";
    const auto item = std::ranges::find(part.items, id, &result::Item::id);
    const bool is_item = item != part.items.end();
    Question::Case& open = case_of(
        is_item ? Target{Target::Item, part.id, id} : Target{Target::Part, part.id}, entry, result);
    const bool is_reopened = finding.code == gradebook::kOverrideOutdated;
    const bool may_be_alike = open.matter.empty() || !open.likeness.empty();
    add_matter(open, is_reopened ? finding.hint : finding.message);
    if (!finding.file.empty()) open.place = entry.folder / report::place_of(finding);
    // Answers are alike only if the finding quotes them, or if they consist of their reasoning.
    const bool is_quoted = !finding.observed.empty() || finding.code == "for-a-marker";
    if (is_item)
      open.answer =
          trim(fmt::format("{}\n{}", is_quoted ? finding.observed : item->remark, item->why));
    if (!is_item && !is_reopened) open.so_far = Credits::of(part.score()).text();
    const std::string likeness =
        may_be_alike && (is_quoted || !is_item) ? likeness_of(finding, open, is_item) : "";
    open.likeness = likeness.empty() ? "" : open.likeness + likeness;
    if (is_item && open.answer.empty()) open.answer = item->remark;
  }

  void add(const Entry& entry, const result::Result& result, const gradebook::Regrade& regrade) {
    Target target = gradebook::total_of(result);
    try {
      target = gradebook::target_named(regrade.question, result);
    } catch (const UsageError&) {
      // The spec no longer has the question, so the request stands under the total.
    }
    Question::Case& open = case_of(target, entry, result);
    add_matter(open, fmt::format("The student asks for a regrade of {}: {}", regrade.question,
                                 regrade.request));
    open.likeness.clear();
    open.is_regrade = true;
  }

  Question::Case& case_of(const Target& target, const Entry& entry, const result::Result& result) {
    auto question = std::ranges::find(questions_, target, &Question::target);
    if (question == questions_.end())
      question = questions_.insert(question, {target, most_of(target, result).value_or(Credits{})});
    if (question->cases.empty() || question->cases.back().id != entry.id)
      question->cases.push_back({.id = entry.id,
                                 .name = entry.name,
                                 .place = entry.folder,
                                 .version = version_of(entry)});
    return question->cases.back();
  }

  std::vector<Question> questions_;
};

bool is_named(const Target& target, const std::string& name) {
  return target.name() == name || target.item == name;
}

void check_name(const Course& course, const std::string& name) {
  if (course.run().entries.empty()) return;
  const result::Result result = course.raw_result_of(course.run().entries.front());
  for (const result::Part& part : result.parts) {
    const bool may_lack_items = part.status() == result::Status::NotRun;
    if (may_lack_items || std::ranges::count(part.items, name, &result::Item::id) > 0) return;
  }
  gradebook::target_named(name, result);
}

Credits credits_of(const Decision& decision, const Target& target, Credits most) {
  if (target.kind == Target::Files) {
    if (decision.credits == "accept") return {};
    throw UsageError("`files` takes no credits. Write accept, or withdraw.");
  }
  const auto credits = Credits::parse(decision.credits);
  if (credits && *credits <= most) return *credits;
  throw UsageError(fmt::format("'{}' cannot be given for {}. Write a number from 0 to {}.",
                               printable(decision.credits), target.name(), most.text()));
}

void refuse_if_covered(const Target& target, const std::vector<Override>& in_force,
                       const result::Result& result) {
  for (const Override& other : in_force) {
    if (other.target.covers(target) && most_of(other.target, result)) {
      throw UsageError(
          fmt::format("{} would count for nothing while {} is overridden. Withdraw that first.",
                      target.name(), other.target.name()));
    }
  }
}

/// Returns nothing if the decision is already in force, as when a sheet is read a second time.
std::optional<Override> override_for(const Course& course, const Decision& decision,
                                     const std::string& who) {
  const Entry& entry = course.entry_of(decision.student);
  expect_whole_team(entry, decision.student);
  if (!decision.version.empty() && lower(decision.version) != version_of(entry)) {
    throw UsageError(fmt::format(
        "the work of {} has changed since this sheet was written. Empty this row's credits, and "
        "decide on the new work.",
        entry.id));
  }
  const std::vector<Override> in_force = course.overrides_of(entry);
  const result::Result result = course.raw_result_of(entry);
  Override made{.hand_in = entry.id,
                .who = printable(who, 200),
                .when = gradebook::now_text(),
                .why = printable(trim(decision.why)),
                .submission_hash = entry.hash,
                .recipe = decision.recipe};
  if (made.why.empty()) throw UsageError("an override needs a reason. Say why.");
  const bool withdraws = decision.credits == "withdraw";
  const auto by_name = std::ranges::find_if(
      in_force, [&](const Override& other) { return other.target.name() == decision.question; });
  // An override can be withdrawn even if the spec no longer has its question.
  made.target = withdraws && by_name != in_force.end()
                    ? by_name->target
                    : gradebook::target_named(decision.question, result);
  made.out_of = most_of(made.target, result).value_or(Credits{});
  const auto earlier = std::ranges::find(in_force, made.target, &Override::target);
  if (withdraws) {
    if (earlier != in_force.end()) return made;
    throw UsageError(fmt::format("{} has no override of {}. `warpmark history` lists them.",
                                 entry.id, made.target.name()));
  }
  made.credits = credits_of(decision, made.target, made.out_of);
  const auto substance = [](const Override& each) {
    return std::tie(each.credits, each.why, each.out_of, each.submission_hash, each.recipe);
  };
  if (earlier != in_force.end() && substance(*earlier) == substance(made)) return std::nullopt;
  refuse_if_covered(made.target, in_force, result);
  return made;
}

}  // namespace

/// The leading letter keeps a spreadsheet from reading the version as a number.
std::string version_of(const Entry& entry) { return "v" + entry.hash.substr(0, 10); }

std::vector<Question> open_questions(const Entry& entry, const Standing& standing) {
  Queue queue;
  queue.add(entry, standing);
  return queue.in_order({});
}

std::vector<Question> review_queue(gradebook::Gradebook& book, const std::string& only) {
  const Course course(book);
  Queue queue;
  for (const Entry& entry : course.run().entries) {
    stop_if_interrupted();
    queue.add(entry, course.standing_of(entry));
  }
  std::vector<Question> questions = queue.in_order(course.run().heading);
  if (only.empty()) return questions;
  std::erase_if(questions, [&](const Question& question) {
    return !is_named(question.target, only) && question.target.part != only;
  });
  if (questions.empty()) check_name(course, only);
  return questions;
}

size_t decide(const Course& course, const std::vector<Decision>& decisions,
              const std::string& who) {
  gradebook::Gradebook& book = course.book();
  std::vector<Override> news;
  std::map<std::pair<std::string, std::string>, std::string> places;
  for (const Decision& decision : decisions) {
    try {
      const auto made = override_for(course, decision, who);
      if (!made) continue;
      const auto [first, is_first] =
          places.try_emplace({made->hand_in, made->target.name()}, decision.place);
      if (!is_first)
        throw UsageError(fmt::format("{} decides this too. Remove one.", first->second));
      news.push_back(*made);
    } catch (const UsageError& error) {
      if (decision.place.empty()) throw;
      throw UsageError(fmt::format("{}: {}", decision.place, error.what()));
    }
  }
  book.transaction([&] {
    for (const Override& made : news) {
      book.add(made);
      if (made.credits) book.answer_regrade(made.hand_in, made.target.name(), made.why, made.who);
    }
  });
  return news.size();
}

}  // namespace warpmark::grading
