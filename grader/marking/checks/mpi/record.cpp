#include "marking/checks/mpi/record.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <stdexcept>

#include "support/text.hpp"

namespace warpmark::checks::mpi {
namespace {

constexpr int kMostRanks = 4096;
constexpr size_t kMostSections = 2000;
constexpr int64_t kMostUnits = int64_t{1} << 40;

using Words = std::vector<std::string>;

/// A program's stray writes can corrupt the record.
struct Damaged : std::runtime_error {
  Damaged() : std::runtime_error("its record is damaged") {}
};

const std::string& word(const Words& words, size_t index) {
  if (index >= words.size()) throw Damaged();
  return words[index];
}

template <class Number>
Number number(const std::string& text, Number least, Number most, int base = 10) {
  Number value = 0;
  const char* end = text.data() + text.size();
  const auto [rest, error] = std::from_chars(text.data(), end, value, base);
  if (error != std::errc() || rest != end || value < least || value > most) throw Damaged();
  return value;
}

uint64_t hexadecimal(const std::string& text) { return number<uint64_t>(text, 0, UINT64_MAX, 16); }
int whole(const std::string& text) { return number(text, -1, INT32_MAX); }

std::string rest_of(const Words& words) {
  return printable(join({words.begin() + 1, words.end()}, " "), 200);
}

/// Section 0 holds what a rank does before the harness's first section.
class RankReader {
 public:
  RankReader(Record& record, int rank, int ranks,
             const std::function<trace::SourceLine(uint64_t)>& line_at)
      : record_(record), rank_(rank), ranks_(ranks), line_at_(line_at) {}

  void read(const Words& words) {
    const std::string& verb = word(words, 0);
    if (verb == "start" || verb == "section") return begin(words);
    if (!is_in_section_) throw Damaged();
    if (verb == "end") {
      is_in_section_ = false;
      ++section().ranks_ended;
    } else if (verb == "call") {
      call_ = static_cast<int>(section().calls.size());
      section().calls.push_back(
          {printable(word(words, 1), 60), word(words, 2), line_at_(hexadecimal(word(words, 3)))});
    } else if (verb == "untraced") {
      record_.gap = "it uses " + rest_of(words);
    } else if (verb == "work") {
      add({Step::Work, call_, {}, number<int64_t>(word(words, 1), 0, kMostUnits)});
    } else if (!read_post(words) && !read_wait(words) && !read_end(words) && !read_mishap(words)) {
      throw Damaged();
    }
  }

 private:
  Section& section() { return record_.sections[sections_ - 1]; }
  void add(Step step) { section().steps[rank_].push_back(std::move(step)); }
  int rank_in(const std::string& text) const { return number(text, kAny, ranks_ - 1); }

  void begin(const Words& words) {
    is_in_section_ = true;
    call_ = 0;
    indices_.clear();
    if (++sections_ > kMostSections) throw Damaged();
    if (sections_ <= record_.sections.size()) return;
    record_.sections.push_back({.size = number(word(words, 1), 1, ranks_)});
    section().steps.resize(ranks_);
    for (size_t i = 2; i < words.size(); ++i) {
      const Words halves = split(words[i], '=');
      const std::string& text = word(halves, 1);
      double value = 0;
      std::from_chars(text.data(), text.data() + text.size(), value);
      section().values.emplace_back(printable(halves[0], 60), value);
    }
  }

  /// Skips the operations of earlier sections and those on MPI_PROC_NULL.
  std::vector<int> operations_in(const Words& words, size_t count = SIZE_MAX) const {
    std::vector<int> found;
    for (size_t i = 1; i < words.size() && i <= count; ++i) {
      if (const auto known = indices_.find(whole(words[i])); known != indices_.end())
        found.push_back(known->second);
    }
    return found;
  }

  bool read_post(const Words& words) {
    static const Words verbs{"send", "buffered", "receive", "probe", "collective"};
    const auto verb = std::ranges::find(verbs, words[0]);
    if (verb == verbs.end()) return false;
    Operation operation{static_cast<Operation::Kind>(verb - verbs.begin()), rank_, call_,
                        hexadecimal(word(words, 2))};
    if (operation.kind == Operation::Collective) {
      for (size_t i = 3; i < words.size(); ++i)
        operation.members.push_back(number(words[i], 0, ranks_ - 1));
    } else {
      operation.peer = rank_in(word(words, 3));
      operation.tag = whole(word(words, 4));
      operation.bytes = number<int64_t>(word(words, 5), 0, kMostUnits);
      if (operation.is_send() && operation.peer == kAny) throw Damaged();
    }
    const int index = indices_[whole(words[1])] = static_cast<int>(section().operations.size());
    section().operations.push_back(std::move(operation));
    add({Step::Post, call_, {index}});
    return true;
  }

