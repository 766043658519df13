#include "marking/checks/paper/file_names.hpp"

#include <algorithm>

#include "submission/candidates.hpp"
#include "submission/names.hpp"
#include "support/text.hpp"

namespace warpmark::checks {
namespace {

bool says_answers(const fs::path& file, const spec::Assignment& assignment) {
  return submission::holds_stem(file.filename(), assignment.answers_file);
}

/// A numeric keyword must be the name's only number, since cameras and screenshots number files.
bool holds_keyword(const std::string& name, const std::string& keyword) {
  if (!is_whole_number(keyword))
    return contains(submission::folded(name), submission::folded(keyword));
  std::string digits = name;
  std::ranges::replace_if(
      digits, [](char c) { return !is_digit(c); }, ' ');
  const std::string_view number = trim(digits);
  return number == keyword || number == "0" + keyword;
}

}  // namespace

const spec::Part* table_owner(const fs::path& file, const spec::Assignment& assignment) {
  if (says_answers(file, assignment)) return nullptr;
  for (const fs::path& name : {file.filename(), file.parent_path()}) {
    const spec::Part* owner = nullptr;
    for (const spec::Part& part : assignment.parts) {
      // The longest match wins, since "block_size" also contains "size".
      if (part.table && submission::holds_stem(name, part.table->file) &&
          (!owner || part.table->file.size() > owner->table->file.size()))
        owner = &part;
    }
    if (owner) return owner;
  }
  return nullptr;
}

const spec::Part* data_owner(const fs::path& file, const spec::Assignment& assignment) {
  const spec::Part* owner = table_owner(file, assignment);
  if (owner || says_answers(file, assignment)) return owner;
  const std::string name = submission::folded(file.string());
  for (const spec::Part& part : assignment.parts) {
    const std::string words = "part" + submission::folded(part.id);
    const size_t at = name.find(words);
    if (part.table && at != std::string::npos && !is_digit(name[at + words.size()])) return &part;
  }
  return nullptr;
}

const spec::Part* plot_owner(const fs::path& file, const spec::Assignment& assignment) {
  const spec::Part* owner = data_owner(file, assignment);
  if (owner || says_answers(file, assignment)) return owner;
  for (const spec::Part& part : assignment.parts) {
    for (const spec::Node& check : part.checks) {
      const auto fits = [&](const std::string& word) { return holds_keyword(file.stem(), word); };
      if (check["kind"].text() == "plot" &&
          std::ranges::any_of(check.texts_of("also_called"), fits))
        return &part;
    }
  }
  return nullptr;
}

bool mentions(const fs::path& file, const spec::Part& part, const spec::Assignment& assignment) {
  std::string name = submission::folded(file.stem().string());
  // Other tables' names are removed, so that "block_size" does not count as mentioning "size".
  for (const spec::Part& other : assignment.parts) {
    if (other.table && &other != &part)
      name =
          replace_all(name, submission::folded(fs::path(other.table->file).stem().string()), " ");
  }
  std::string numbers = file.stem();
  std::ranges::replace_if(
      numbers, [](char c) { return !is_digit(c); }, ' ');
  const auto is_held = [&](const std::string& word) {
    return is_whole_number(word) ? std::ranges::count(split_words(numbers), word) > 0
                                 : contains(name, submission::folded(word));
  };
  return is_held(fs::path(part.table->file).stem()) || is_held(part.id) ||
         std::ranges::any_of(part.checks, [&](const spec::Node& check) {
           return check["kind"].text() == "plot" &&
                  std::ranges::any_of(check.texts_of("also_called"), is_held);
         });
}

}  // namespace warpmark::checks
