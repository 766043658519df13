#include "intake/answers.hpp"

#include <yaml-cpp/yaml.h>

#include <algorithm>

#include "support/text.hpp"

namespace warpmark::intake {
namespace {

constexpr size_t kTabWidth = 8;
constexpr int kMostNesting = 8;

size_t indentation(std::string_view line) {
  size_t width = 0;
  for (const char c : line.substr(0, line.find_first_not_of(" \t")))
    width += c == '\t' ? kTabWidth - width % kTabWidth : 1;
  return width;
}

std::string_view without_comment(std::string_view line) {
  if (trim(line).starts_with('#')) return {};
  return trim(line.substr(0, std::min(line.find(" #"), line.find("\t#"))));
}

/// "Block Size" and "block-size" are "block_size"; "Part 1a)" is "1a".
std::string normal_key(std::string_view text) {
  std::string key = lower(text);
  std::erase_if(key, [](char c) { return contains("\"'()", {&c, 1}); });
  key = join(split_words(replace_all(key, "-", " ")), "_");
  if (key.starts_with("part")) key.erase(0, key.starts_with("part_") ? 5 : 4);
  if (key == "width" || key == "height") return key == "width" ? "x" : "y";
  if (key.size() == 3 && is_digit(key[0]) && !is_digit(key[1]) && is_letter(key[2]))
    key.erase(1, 1);
  return key.ends_with('.') ? key.substr(0, key.size() - 1) : key;
}

class AnswerReader {
 public:
  Answers read(const std::string& text) {
    for (const std::string& line : split(text, '\n')) {
      ++line_number_;
      const std::string_view content = without_comment(line);
      if (!content.empty() && content != "---" && content != "...")
        read_line(indentation(line), content);
    }
    for (const auto& [path, answer] : answers_.values) {
      if (!path.ends_with("why")) answers_.notation.learn(answer.text);
    }
    return std::move(answers_);
  }

 private:
  struct Level {
    size_t indent = 0;
    std::string path;
    bool has_value = false;
  };

  void read_line(size_t indent, std::string_view content) {
    const size_t colon = content.find(':');
    const bool is_entry = colon != std::string_view::npos && colon > 0;
    const bool under_prose =
        !levels_.empty() && levels_.back().path.ends_with("why") && indent > levels_.back().indent;
    const bool is_item = content.starts_with("- ") && !is_entry;
    if (under_prose || (!levels_.empty() && !is_entry &&
                        (is_item || (indent > levels_.back().indent && continues(content))))) {
      Answer& answer =
          answers_.values.try_emplace(levels_.back().path, Answer{"", line_number_}).first->second;
      const char* separator = is_item && !under_prose ? " x " : " ";
      answer.text.append(answer.text.empty() ? "" : separator)
          .append(content.substr(is_item ? 2 : 0));
      return;
    }
    if (content.starts_with("- ")) content = trim(content.substr(2));
    const std::string key = normal_key(content.substr(0, content.find(':')));
    close_levels(indent, key);
    const std::string parent = levels_.empty() ? "" : levels_.back().path;
    if (!is_entry) {
      answers_.unreadable.emplace(parent, Answer{std::string(content), line_number_});
      return;
    }
    const std::string_view value = trim(content.substr(content.find(':') + 1));
    levels_.push_back({indent, parent.empty() ? key : parent + "." + key, !value.empty()});
    store(levels_.back().path, value);
  }

  /// Whether a line without a key carries on the value above it.
  bool continues(std::string_view content) const {
    return levels_.back().has_value || !is_letter(content[0]);
  }

  /// Questions start with a digit and their fields with a letter, so slips of indentation between
  /// the two do no harm.
  void close_levels(size_t indent, const std::string& key) {
    if (!key.empty() && is_digit(key[0])) levels_.clear();
    const auto is_question = [&] {
      return levels_.size() == 1 && !levels_[0].has_value && !levels_[0].path.empty() &&
             is_digit(levels_[0].path[0]);
    };
    const auto is_axis = [&] {
      return key.size() == 1 && indent > levels_.back().indent && !levels_.back().has_value;
    };
    while (!levels_.empty() && !is_question() && !is_axis()) levels_.pop_back();
  }

  void store(const std::string& path, std::string_view value) {
    if (value.empty() || contains("|-|+>->+", value)) return;
    if (contains("{\"'", value.substr(0, 1))) {
      try {
        return store_node(path, YAML::Load(std::string(value)), 0);
      } catch (const YAML::Exception&) {
        answers_.unreadable.emplace(path, Answer{std::string(value), line_number_});
        return;
      }
    }
    store_text(path, std::string(value));
  }

  void store_node(const std::string& path, const YAML::Node& node, int depth) {
    if (node.IsScalar()) return store_text(path, node.Scalar());
    if (node.IsSequence())
      return store_text(path, join(node.as<std::vector<std::string>>(), " x "));
    if (depth > kMostNesting) throw YAML::Exception(node.Mark(), "nested too deeply");
    for (const auto& entry : node)
      store_node(path + "." + normal_key(entry.first.Scalar()), entry.second, depth + 1);
  }

  void store_text(const std::string& path, const std::string& text) {
    if (text.empty() || text == "~" || lower(text) == "null") return;
    const auto [entry, is_new] = answers_.values.try_emplace(path, Answer{text, line_number_});
    if (!is_new && entry->second.text != text) entry->second.contradicted = true;
  }

  Answers answers_;
  std::vector<Level> levels_;
  int line_number_ = 0;
};

}  // namespace

std::optional<Answer> Answers::find(const std::string& path) const {
  const auto whole = values.find(lower(path));
  if (whole != values.end()) return whole->second;
  std::optional<Answer> joined;
  const std::string prefix = lower(path) + ".";
  for (auto part = values.lower_bound(prefix);
       part != values.end() && part->first.starts_with(prefix); ++part) {
    if (joined) {
      joined->text.append(" x ").append(part->second.text);
    } else {
      joined = part->second;
    }
  }
  return joined;
}

Answers read_answers(std::string_view bytes) {
  return AnswerReader().read(replace_all(decode_text(bytes), "\u00A0", " "));
}

}  // namespace warpmark::intake