  bool read_wait(const Words& words) {
    if (words[0] == "all") {
      add({Step::WaitAll, call_, operations_in(words)});
    } else if (words[0] == "any") {
      // An unknown request is already complete, so a wait for any that includes one never blocks.
      if (operations_in(words).size() == words.size() - 1)
        add({Step::WaitAny, call_, operations_in(words)});
    } else if (words[0] == "detach") {
      add({Step::Detach, call_});
    } else if (words[0] == "stuck") {
      section().stalls.push_back({rank_, call_, operations_in(words)});
    } else {
      return false;
    }
    return true;
  }

  bool read_end(const Words& words) {
    static const Words verbs{"", "done", "freed", "cancelled"};
    const auto verb = std::ranges::find(verbs, words[0]);
    if (verb == verbs.end()) return false;
    for (const int index : operations_in(words, 1)) {
      Operation& operation = section().operations[index];
      operation.fate = static_cast<Operation::Fate>(verb - verbs.begin());
      if (words.size() > 2) {
        operation.source = rank_in(words[2]);
        operation.source_tag = whole(word(words, 3));
      }
      if (operation.fate != Operation::Freed) add({Step::Done, call_, {index}});
    }
    return true;
  }

  bool read_mishap(const Words& words) {
    if (words[0] == "error") {
      section().mishaps.push_back({Mishap::Error, rank_, call_, 0, rest_of(words)});
      return true;
    }
    if (words[0] == "early") {
      trace::SourceLine used_at;
      for (size_t i = 3; i < words.size() && used_at.line == 0; ++i)
        used_at = line_at_(hexadecimal(words[i]));
      for (const int owner : operations_in(words, 1)) {
        section().mishaps.push_back({Mishap::EarlyUse, rank_, call_,
                                     section().operations[owner].call,
                                     printable(word(words, 2), 20), used_at});
      }
      return true;
    }
    if (words[0] != "changed" && words[0] != "shared") return false;
    if (const std::vector<int> owners = operations_in(words); !owners.empty()) {
      section().mishaps.push_back(
          {words[0] == "changed" ? Mishap::ChangedBuffer : Mishap::SharedBuffer, rank_, call_,
           section().operations[owners.back()].call});
    }
    return true;
  }

  Record& record_;
  int rank_;
  int ranks_;
  const std::function<trace::SourceLine(uint64_t)>& line_at_;
  size_t sections_ = 0;
  bool is_in_section_ = false;
  int call_ = 0;
  /// This maps the tracer's ids to indices into Section::operations.
  std::map<int, int> indices_;
};

void read_ranks(const std::map<std::string, std::string>& reports,
                const std::function<trace::SourceLine(uint64_t)>& line_at, Record& record) {
  int ranks = 0;
  for (const auto& [name, text] : reports) {
    if (!name.starts_with("mpi.") || text.empty()) continue;
    Words lines = split(text, '\n');
    // The last piece is empty, or is a partial line if the rank was killed while writing.
    lines.pop_back();
    if (text.ends_with("\nfull\n")) {
      record.gap = "it makes more MPI calls than can be recorded";
      lines.resize(lines.size() - std::min<size_t>(lines.size(), 3));
    }
    if (lines.empty()) continue;
    if (ranks == 0) ranks = number(word(split_words(lines[0]), 1), 1, kMostRanks);
    RankReader reader(record, number(name.substr(4), 0, ranks - 1), ranks, line_at);
    for (const std::string& line : lines) reader.read(split_words(line));
  }
}

}  // namespace

std::string Section::describe() const {
  Words shown;
  for (const auto& [name, value] : values) shown.push_back(fmt::format("{} = {}", name, value));
  return "With " + counted(size, "rank") + (shown.empty() ? "" : " (" + join(shown, ", ") + ")");
}

std::string describe(const Call& call) {
  if (call.where.line == 0) return call.name;
  return fmt::format("{} ({}:{})", call.name, call.where.file, call.where.line);
}

Record read_record(const std::map<std::string, std::string>& reports,
                   const std::function<trace::SourceLine(uint64_t)>& line_at) {
  Record record;
  try {
    read_ranks(reports, line_at, record);
  } catch (const Damaged& damage) {
    return {{}, damage.what()};
  }
  if (record.sections.empty()) record.gap = "it left no record of MPI calls";
  if (record.sections.size() > 1) record.sections.erase(record.sections.begin());
  for (Section& section : record.sections) match(section);
  return record;
}

}  // namespace warpmark::checks::mpi
