#include "submission/answers/answers.hpp"

#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <set>

#include "submission/answers/answer_comments.hpp"
#include "submission/answers/lists.hpp"
#include "support/text.hpp"

namespace warpmark::submission {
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
  const size_t comment = std::min(line.find(" #"), line.find("\t#"));
  // The # of "lane #5" starts no comment.
  const size_t colon = line.find(':');
  const bool is_number_sign = colon < comment && comment != std::string_view::npos &&
                              leading_digits(line.substr(comment + 2)) > 0 &&
                              std::none_of(line.begin() + colon, line.begin() + comment, is_digit);
  return trim(is_number_sign ? line : line.substr(0, comment));
}

/// Turns "Block Size" and "block-size" into "block_size", and "Part 1a)" into "1a".
std::string normal_key(std::string_view text) {
  std::string key = lower(text);
  std::erase_if(key, [](char c) { return contains("\"'()*`", {&c, 1}); });
  key = join(split_words(replace_all(key, "-", " ")), "_");
  for (const std::string_view word : {"part", "question"}) {
    const size_t number = word.size() + (key.starts_with(std::string(word) + "_") ? 1 : 0);
    if (key.starts_with(word) && key.size() > number && is_digit(key[number])) key.erase(0, number);
  }
  const size_t field = key.rfind('.') + 1;
  if (key.substr(field) == "width") return key.substr(0, field) + "x";
  if (key.substr(field) == "height") return key.substr(0, field) + "y";
  if (key.size() == 3 && is_digit(key[0]) && !is_digit(key[1]) && is_letter(key[2]))
    key.erase(1, 1);
  return key.ends_with('.') ? key.substr(0, key.size() - 1) : key;
}

/// Makes "5.block_size" equal "5 blocksize", and "single" equal "single precision".
std::string spelling_of(std::string_view path) {
  std::string key = replace_all(normal_key(path), "_precision", "");
  for (size_t i = key.size(); i-- > 1;) {
    if (contains("._", key.substr(i, 1)) && !is_digit(key[i + 1])) key.erase(i, 1);
  }
  return key;
}

class AnswerReader {
 public:
  explicit AnswerReader(const Form& form) {
    for (const std::string& id : form.ids) {
      ids_.insert(normal_key(id));
      const auto [spelling, is_new] = spellings_.try_emplace(spelling_of(id), normal_key(id));
      if (!is_new && spelling->second != normal_key(id)) spelling->second.clear();
      questions_.insert(normal_key(id.substr(0, id.find('.'))));
    }
    for (const std::string& id : form.blocks) blocks_.insert(normal_key(id));
  }

  Answers read(std::string_view bytes) {
    if (bytes.size() > kMostAnswersBytes) return {.is_too_large = true};
    const std::string text = replace_all(decode_text(bytes), "\u00A0", " ");
    for (const std::string& line : split(text, '\n')) {
      ++line_number_;
      const std::string plain = as_yaml(line);
      const std::string_view content = without_comment(plain);
      if (!content.empty() && content != "---" && content != "..." && !content.starts_with("```"))
        read_line(indentation(line), with_plain_key(indentation(line), content));
      const std::string_view comment = trim(std::string_view(plain).substr(content.size()));
      if (comment.starts_with('#') && !levels_.empty() && !line.starts_with('#'))
        comments_.emplace(levels_.back().path, Answer{std::string(comment), line_number_});
    }
    close_block();
    return std::move(answers_);
  }

  const Comments& comments() const { return comments_; }

 private:
  struct Level {
    size_t indent = 0;
    std::string path;
    bool has_value = false;
    bool is_folded = false;
  };

  struct Block {
    std::string path;
    int line = 0;
    std::vector<std::string> lines;
    /// The block's first line is below its key but not indented further.
    bool is_flush = false;
  };

  /// Rewrites "## Question 1a", "**1a**" and "1a) 9.6" to the key "1a:", and "* x" to "- x".
  std::string as_yaml(const std::string& line) const {
    std::string plain = replace_all(std::string(trim(line)), ":**", "**:");
    if (plain.starts_with("* ")) plain[0] = '-';
    if (indentation(line) > 0 || plain.empty()) return plain;
    const bool is_heading = plain.starts_with("##");
    std::vector<std::string> words =
        split_words(plain.substr(std::min(plain.find_first_not_of('#'), plain.size())));
    if (words.size() > 1 && is_one_of(normal_key(words[0]), "question|part"))
      words.erase(words.begin());
    if (words.empty()) return plain;
    const std::string key = normal_key(is_heading ? replace_all(words[0], ":", "") : words[0]);
    if (!questions_.contains(key) || (is_whole_number(key) && !is_heading)) return plain;
    if (words.size() == 1 || (is_heading && !words[0].ends_with(':'))) return key + ":";
    const bool has_value =
        is_heading || (plain[0] != '#' && (words[0].ends_with(')') || words[1] == "="));
    return has_value ? key + ": " + join({words.begin() + 1, words.end()}, " ") : plain;
  }

