#include "marking/checks/paper/entries.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "marking/checks/paper/arrangement.hpp"
#include "support/text.hpp"

namespace warpmark::checks {
namespace {

using models::Numbers;
using spec::Question;

/// The slack keeps a value exactly at the tolerance right despite floating-point error.
constexpr double kSlack = 1e-9;

bool is_rounding_of(double written, double exact, int digits) {
  if (!std::isnormal(exact)) return false;
  for (; digits <= 15; ++digits) {
    const double step = std::pow(10.0, std::floor(std::log10(std::abs(exact))) - digits + 1);
    const bool on_a_step = std::abs(written / step - std::round(written / step)) < 1e-6;
    if (on_a_step) return std::abs(written - exact) <= step * (0.5 + kSlack);
  }
  return false;
}

double ratio(size_t part, size_t whole) {
  return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

Comparison compare_ticks(const std::set<size_t>& ticked, const Question& question,
                         const models::Value& key) {
  const std::vector<size_t> wanted = spec::options_in(key, question);
  const size_t right = std::ranges::count_if(wanted, [&](size_t i) { return ticked.contains(i); });
  const size_t wrong = ticked.size() - right;
  models::List taken;
  for (const size_t option : ticked) taken.items.push_back({static_cast<double>(option + 1)});
  Comparison result{1, taken};
  if (!question.several && ticked.size() == 1) result.taken = taken.items.front();
  if (right == wanted.size() && wrong == 0) return result;
  result.share = 0;
  if (question.several) {
    result.share = std::max(
        0.0, ratio(right, wanted.size()) - ratio(wrong, question.options.size() - wanted.size()));
    result.fault = fmt::format("{} missing, and {} that should not be there",
                               counted(wanted.size() - right, "option is", "options are"), wrong);
  }
  return result;
}

class EntryComparer {
 public:
  EntryComparer(const Question& question, const models::List& key,
                const spec::Assignment& assignment, const spec::Bindings* bindings)
      : question_(question),
        assignment_(assignment),
        bindings_(question.next_row ? bindings : nullptr),
        is_table_(question.kind == Question::Table),
        key_(is_table_ ? rows_of(key, question.unit.dimension)
                       : std::vector<Numbers>{numbers_of(key, question.unit.dimension)}) {
    const auto is_whole = [](double value) { return value == std::round(value); };
    // Labels, counts and sums are right or wrong; 101 is not nearly 100.
    exact_ = question.exact ||
             (question.unit.name.empty() && std::ranges::all_of(key_, [&](const Numbers& row) {
                return std::ranges::all_of(row, is_whole);
              }));
    for (const Numbers& row : key_) shape_.push_back(row.size());
  }

  const std::vector<size_t>& shape() const { return shape_; }

  Comparison compare(const Grid& grid) const {
    Comparison result = question_.any_order ? as_set(grid.front())
                        : is_table_         ? as_table(grid)
                                            : as_sequence(grid.front());
    result.taken = values_of(grid);
    return result;
  }

 private:
  bool fits(const Cell& cell, double value) const {
    const models::Unit unit = cell.unit.value_or(question_.unit);
    return unit.dimension == question_.unit.dimension &&
           (counts_as(cell.number, unit.scale, value, assignment_, exact_) ||
            (cell.unit && counts_as(cell.number, unit.binary_scale, value, assignment_, exact_)));
  }

  models::List values_of(const Grid& grid) const {
    std::vector<Numbers> rows;
    for (const Cells& cells : grid) {
      Numbers& row = rows.emplace_back();
      for (const Cell& cell : cells)
        row.push_back(cell.number * cell.unit.value_or(question_.unit).scale);
    }
    return is_table_ ? table_of(rows, question_.unit.dimension)
                     : list_of(rows.front(), question_.unit.dimension);
  }

  /// Returns the length of the longest common subsequence.
  size_t in_common(const Cells& cells, const Numbers& key) const {
    std::vector<size_t> best(key.size() + 1);
    for (const Cell& cell : cells) {
      const std::vector<size_t> before = best;
      for (size_t i = 0; i < key.size(); ++i)
        best[i + 1] = std::max({best[i], before[i + 1], before[i] + fits(cell, key[i])});
    }
    return best.back();
  }

  /// Computes the row from the student's own earlier rows. Returns nothing if most of those are
  /// wrong, since a table of zeros would otherwise earn credit.
  Numbers following(const Grid& grid, size_t row, size_t wrong, size_t seen) const {
    if (!bindings_ || row == 0 || wrong == 0 || wrong > std::max<size_t>(1, seen / 2)) return {};
    spec::Bindings bindings = *bindings_;
    spec::bind_rows_above(values_of(grid), row, bindings);
    const auto value = question_.next_row->value_if_any(bindings);
    if (!value) return {};
    const auto* list = std::get_if<models::List>(&*value);
    Numbers numbers;
    for (const auto item : list ? list->items : std::vector{models::as_quantity(*value)})
      numbers.push_back(item.value);
    return numbers;
  }

  Comparison as_set(const Cells& cells) const {
    const Numbers& key = key_.front();
    Numbers open = key;
    size_t wrong = 0;
    for (const Cell& cell : cells) {
      const auto is_it = [&](double value) { return fits(cell, value); };
      const auto found = std::ranges::find_if(open, is_it);
      if (found != open.end()) {
        open.erase(found);
      } else if (std::ranges::none_of(key, is_it)) {
        ++wrong;
      }
    }
    if (open.empty() && wrong == 0) return {1};
    const double share = ratio(key.size() - open.size(), key.size()) - ratio(wrong, key.size());
    // The cap keeps a list of everything from scoring well where nearly everything belongs.
    return {std::clamp(share, 0.0, wrong > 0 ? 0.5 : 1.0),
            {},
            fmt::format("{} missing, and {} that should not be there",
                        counted(open.size(), "entry is", "entries are"), wrong)};
  }

  Comparison as_sequence(const Cells& cells) const {
    const Numbers& key = key_.front();
    if (cells.size() != key.size()) {
      const size_t common = in_common(cells, key);
      const size_t extra = cells.size() - std::min(cells.size(), key.size());
      Comparison result{ratio(common - std::min(common, extra), key.size())};
      result.fault =
          fmt::format("it has {}, not {}", counted(cells.size(), "entry", "entries"), key.size());
      const bool has_more = common == key.size() && (extra == 1 || extra == key.size());
      if (has_more || (cells.size() == 1 && key.size() > 2)) result.doubt = result.fault;
      return result;
    }
    Comparison result;
    size_t wrong = 0;
    for (size_t i = 0; i < key.size(); ++i) {
      const auto is_it = [&](double value) { return fits(cells[i], value); };
      if (is_it(key[i]) || std::ranges::any_of(following({cells}, i, wrong, i), is_it)) continue;
      if (wrong++ == 0) result.fault = name_of("entry", i);
    }
    return tallied(result, wrong, key.size());
  }

  Comparison as_table(Grid grid) const {
    const bool is_larger =
        grid.size() > key_.size() ||
        !std::ranges::equal(
            grid.begin(), grid.end(), key_.begin(), key_.begin() + grid.size(),
            [](const Cells& cells, const Numbers& key) { return cells.size() <= key.size(); });
    if (is_larger) {
      const std::string doubt = fmt::format("it is not {} of {}", counted(key_.size(), "row"),
                                            counted(key_.front().size(), "entry", "entries"));
      return {0, {}, doubt, doubt};
    }
    grid.resize(key_.size());
    Comparison result;
    size_t wrong = 0;
    size_t seen = 0;
    for (size_t row = 0; row < key_.size(); ++row) {
      const Cells& cells = grid[row];
      const Numbers& key = key_[row];
      size_t right = in_common(cells, key);
      if (cells.size() == key.size()) {
        const Numbers other = following(grid, row, wrong, seen);
        right = 0;
        for (size_t i = 0; i < key.size(); ++i)
          right += fits(cells[i], key[i]) || (i < other.size() && fits(cells[i], other[i]));
      } else if (cells.size() == 1 && key.size() > 2) {
        result.doubt = fmt::format("{} is one number, not {}", name_of("row", row), key.size());
      }
      if (wrong == 0 && right < key.size()) result.fault = name_of("row", row);
      wrong += key.size() - right;
      seen += key.size();
    }
    return tallied(result, wrong, seen);
  }

  std::string name_of(const char* what, size_t index) const {
    return question_.rows.empty() ? fmt::format("{} {}", what, index + 1) : question_.rows[index];
  }

  static Comparison tallied(Comparison result, size_t wrong, size_t all) {
    result.share = 1 - ratio(wrong, all);
    if (wrong == 0) return result;
    result.fault = fmt::format("{} of its {} entries {} wrong or missing, beginning at {}", wrong,
                               all, wrong == 1 ? "is" : "are", result.fault);
    return result;
  }

  const Question& question_;
  const spec::Assignment& assignment_;
  const spec::Bindings* bindings_;
  const bool is_table_;
  const std::vector<Numbers> key_;
  std::vector<size_t> shape_;
  bool exact_ = false;
};

}  // namespace

bool counts_as(double number, double scale, double value, const spec::Assignment& assignment,
               bool exact) {
  const double tolerance = exact ? 1e-12 : assignment.tolerance + kSlack;
  return std::isfinite(value) &&
         (std::abs(number * scale - value) <= std::abs(value) * tolerance ||
          (!exact && is_rounding_of(number, value / scale, assignment.least_digits)));
}

Comparison compare_entries(const Entries& entries, const Question& question,
                           const models::Value& key, const spec::Assignment& assignment,
                           const spec::Bindings* bindings) {
  if (question.kind == Question::Choice) return compare_ticks(entries.ticked, question, key);
  const EntryComparer comparer(question, models::as_list(key), assignment, bindings);
  std::optional<Comparison> best;
  for (const submission::TypedList& typed : entries.lists) {
    for (const Grid& grid : arrangements_of(typed, question, comparer.shape())) {
      Comparison result = comparer.compare(grid);
      if (!typed.doubt.empty()) result.doubt = typed.doubt;
      result.is_hedged = typed.hedged;
      if (typed.hedged) result.share = 0;
      // A less likely reading wins only by earning more, not by being less doubtful.
      const bool is_likeliest = &typed == entries.lists.data();
      const auto rank = [&](const Comparison& c) {
        return std::pair(c.share, is_likeliest && c.doubt.empty());
      };
      if (best && rank(result) <= rank(*best)) continue;
      if (best && best->is_hedged && result.doubt.empty()) result.doubt = best->doubt;
      best = std::move(result);
    }
  }
  return best.value_or(Comparison{});
}

Comparison check_form(const Entries& entries, const Question& question,
                      const spec::Assignment& assignment) {
  if (question.kind == Question::Choice) {
    Comparison result = compare_ticks(entries.ticked, question, models::Quantity{1});
    if (question.several) result.fault.clear();
    return result;
  }
  // The answer is compared with a key of NaNs in the stated shape, which nothing matches.
  const bool is_table = question.kind == Question::Table;
  const submission::TypedList& typed = entries.lists.front();
  const size_t count = typed.entries().size();
  const size_t height = !is_table             ? 1
                        : question.height > 0 ? question.height
                                              : std::max<size_t>(1, typed.rows.size());
  const size_t length = question.length > 0 ? question.length : count / height;
  const Numbers row(length, std::nan(""));
  const models::List key = is_table ? table_of(std::vector(height, row), question.unit.dimension)
                                    : list_of(row, question.unit.dimension);
  const EntryComparer comparer(question, key, assignment, nullptr);
  for (const submission::TypedList& reading : entries.lists) {
    for (const Grid& grid : arrangements_of(reading, question, comparer.shape())) {
      const auto is_full = [&](const Cells& cells) {
        return question.length == 0 || cells.size() == question.length;
      };
      if (std::ranges::all_of(grid, is_full) && (question.height == 0 || grid.size() == height))
        return {1, comparer.compare(grid).taken, "", reading.hedged ? reading.doubt : ""};
    }
  }
  const std::string wanted =
      is_table ? fmt::format("{} of {}", counted(height, "row"), length) : std::to_string(length);
  return {0, compare_entries(entries, question, key, assignment).taken,
          fmt::format("it has {}, not {}", counted(count, "entry", "entries"), wanted),
          typed.doubt};
}

}  // namespace warpmark::checks
