#include "marking/benchmark/output/captions.hpp"

#include <algorithm>
#include <set>
#include <string>

#include "models/units.hpp"
#include "support/text.hpp"

namespace warpmark::benchmark {
namespace {

constexpr std::string_view kHostWords = "host|cpu|h";
constexpr std::string_view kDeviceWords = "device|dev|gpu|card|gerät|geraet|d";
constexpr std::string_view kTimeWords =
    "time|times|t|runtime|duration|elapsed|took|in|zeit|laufzeit|dauer";
constexpr std::string_view kNeutralWords =
    "copy|copying|memcpy|cuda|transfer|array|data|result|back|execution|launch|launches|at|for|of|"
    "phase|section|übertragung|Übertragung|kopie|kopieren";

bool is_part_of_word(char c) { return is_letter(c) || static_cast<unsigned char>(c) >= 0x80; }

/// Returns lower-case words without articles. "HostToDevice" and "H2D" are three words each.
std::vector<std::string> caption_words(std::string_view given) {
  std::string text(given);
  for (const char* arrow : {"<->", "<=>", "↔"}) text = replace_all(text, arrow, " and ");
  for (const char* arrow : {"->", "=>", "→"}) text = replace_all(text, arrow, " to ");
  for (const char* arrow : {"<-", "←"}) text = replace_all(text, arrow, " from ");
  text = replace_all(replace_all(replace_all(text, "/", " per "), "+", " and "), "2", " 2 ");
  // The s in "time(s)" is a unit, but the s in "kernel(s)" and "GPU's" is not.
  for (const char* word : {"ime", "IME", "eit"})
    text = replace_all(text, std::string(word) + "(s)", std::string(word) + " s");
  std::string spaced;
  for (size_t i = 0; i < text.size(); ++i) {
    const char last = i == 0 ? ' ' : text[i - 1];
    if (is_letter(last) && (text.compare(i, 3, "(s)") == 0 || text.compare(i, 2, "'s") == 0))
      i += 2;
    if (i >= text.size()) break;
    const bool starts_word = last >= 'a' && text[i] >= 'A' && text[i] <= 'Z' && text[i] != 'B';
    if (starts_word) spaced += ' ';
    spaced += is_part_of_word(text[i]) || is_digit(text[i]) ? text[i] : ' ';
  }
  std::vector<std::string> words = split_words(lower(spaced));
  std::erase_if(words, [](const std::string& word) { return is_one_of(word, "the|der|dem"); });
  return words;
}

class Phrase {
 public:
  Phrase() = default;
  explicit Phrase(std::string_view text) : words_(caption_words(text)) {
    while (at_ < words_.size()) {
      size_t taken = read_unit();
      if (taken == 0) taken = read_direction();
      if (taken == 0) taken = read_share();
      at_ += taken == 0 ? read_word() : taken;
    }
  }

  bool is_blank() const { return words_.empty(); }

  void add(const Phrase& other) {
    sections.insert(other.sections.begin(), other.sections.end());
    shares.insert(other.shares.begin(), other.shares.end());
    time_units.insert(time_units.end(), other.time_units.begin(), other.time_units.end());
    names_a_rate |= other.names_a_rate;
    is_known &= other.is_known;
  }

  std::set<Section> sections;
  std::set<Caption::Share> shares;
  std::vector<double> time_units;
  bool names_a_rate = false;
  bool is_known = true;

 private:
  std::string word(size_t ahead) const {
    return at_ + ahead < words_.size() ? words_[at_ + ahead] : "";
  }

  /// Each read function returns the number of words that it consumed.
  size_t read_unit() {
    const std::array<std::pair<std::string, size_t>, 4> spellings{{{word(0) + word(1) + word(2), 3},
                                                                   {word(0) + "/" + word(1), 2},
                                                                   {word(0) + word(1), 2},
                                                                   {word(0), 1}}};
    for (const auto& [spelling, count] : spellings) {
      const std::optional<models::Unit> unit = models::parse_unit(spelling);
      const bool is_time = unit && unit->dimension == models::kTime && unit->scale <= 1;
      if (!is_time && !(unit && unit->dimension == models::kBandwidth)) continue;
      // The "second" in "ticks per second" is not the unit of a time.
      if (is_time && at_ > 0 && is_one_of(words_[at_ - 1], "per|pro")) return count;
      if (is_time) time_units.push_back(unit->scale);
      names_a_rate |= !is_time;
      return count;
    }
    return 0;
  }

  size_t read_direction() {
    const auto is_place = [&](size_t ahead) {
      return is_one_of(word(ahead), kHostWords) || is_one_of(word(ahead), kDeviceWords);
    };
    const size_t link = is_place(0) ? 1 : 0;
    const bool is_to =
        is_one_of(word(link), "to|hto|dto|nach|zu|zum|zur") || (word(link) == "2" && link == 1);
    if (!is_place(link + 1) || !(is_to || is_one_of(word(link), "from|von|vom"))) return 0;
    sections.insert(is_to == is_one_of(word(link + 1), kDeviceWords) ? kUpload : kDownload);
    return link + 2;
  }

