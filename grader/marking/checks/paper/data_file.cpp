#include "marking/checks/paper/data_file.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "marking/checks/paper/build_folders.hpp"
#include "marking/checks/paper/file_names.hpp"
#include "marking/checks/paper/own_work.hpp"
#include "submission/candidates.hpp"
#include "submission/formats/csv.hpp"
#include "submission/names.hpp"
#include "support/text.hpp"

namespace warpmark::checks {
namespace {

using submission::Naming;

/// A header line alone has fewer digits than this.
constexpr ptrdiff_t kDigitsOfSomeData = 12;
/// A command line, or the log of one run, has fewer numbers than this.
constexpr int kNumbersOfASeries = 10;

int count_numbers(std::string_view text) {
  int count = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    const bool goes_on = i > 0 && (is_digit(text[i - 1]) || text[i - 1] == '.');
    count += is_digit(text[i]) && !goes_on ? 1 : 0;
  }
  return count;
}

/// A line such as "2d.single: 3.3" has two numbers, and would pass for a row of data.
std::string without_answers(const std::string& text) {
  std::vector<std::string> lines = split(text, '\n');
  for (std::string& line : lines) {
    const std::vector<std::string> words = split_words(line);
    if (!words.empty() && words[0].ends_with(':') &&
        words[0].find_first_not_of("0123456789:") != std::string::npos)
      line.clear();
  }
  return join(lines, "\n");
}

struct DataCandidate {
  Measurements data;
  Naming naming = Naming::Other;
  std::string label;

  bool is_headed() const { return data.match != Measurements::ByPosition; }
  auto rank() const {
    return std::tuple(naming != Naming::Exact, !is_headed(), naming,
                      data.state != Measurements::Read);
  }
};

/// A spreadsheet keeps more digits than the CSV file that was saved from it.
bool is_same_data(const Measurements& a, const Measurements& b) {
  const auto is_near = [](const auto& p, const auto& q) {
    return p.x == q.x && std::abs(p.y - q.y) <= 0.005 * std::abs(p.y);
  };
  return std::ranges::equal(a.series, b.series, [&](const auto& one, const auto& other) {
    return std::ranges::equal(one.second.points, other.second.points, is_near);
  });
}

class DataSearch {
 public:
  DataSearch(const spec::Assignment& assignment, const spec::Part& part,
             const submission::Submission& submission)
      : assignment_(assignment),
        part_(part),
        table_(*part.table),
        files_(with_build_folders(submission)),
        built_(files_.files.begin() + std::ssize(submission.files), files_.files.end()),
        work_(assignment, files_) {}

  Measurements find() {
    for (const OwnFile& file : work_.texts_like(table_.file)) {
      const bool is_aside = built_.contains(file.path) || submission::is_called_old(file.path);
      look_into(file, is_aside ? Naming::Leftover : submission::naming_of(file.path, table_.file));
    }
    std::ranges::stable_sort(candidates_, {}, &DataCandidate::rank);
    if (!candidates_.empty() && candidates_[0].naming <= Naming::Similar) return best();
    bool has_named_document = false;
    for (const OwnFile& file : work_.documents_for(&part_)) {
      const bool is_named = plot_owner(file.path, assignment_) == &part_;
      const bool is_closed = file.kind == submission::FileKind::Closed;
      if (is_closed || !is_named) doubt(file.path, "is nothing that warpmark reads data from");
      has_named_document |= is_closed && table_owner(file.path, assignment_) == &part_;
    }
    if (!candidates_.empty() && !has_named_document) return best();
    for (const auto& [pattern, loose] : loose_numbers_) {
      if (loose.count >= kNumbersOfASeries)
        doubt(loose.file, "holds numbers in a form that warpmark does not read");
    }
    if (doubts_.empty()) return absent_;
    return {Measurements::Unclear, first_doubted_,
            "The data may be here: " + submission::some_of(doubts_) + "."};
  }

 private:
  void doubt(const fs::path& file, const std::string& problem) {
    if (doubts_.empty()) first_doubted_ = file;
    doubts_.push_back(file.string() + " " + problem);
  }

  void look_into(const OwnFile& file, Naming naming) {
    const spec::Part* owner = data_owner(file.path, assignment_);
    if (naming == Naming::Exact) owner = &part_;
    if (owner != &part_) naming = std::max(naming, Naming::Other);
    const Texts texts = work_.read(file);
    if (!texts.problem.empty() && naming == Naming::Exact) {
      candidates_.push_back({{Measurements::Unclear, file.path, "The file " + texts.problem + "."},
                             naming,
                             file.path});
    } else if (!texts.problem.empty() && (owner ? owner == &part_ : naming != Naming::Leftover)) {
      doubt(file.path, texts.problem);
    }
    const bool has_several = texts.sheets.size() > 1;
    for (size_t i = 0; i < texts.sheets.size(); ++i) {
      const std::string label = has_several
                                    ? fmt::format("{} (sheet {})", file.path.string(), i + 1)
                                    : file.path.string();
      std::string text = owner == &part_ ? texts.sheets[i] : work_.without_handout(texts.sheets[i]);
      if (file.path.filename() == assignment_.answers_file) text = without_answers(text);
      // A workbook that is named after one table may hold the others too.
      weigh({{.file = file.path}, naming, label}, text,
            has_several && owner != &part_ ? nullptr : owner);
    }
  }

