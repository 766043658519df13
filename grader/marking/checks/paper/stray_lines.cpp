#include "marking/checks/paper/stray_lines.hpp"

#include <algorithm>

#include "marking/checks/paper/blank_form.hpp"
#include "marking/checks/paper/given_answers.hpp"
#include "submission/answers/answer_comments.hpp"
#include "submission/answers/lists.hpp"
#include "submission/names.hpp"
#include "support/text.hpp"

namespace warpmark::checks {
namespace {

bool is_about_the_student(const std::string& path) {
  return std::ranges::any_of(submission::plain_words(path), [](const std::string& word) {
    return is_one_of(word,
                     "name|names|student|students|id|author|authors|group|team|partner|email|date|"
                     "course|assignment|matriculation|matrikelnummer");
  });
}

bool states_a_number(const std::string& text) {
  return std::ranges::any_of(submission::plain_words(text),
                             [](const std::string& word) { return is_digit(word[0]); });
}

std::string field_of_path(const std::string& path) { return path.substr(path.rfind('.') + 1); }

class StraySearch {
 public:
  explicit StraySearch(const spec::Assignment& assignment)
      : form_(form_of(assignment)), printed_(assignment) {}

  std::vector<StrayLine> in(std::string_view bytes) {
    const submission::Answers answers = submission::read_answers(bytes, form_);
    for (const auto& [path, value] : answers.values) {
      if (!submission::is_placeholder(value.text)) add_value(path, value);
    }
    for (const auto& [path, comment] : submission::read_comments(bytes, form_)) {
      const auto value = answers.values.find(path);
      if ((value == answers.values.end() || submission::is_placeholder(value->second.text)) &&
          !submission::is_placeholder(replace_all(comment.text.substr(1), ":", " ")) &&
          !printed_.has_comment(comment.text))
        add(comment, ids_near(path));
    }
    std::ranges::stable_sort(strays_, {}, &StrayLine::line);
    return std::move(strays_);
  }

 private:
  void add_value(const std::string& path, const submission::Answer& value) {
    const auto holds_it = [&](const std::string& id) {
      return (path + ".").starts_with(lower(id) + ".");
    };
    if (field_of_path(path) == "why") {
      // A choice or a list may be given in words, but a quantity needs a number.
      std::set<std::string> ids = ids_near(path);
      if (!states_a_number(value.text))
        std::erase_if(ids,
                      [&](const auto& id) { return std::ranges::count(form_.blocks, id) == 0; });
      add(value, ids);
    } else if (std::ranges::none_of(form_.ids, holds_it)) {
      if (!is_about_the_student(path) && !printed_.has_field(path)) add(value, ids_near(path));
    } else if (value.contradicted) {
      // A second value may be that of a question whose heading was left out.
      add(value, ids_by(field_of_path, path));
    }
  }

  std::set<std::string> ids_near(const std::string& path) const {
    const std::set<std::string> ids = ids_by(label_of_id, path);
    return ids.empty() ? std::set(form_.ids.begin(), form_.ids.end()) : ids;
  }

  std::set<std::string> ids_by(std::string (*part)(const std::string&),
                               const std::string& path) const {
    std::set<std::string> ids;
    for (const std::string& id : form_.ids) {
      if (submission::label_of(part(id)) == submission::label_of(part(path))) ids.insert(id);
    }
    return ids;
  }

  /// A marker needs only the first few lines for the same answers.
  void add(const submission::Answer& line, const std::set<std::string>& ids) {
    constexpr int kMostAlike = 20;
    if (++alike_[ids] <= kMostAlike) strays_.push_back({line.line, ids});
  }

  submission::Form form_;
  BlankForm printed_;
  std::map<std::set<std::string>, int> alike_;
  std::vector<StrayLine> strays_;
};

}  // namespace

std::vector<StrayLine> stray_lines(std::string_view bytes, const spec::Assignment& assignment) {
  return StraySearch(assignment).in(bytes);
}

}  // namespace warpmark::checks