  /// Respells the key of "single = 3" or "blocksize: 3" as the form does. Below an answer or a
  /// reason, or if the answer is already given, the line is working and stays unchanged.
  std::string with_plain_key(size_t indent, std::string_view content) const {
    const size_t end = content.find_first_of(":=");
    const std::string above = levels_.empty() ? "" : levels_.back().path;
    const bool is_below = (ids_.contains(above) || above.ends_with("why")) &&
                          (indent > levels_.back().indent || !levels_.back().has_value);
    if (end == std::string_view::npos || is_below) return std::string(content);
    const std::string key(content.substr(0, end));
    const std::string question = above.substr(0, above.find('.')) + ".";
    for (const std::string& lead : {std::string(), question}) {
      const auto id = spellings_.find(spelling_of(lead + key));
      if (id == spellings_.end() || !contains(id->second, ".") || !id->second.starts_with(lead) ||
          answers_.values.contains(id->second))
        continue;
      return id->second.substr(lead.size()) + ":" + std::string(content.substr(end + 1));
    }
    return std::string(content);
  }

  bool is_in_block(size_t indent, std::string_view content) const {
    const bool is_deeper = indent > levels_.back().indent;
    const bool is_item = content.starts_with("- ");
    const bool may_go_on = is_deeper || block_->lines.empty() || block_->is_flush;
    const size_t colon = content.find(':');
    const std::string key = normal_key(content.substr(0, colon).substr(is_item ? 2 : 0));
    if (colon == std::string_view::npos) {
      const bool is_heading = questions_.contains(key) || lower(content).starts_with("question");
      return is_deeper || is_item || (!is_heading && (may_go_on || !is_letter(content[0])));
    }
    const std::string& path = block_->path;
    const std::string question = path.substr(0, path.find('.'));
    if (is_prose(key) || key.ends_with(".why") || ids_.contains(question + "." + key)) return false;
    // A key such as "1:" may number a row.
    if (ids_.contains(key) || questions_.contains(key))
      return is_deeper && (std::ranges::all_of(key, is_digit) || !is_digit(key[0]));
    return is_deeper || (may_go_on && (key.empty() || !is_digit(key[0]) || is_item));
  }

  static bool is_prose(const std::string& key) {
    static const std::set<std::string> keys{"why",  "because", "reason",      "reasoning",
                                            "note", "comment", "explanation", "working"};
    return keys.contains(key);
  }

  void close_block() {
    if (block_) store_text(block_->path, join(block_->lines, "\n"), block_->line);
    block_.reset();
  }

  void read_line(size_t indent, std::string_view content) {
    if (block_ && is_in_block(indent, content)) {
      if (block_->lines.empty()) block_->is_flush = indent <= levels_.back().indent;
      block_->lines.emplace_back(content);
      return;
    }
    if (block_) levels_.back().has_value = !block_->lines.empty();
    close_block();
    const size_t colon = content.find(':');
    const bool is_entry = colon != std::string_view::npos && colon > 0;
    const bool under_prose =
        !levels_.empty() && levels_.back().path.ends_with("why") && indent > levels_.back().indent;
    const bool is_item = content.starts_with("- ") && !is_entry;
    if (under_prose || (!levels_.empty() && (is_item || continues(indent, content)))) {
      Answer& answer =
          answers_.values.try_emplace(levels_.back().path, Answer{"", line_number_}).first->second;
      const bool is_prose = under_prose || levels_.back().is_folded;
      answer.text.append(answer.text.empty() ? ""
                         : is_prose          ? " "
                                             : "\n")
          .append(content.substr(is_item ? 2 : 0));
      levels_.back().has_value = true;
      return;
    }
    if (content.starts_with("- ")) content = trim(content.substr(2));
    std::string key = normal_key(content.substr(0, content.find(':')));
    if (is_entry && key == "variant" && !ids_.contains(key) && indent == 0) {
      answers_.variant = {label_of(content.substr(content.find(':'))), line_number_};
      return;
    }
    if (is_prose(key) && !levels_.empty() && !ids_.contains(key) &&
        !ids_.contains(levels_[0].path + "." + key))
      key = "why";
    close_levels(indent, key);
    const std::string parent = levels_.empty() ? "" : levels_.back().path;
    if (!is_entry) {
      answers_.unreadable.emplace(parent, Answer{std::string(content), line_number_});
      return;
    }
    const std::string_view value = trim(content.substr(content.find(':') + 1));
    levels_.push_back({indent, parent.empty() ? key : parent + "." + key, !value.empty(),
                       value.starts_with('>') && value.size() <= 2});
    store(levels_.back().path, value);
  }

