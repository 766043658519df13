#include "marking/benchmark/output/printed.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "support/text.hpp"

namespace warpmark::benchmark {
namespace {

/// The figures are at the start or the end of the output, and debug prints may fill the middle.
constexpr size_t kLinesAtEachEnd = 150;
constexpr size_t kMostLineLength = 2000;
constexpr size_t kLongestUnit = 24;

struct Span {
  size_t begin = 0;
  size_t end = 0;
};

bool is_word_character(char c) { return is_letter(c) || is_digit(c); }

std::string without_colours(std::string_view text) {
  std::string plain;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] != '\x1B') {
      plain += text[i] == '\r' ? '\n' : text[i];
      continue;
    }
    while (i < text.size() && !is_letter(text[i])) ++i;
  }
  return plain;
}

std::string as_label(std::string_view text) {
  std::string label = lower(text);
  for (const char* arrow : {"->", "=>", "→", "➜", "⇒"}) label = replace_all(label, arrow, "to");
  std::erase_if(label, [](char c) { return !is_word_character(c); });
  return label;
}

size_t digits_at(std::string_view line, size_t at) {
  return at >= line.size() ? 0 : leading_digits(line.substr(at));
}

size_t read_number(std::string_view line, size_t at, Dialect dialect, PrintedNumber& number) {
  // A point that does not group thousands is a decimal point in every dialect.
  const std::string_view decimal_marks = dialect == Dialect::DecimalComma ? ",." : ".";
  const std::string_view group_marks =
      std::array{"", ",'_ ", ".' "}.at(static_cast<size_t>(dialect));
  std::string plain(line.substr(at, digits_at(line, at)));
  at += plain.size();
  for (const bool may_group = plain.size() <= 3 && plain[0] != '0';
       may_group && digits_at(line, at + 1) == 3 && contains(group_marks, line.substr(at, 1));
       at += 4) {
    plain += line.substr(at + 1, 3);
  }
  const size_t decimals =
      at < line.size() && contains(decimal_marks, line.substr(at, 1)) ? digits_at(line, at + 1) : 0;
  if (decimals > 0) {
    plain.append(".").append(line.substr(at + 1, decimals));
    at += decimals + 1;
  }
  int exponent = 0;
  if (at + 1 < line.size() && (line[at] == 'e' || line[at] == 'E')) {
    const size_t sign = line[at + 1] == '+' || line[at + 1] == '-' ? 1 : 0;
    if (const size_t digits = digits_at(line, at + 1 + sign); digits > 0 && digits <= 3) {
      exponent = std::stoi(std::string(line.substr(at + 1, sign + digits)));
      at += 1 + sign + digits;
    }
  }
  std::from_chars(plain.data(), plain.data() + plain.size(), number.value);
  number.value *= std::pow(10.0, exponent);
  // An integer may have been truncated rather than rounded.
  number.precision =
      std::pow(10.0, exponent - static_cast<int>(decimals)) * (decimals == 0 ? 1 : 0.5);
  // A number beyond the range of a double is treated as a printed "inf".
  if (!std::isfinite(number.value) || !std::isfinite(number.precision)) {
    number.value = HUGE_VAL;
    number.precision = 0;
  }
  return at;
}

size_t unit_length(std::string_view text) {
  for (size_t length = std::min(text.size(), kLongestUnit); length > 0; --length) {
    const bool ends_word = length == text.size() || !is_word_character(text[length]);
    const bool is_trimmed = (is_word_character(text[length - 1]) || text[length - 1] == '%') &&
                            !contains(" _.:", text.substr(0, 1));
    if (ends_word && is_trimmed && models::parse_unit(text.substr(0, length))) return length;
  }
  return 0;
}

size_t read_unit(std::string_view line, size_t at, PrintedNumber& number) {
  const size_t start = std::min(line.find_first_not_of(" \t[(", at), line.size());
  const size_t length = unit_length(line.substr(start));
  // In "1.5 GB/s=20" the unit labels the next number.
  const std::string_view after = trim(line.substr(start + length));
  if (length == 0 || (after.starts_with('=') && line.substr(start + length).starts_with('=')))
    return at;
  number.unit_text = line.substr(start, length);
  number.unit = models::parse_unit(number.unit_text);
  return start + length;
}

void find_loose_units(std::string_view text, std::vector<std::string>& units) {
  const std::string plain = replace_all(replace_all(std::string(text), "b_s", "b/s"), "B_s", "B/s");
  for (size_t at = 0; at < plain.size(); ++at) {
    const bool starts_word =
        at == 0 || !is_letter(plain[at - 1]) || (plain[at] <= 'Z' && plain[at - 1] >= 'a');
    const size_t length =
        starts_word && is_letter(plain[at]) ? unit_length(std::string_view(plain).substr(at)) : 0;
    if (length == 0) continue;
    if (models::parse_unit(plain.substr(at, length))->dimension == models::kBandwidth)
      units.push_back(plain.substr(at, length));
    at += length;
  }
}