  Measurements::Match best_match_elsewhere(const submission::Csv& csv) const {
    Measurements::Match best = Measurements::ByPosition;
    for (const spec::Part& other : assignment_.parts) {
      if (other.table && &other != &part_)
        best = std::max(best, read_measurements(*other.table, "", csv).match);
    }
    return best;
  }

  submission::Csv own_table_in(const std::string& text) const {
    submission::Csv whole = submission::read_csv(text);
    std::vector<submission::Csv> own;
    bool is_shared = false;
    for (submission::Csv& csv : whole.stacked_tables()) {
      const Measurements::Match match = read_measurements(table_, "", csv).match;
      const Measurements::Match elsewhere = best_match_elsewhere(csv);
      is_shared |= elsewhere > match;
      if (match > elsewhere) own.push_back(std::move(csv));
    }
    return is_shared && own.size() == 1 ? std::move(own.front()) : std::move(whole);
  }

  /// The headings assign a table to a part, and the file's name breaks ties.
  void weigh(DataCandidate found, const std::string& text, const spec::Part* owner) {
    const submission::Csv csv = own_table_in(text);
    found.data = read_measurements(table_, found.data.file, csv);
    const bool is_named = owner == &part_;
    if (is_named && found.is_headed()) return candidates_.push_back(std::move(found));
    const Measurements::Match elsewhere = best_match_elsewhere(csv);
    const bool has_rows = found.data.state != Measurements::Empty &&
                          (found.naming == Naming::Exact || csv.is_table());
    if (found.data.match > elsewhere ||
        (is_named && has_rows && elsewhere == Measurements::ByPosition))
      return candidates_.push_back(std::move(found));
    if (is_named ? std::ranges::count_if(text, is_digit) >= kDigitsOfSomeData
                 : (!owner || found.is_headed()) && found.data.match == elsewhere && csv.is_table())
      return doubt(found.label, "holds numbers that could not be assigned to the columns");
    const fs::path file = found.data.file;
    if (elsewhere == Measurements::ByPosition &&
        (!owner || mentions(file, part_, assignment_) || is_named))
      add_loose_numbers(file, text);
    if (is_named && found.naming <= Naming::Similar && absent_.state == Measurements::Missing)
      absent_ = {Measurements::Empty, found.data.file};
  }

  /// Files whose names differ only in their numbers may hold a run each, so they count together.
  void add_loose_numbers(const fs::path& file, const std::string& text) {
    const int count = count_numbers(text);
    if (count == 0 || submission::holds_stem(file.filename(), assignment_.answers_file)) return;
    std::string pattern = file;
    std::erase_if(pattern, is_digit);
    const auto [entry, is_first] = loose_numbers_.try_emplace(pattern, LooseNumbers{file});
    // Each further file counts one more number, since its name gives its x.
    entry->second.count += count + (is_first ? 0 : 1);
  }

  /// Returns the likeliest candidate, or Unclear if another is about as likely and differs.
  Measurements best() {
    DataCandidate& first = candidates_.front();
    std::vector<fs::path> rivals{first.label};
    for (const DataCandidate& other : candidates_) {
      const bool is_serious =
          other.naming == Naming::Exact ||
          (other.naming <= std::max(first.naming, Naming::Similar) &&
           other.data.state == Measurements::Read && other.is_headed() >= first.is_headed());
      if (is_serious && !is_same_data(first.data, other.data)) rivals.emplace_back(other.label);
      if (other.data.line_of_x.size() > first.data.line_of_x.size()) {
        first.data.guess.add(Guess::Points, fmt::format("{} was taken, and {} holds more points",
                                                        first.label, other.label));
      }
    }
    if (rivals.size() == 1) return std::move(candidates_.front().data);
    result::Finding finding = several_candidates(rivals);
    finding.file = first.data.file;
    return {.state = Measurements::Unclear, .file = first.data.file, .doubt = finding};
  }

  const spec::Assignment& assignment_;
  const spec::Part& part_;
  const spec::Table& table_;
  submission::Submission files_;
  std::set<fs::path> built_;
  OwnWork work_;
  struct LooseNumbers {
    fs::path file;
    int count = 0;
  };
  /// Numbers in files without a table are counted here, keyed by the path without its digits.
  std::map<std::string, LooseNumbers> loose_numbers_;
  std::vector<DataCandidate> candidates_;
  std::vector<std::string> doubts_;
  std::string first_doubted_;
  Measurements absent_{Measurements::Missing, table_.file};
};

}  // namespace

Measurements find_data(const spec::Assignment& assignment, const spec::Part& part,
                       const submission::Submission& submission) {
  return DataSearch(assignment, part, submission).find();
}

}  // namespace warpmark::checks