  size_t read_share() {
    if (!is_one_of(word(0), "per|pro|je|each|single")) return 0;
    const bool is_launch = is_one_of(word(1), "launch|kernel");
    if (!is_launch && !is_one_of(word(1), "iteration|iter|repetition|rep|call|wiederholung|aufruf"))
      return 0;
    shares.insert(is_launch ? Caption::OneLaunch : Caption::OneIteration);
    if (is_launch) sections.insert(kCompute);
    return 2;
  }

  size_t read_word() {
    const auto is = [&](std::string_view choices) { return is_one_of(word(0), choices); };
    if (is("upload|htod|hosttodevice")) {
      sections.insert(kUpload);
    } else if (is("download|dtoh|devicetohost")) {
      sections.insert(kDownload);
    } else if (is("kernel|kernels|compute|computation|berechnung")) {
      sections.insert(kCompute);
    } else if (is("total|all|gesamt|insgesamt|gesamtzeit")) {
      shares.insert(Caption::Total);
    } else if (is("average|averages|avg|mean|median")) {
      shares.insert(Caption::Average);
    } else if (is("bandwidth|bw|throughput|bandbreite")) {
      names_a_rate = true;
    } else {
      is_known &= is(kTimeWords) || is(kNeutralWords) || is(kHostWords) || is(kDeviceWords);
    }
    return 1;
  }

  std::vector<std::string> words_;
  size_t at_ = 0;
};

/// Splits the text between two numbers into the first number's words and the second's.
std::pair<std::string_view, std::string_view> parts_of(std::string_view gap) {
  const size_t cut = std::min(gap.find_first_of(",;|)\t"), gap.find("  "));
  if (cut != std::string_view::npos) return {gap.substr(0, cut), gap.substr(cut)};
  return {gap.find_first_of(":=") == std::string_view::npos ? gap : "", ""};
}

/// "Total time per launch" and "average per launch" both mean one launch.
Caption::Share share_of(const Phrase& own, const Phrase& title) {
  if (!own.is_known || own.names_a_rate || own.shares.empty()) return Caption::Unstated;
  const Caption::Share share = *own.shares.rbegin();
  const bool is_qualified = !title.shares.empty() && *title.shares.rbegin() != Caption::Total;
  if (share == Caption::Total) return is_qualified ? Caption::Average : share;
  return share;
}

/// Finds the gap that names a number's section. Several names in a line must precede their numbers.
std::optional<size_t> naming_gap(const std::vector<Phrase>& gaps, const Phrase& whole_line,
                                 size_t number) {
  const bool is_one = whole_line.sections.size() == 1;
  if (!is_one && !gaps.back().sections.empty()) return std::nullopt;
  for (size_t gap = number + 1; gap-- > 0;) {
    if (!gaps[gap].sections.empty()) return gap;
  }
  return is_one && !gaps.back().sections.empty() ? std::optional(gaps.size() - 1) : std::nullopt;
}

}  // namespace

std::vector<Caption> captions_of(const CaptionedLine& line) {
  const std::vector<Phrase> gaps(line.gaps.begin(), line.gaps.end());
  Phrase whole_line;
  for (const Phrase& gap : gaps) whole_line.add(gap);
  const Phrase title(line.title);
  std::vector<Caption> captions;
  Phrase lead;
  for (size_t i = 0; i < line.columns.size(); ++i) {
    // In a row of bare numbers, the words before the first number apply to all.
    if (!gaps[i].is_blank()) lead = i == 0 ? gaps[0] : Phrase(parts_of(line.gaps[i]).second);
    const Phrase column(line.columns[i]);
    Phrase own = i + 2 == gaps.size() ? gaps.back() : Phrase(parts_of(line.gaps[i + 1]).first);
    own.add(column);
    own.add(lead);
    Caption& caption = captions.emplace_back();
    caption.share = share_of(own, title);
    // A unit among the words after a number more often belongs to the next number.
    Phrase before = column;
    before.add(lead);
    caption.time_units = before.time_units;
    caption.names_a_rate = before.names_a_rate;

    const std::optional<size_t> gap = naming_gap(gaps, whole_line, i);
    if (!gap && !whole_line.sections.empty()) continue;
    const bool is_by_column = !column.sections.empty();
    const Phrase& name = gap ? gaps[*gap] : (is_by_column ? column : title);
    if (name.sections.size() != 1) continue;
    caption.section = *name.sections.begin();
    caption.place =
        gap ? std::pair(line.number, *gap) : std::pair(line.title_number, is_by_column ? i : 0);
    caption.is_plain = name.is_known && own.is_known && gaps[i].is_known;
  }
  return captions;
}

}  // namespace warpmark::benchmark