std::vector<Span> cells_of(std::string_view line) {
  const size_t separator = std::min(line.find_first_of("|;\t"), line.find(','));
  const std::string_view mark = separator != std::string_view::npos
                                    ? line.substr(separator, 1)
                                    : (contains(trim(line), "  ") ? "  " : " ");
  std::vector<Span> cells;
  for (size_t begin = 0; begin <= line.size();) {
    const size_t end = std::min(line.find(mark, begin), line.size());
    if (!trim(line.substr(begin, end - begin)).empty()) cells.push_back({begin, end});
    begin = end + mark.size();
  }
  return cells;
}

/// Columns are counted from the right, since the heading above the row names may be blank.
std::string_view heading_above(std::string_view heading, std::string_view line, size_t at) {
  const std::vector<Span> names = cells_of(heading);
  const std::vector<Span> cells = cells_of(line);
  const size_t from_right =
      std::ranges::count_if(cells, [&](Span cell) { return cell.begin > at; });
  if (names.size() < 2 || from_right >= names.size() || cells.size() > names.size() + 1) return "";
  const Span name = names[names.size() - 1 - from_right];
  return heading.substr(name.begin, name.end - name.begin);
}

/// A line is a table row if every cell has a heading, except perhaps the row's name.
bool is_row_below(std::string_view heading, std::string_view line, size_t first_number) {
  const std::vector<Span> cells = cells_of(line);
  const size_t names = cells_of(heading).size();
  return cells.size() == names || (cells.size() == names + 1 && cells[0].end <= first_number);
}

class OutputReader {
 public:
  explicit OutputReader(Dialect dialect) : dialect_(dialect) {}

  void read_line(std::string_view line) {
    const size_t first = output.numbers.size();
    std::vector<Span> spans;
    for (size_t at = 0; at < line.size();) {
      const size_t end = try_number(line, at);
      if (end > at) spans.push_back({at, end});
      at = std::max(end, at + 1);
    }
    const auto words_before = [&](size_t i) {
      const size_t begin = i == 0 ? 0 : spans[i - 1].end;
      return line.substr(begin, (i < spans.size() ? spans[i].begin : line.size()) - begin);
    };
    for (size_t i = 0; i <= spans.size(); ++i)
      find_loose_units(words_before(i), output.loose_bandwidth_units);
    std::string earlier;
    for (size_t i = 0; i < spans.size(); ++i) {
      output.numbers[first + i].labels = {
          as_label(words_before(i)), as_label(heading_above(heading_, line, spans[i].begin)),
          earlier, i + 1 == spans.size() ? as_label(words_before(i + 1)) : "", as_label(heading_)};
      earlier += as_label(words_before(i));
    }
    ++lines_;
    if (spans.empty() && !as_label(line).empty()) {
      heading_ = line;
      heading_line_ = lines_;
    }
    if (spans.empty()) return;
    CaptionedLine captioned{.number = lines_, .title = heading_, .title_number = heading_line_};
    const bool is_row = is_row_below(heading_, line, spans[0].begin);
    for (size_t i = 0; i <= spans.size(); ++i) captioned.gaps.push_back(words_before(i));
    for (const Span span : spans)
      captioned.columns.push_back(is_row ? heading_above(heading_, line, span.begin) : "");
    size_t next = first;
    for (Caption& caption : captions_of(captioned))
      output.numbers[next++].caption = std::move(caption);
  }

  PrintedOutput output;

 private:
  /// Returns where the number and its unit end, or `at` if none starts there.
  size_t try_number(std::string_view line, size_t at) {
    if (at > 0 && (is_word_character(line[at - 1]) || line[at - 1] == '_')) return at;
    const std::string word = lower(line.substr(at, 3));
    const bool is_special =
        (word == "inf" || word == "nan") && (at + 3 == line.size() || !is_letter(line[at + 3]));
    if (!is_special && !is_digit(line[at])) return at;
    PrintedNumber number{.value = word == "inf" ? HUGE_VAL : std::nan(""),
                         .line = std::string(trim(line))};
    const size_t end = is_special ? at + 3 : read_number(line, at, dialect_, number);
    number.text = line.substr(at, end - at);
    if (at > 0 && line[at - 1] == '-' &&
        (at == 1 || contains(" \t=:,;(", line.substr(at - 2, 1)))) {
      number.value = -number.value;
      number.text.insert(0, 1, '-');
    }
    const size_t unit_end = read_unit(line, end, number);
    output.numbers.push_back(std::move(number));
    return unit_end;
  }

  Dialect dialect_;
  std::string heading_;
  size_t lines_ = 0;
  size_t heading_line_ = 0;
};

}  // namespace

PrintedOutput read_output(std::string_view text, Dialect dialect) {
  const std::vector<std::string> lines = split(without_colours(text), '\n');
  OutputReader reader(dialect);
  for (size_t i = 0; i < lines.size(); ++i) {
    if (i < kLinesAtEachEnd || i + kLinesAtEachEnd >= lines.size())
      reader.read_line(std::string_view(lines[i]).substr(0, kMostLineLength));
  }
  return std::move(reader.output);
}

}  // namespace warpmark::benchmark