  /// A line may continue the value above it, as "Result: 9.6" does below a line of working.
  bool continues(size_t indent, std::string_view content) const {
    const Level& level = levels_.back();
    const bool is_answer = ids_.contains(level.path);
    const size_t colon = content.find(':');
    if (colon == std::string_view::npos || colon == 0) {
      const bool is_heading = is_letter(content[0]) && is_whole_number(normal_key(content));
      if (is_answer && !is_heading && (!level.has_value || content.starts_with('='))) return true;
      return indent > level.indent && (level.has_value || !is_letter(content[0]));
    }
    const std::string key = normal_key(content.substr(0, colon));
    const std::string question = level.path.substr(0, level.path.find('.'));
    return is_answer && level.has_value && indent > level.indent && !is_prose(key) &&
           !key.ends_with(".why") && !ids_.contains(key) && !questions_.contains(key) &&
           !ids_.contains(question + "." + key);
  }

  /// Questions start with a digit and fields with a letter, so wrong indentation is tolerated.
  void close_levels(size_t indent, const std::string& key) {
    const auto names_question = [&](const std::string& path) {
      return !path.empty() &&
             (is_digit(path[0]) || questions_.contains(path.substr(0, path.find('.'))));
    };
    const bool is_field = !levels_.empty() && ids_.contains(levels_[0].path + "." + key);
    if (names_question(key) && !is_field) levels_.clear();
    // After a line such as "1a.single: 3", further fields are those of 1a.
    if (!levels_.empty() && levels_[0].has_value && names_question(levels_[0].path)) {
      const std::string question = levels_[0].path.substr(0, levels_[0].path.find('.'));
      if (key == "why" || ids_.contains(question + "." + key))
        levels_ = {{levels_[0].indent, question}};
    }
    const auto is_question = [&] {
      return levels_.size() == 1 && !levels_[0].has_value && names_question(levels_[0].path);
    };
    const auto is_axis = [&] {
      return key.size() == 1 && indent > levels_.back().indent && !levels_.back().has_value;
    };
    while (!levels_.empty() && !is_question() && !is_axis()) levels_.pop_back();
  }

  void store(const std::string& path, std::string_view value) {
    const bool is_blank = value.empty() || contains("|-|+>->+", value);
    if (blocks_.contains(path)) {
      block_ = {path, line_number_};
      if (!is_blank) block_->lines.emplace_back(value);
      return;
    }
    if (is_blank) return;
    if (value.front() == '{' ||
        (contains("\"'", value.substr(0, 1)) && value.back() == value.front())) {
      try {
        return store_node(path, YAML::Load(std::string(value)), 0);
      } catch (const YAML::Exception&) {
        if (value.front() == '{') {
          answers_.unreadable.emplace(path, Answer{std::string(value), line_number_});
          return;
        }
      }
    }
    store_text(path, std::string(value), line_number_);
  }

  void store_node(const std::string& path, const YAML::Node& node, int depth) {
    if (node.IsScalar()) return store_text(path, node.Scalar(), line_number_);
    if (blocks_.contains(path)) return store_text(path, YAML::Dump(node), line_number_);
    if (node.IsSequence())
      return store_text(path, join(node.as<std::vector<std::string>>(), ", "), line_number_);
    if (depth > kMostNesting) throw YAML::Exception(node.Mark(), "nested too deeply");
    for (const auto& entry : node)
      store_node(path + "." + normal_key(entry.first.Scalar()), entry.second, depth + 1);
  }

  void store_text(const std::string& path, const std::string& text, int line) {
    if (text.empty() || text == "~" || lower(text) == "null") return;
    const auto [entry, is_new] = answers_.values.try_emplace(path, Answer{text, line});
    if (!is_new && entry->second.text != text) entry->second.contradicted = true;
  }

  std::set<std::string> ids_;
  std::map<std::string, std::string> spellings_;
  std::set<std::string> questions_;
  std::set<std::string> blocks_;
  Answers answers_;
  Comments comments_;
  std::optional<Block> block_;
  std::vector<Level> levels_;
  int line_number_ = 0;
};

}  // namespace

std::optional<Answer> Answers::find(const std::string& path) const {
  for (const std::string& key : {lower(path), normal_key(path)}) {
    if (const auto whole = values.find(key); whole != values.end()) return whole->second;
  }
  std::optional<Answer> joined;
  const std::string prefix = lower(path) + ".";
  for (auto part = values.lower_bound(prefix);
       part != values.end() && part->first.starts_with(prefix); ++part) {
    if (part->first.ends_with(".why")) continue;
    if (!joined) joined = {"", part->second.line};
    const std::string key = part->first.substr(prefix.size());
    joined->text.append(joined->text.empty() ? "" : "\n").append(key + ": " + part->second.text);
    joined->contradicted |= part->second.contradicted;
  }
  if (const auto unit = values.find(prefix + "unit"); joined && unit != values.end())
    joined->text =
        replace_all(joined->text, "unit: " + unit->second.text, "") + " " + unit->second.text;
  return joined;
}

Answers read_answers(std::string_view bytes, const Form& form) {
  return AnswerReader(form).read(bytes);
}

Comments read_comments(std::string_view bytes, const Form& form) {
  AnswerReader reader(form);
  reader.read(bytes);
  return reader.comments();
}

}  // namespace warpmark::submission
