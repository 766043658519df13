#include "marking/report/class_statistics.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <set>

#include "support/text.hpp"

namespace warpmark::report {
namespace {

using result::Finding;
using result::Status;

constexpr size_t kMostWrongValues = 3;
constexpr double kSameValue = 0.01;

struct Tally : std::map<std::string, size_t> {
  std::string commonest() const {
    const auto best = std::ranges::max_element(*this, {}, &value_type::second);
    return best == end() ? "" : best->first;
  }
};

struct Answers {
  size_t students = 0;
  Tally expected;
  Tally codes;
};

struct Question {
  PassRate rate;
  std::map<std::string, Answers> wrong;
};

struct Value {
  explicit Value(const std::string& text) {
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    is_number = error == std::errc{};
    rest = end;
  }
  bool is_near(const Value& other) const {
    return rest == other.rest && std::abs(number - other.number) <= kSameValue * std::abs(number);
  }
  double number = 0;
  bool is_number = false;
  /// The text after the number is a unit, or the rest of a block shape.
  std::string rest;
};

void count(PassRate& rate, Status status) {
  ++(status == Status::Passed   ? rate.passed
     : status == Status::Failed ? rate.failed
                                : rate.undecided);
}

void note_wrong_value(Question& question, const result::Item& item, const result::Part& part) {
  if (item.status != Status::Failed || !Value(item.remark).is_number) return;
  Answers& answers = question.wrong[item.remark];
  ++answers.students;
  for (const Finding& finding : part.findings) {
    const size_t index = std::ranges::find(finding.items, item.id) - finding.items.begin();
    if (index == finding.items.size()) continue;
    ++answers.codes[finding.code];
    // A finding that explains several answers lists their right values in the same order.
    const std::vector<std::string> expected = split(finding.expected, ';');
    if (expected.size() == finding.items.size())
      ++answers.expected[std::string(trim(expected[index]))];
  }
}

std::vector<WrongValue> commonest_values(const Question& question) {
  std::vector<const std::pair<const std::string, Answers>*> given;
  given.reserve(question.wrong.size());
  for (const auto& entry : question.wrong) given.push_back(&entry);
  std::ranges::stable_sort(given, std::greater(),
                           [](auto* entry) { return entry->second.students; });
  std::vector<Value> centres;
  std::vector<WrongValue> groups;
  for (const auto* entry : given) {
    const auto& [text, answers] = *entry;
    const Value value(text);
    const size_t index =
        std::ranges::find_if(centres, [&](const Value& centre) { return centre.is_near(value); }) -
        centres.begin();
    if (index == centres.size()) {
      centres.push_back(value);
      groups.push_back({text, 0, answers.expected.commonest(), answers.codes.commonest()});
    }
    groups[index].students += answers.students;
  }
  std::erase_if(groups, [](const WrongValue& group) { return group.students < 2; });
  std::ranges::stable_sort(groups, std::greater(), &WrongValue::students);
  groups.resize(std::min(groups.size(), kMostWrongValues));
  for (WrongValue& group : groups)
    group.casts_doubt = group.students >= 3 && 2 * group.students >= question.rate.passed;
  return groups;
}

class Counter {
 public:
  void add(const result::Part& part) {
    std::vector<Question>& questions = questions_[part.id];
    for (const result::Item& item : part.items) {
      auto question = std::ranges::find(questions, item.id,
                                        [](const Question& known) { return known.rate.item; });
      if (question == questions.end())
        question = questions.insert(question, Question{PassRate{part.id, item.id}});
      count(question->rate, item.status);
      note_wrong_value(*question, item, part);
    }
    std::set<std::string> seen;
    for (const Finding& finding : part.findings) {
      auto& [students, messages] = findings_[{part.id, finding.code}];
      students += seen.insert(finding.code).second ? 1 : 0;
      ++messages[finding.message];
    }
  }

  void add_rates(const PassRate& whole_part, size_t class_size, std::vector<PassRate>& rates) {
    rates.push_back(whole_part);
    for (const Question& question : questions_[whole_part.part]) {
      PassRate& rate = rates.emplace_back(question.rate);
      // A part that was not run at all has no items.
      rate.undecided = class_size - std::min(class_size, rate.passed + rate.failed);
      rate.wrong_values = commonest_values(question);
    }
  }

  std::vector<CommonFinding> findings() const {
    std::vector<CommonFinding> all;
    all.reserve(findings_.size());
    for (const auto& [key, tally] : findings_)
      all.push_back({key.first, key.second, tally.first, tally.second.commonest()});
    std::ranges::stable_sort(all, std::greater(), &CommonFinding::students);
    return all;
  }

 private:
  std::map<std::string, std::vector<Question>> questions_;
  /// The map gives the number of students and their messages, by part and code.
  std::map<std::pair<std::string, std::string>, std::pair<size_t, Tally>> findings_;
};

std::string first_open_matter(const result::Result& result) {
  for (const auto list : {&result::Part::not_run, &result::Part::reviews}) {
    for (const result::Part& part : result.parts) {
      if ((part.*list).empty()) continue;
      const Finding& finding = (part.*list).front();
      return fmt::format("Part {}: {} {}", part.id, finding.message, finding.observed);
    }
  }
  return "";
}

}  // namespace

ClassStatistics statistics_of(const result::ClassResult& marks) {
  ClassStatistics statistics;
  Counter counter;
  for (const result::Student& student : marks.students) {
    const result::Result result = marks.result_of(student);
    for (const result::Part& part : result.parts) counter.add(part);
    if (student.score) {
      statistics.scores.push_back(*student.score);
    } else {
      statistics.open_matters[student.id] = first_open_matter(result);
    }
  }
  std::ranges::sort(statistics.scores);
  for (size_t i = 0; i < marks.parts.size(); ++i) {
    PassRate whole_part{marks.parts[i].id};
    for (const result::Student& student : marks.students)
      count(whole_part, student.parts.at(i).status);
    counter.add_rates(whole_part, marks.students.size(), statistics.rates);
  }
  statistics.findings = counter.findings();
  return statistics;
}

}  // namespace warpmark::report
