#include "course/intake/worksheet.hpp"

#include <algorithm>
#include <set>

#include "course/intake/times.hpp"
#include "submission/names.hpp"
#include "support/text.hpp"

namespace warpmark::intake {
namespace {

constexpr std::string_view kStatusJoint = " - ";
/// The states are no submission, draft, submitted and reopened.
constexpr size_t kMostStates = 4;
constexpr size_t kDateColumns = 3;

std::string state_in(const std::string& status) {
  return status.substr(0, status.find(kStatusJoint));
}

bool has_year(std::string_view text) {
  for (size_t i = 0; i < text.size(); ++i) {
    if (leading_digits(text.substr(i)) >= 4) return true;
  }
  return looks_like_time(text);
}

class WorksheetColumns {
 public:
  WorksheetColumns(const RosterTable& table, Columns& columns, size_t id)
      : table_(table), columns_(columns), id_(id) {
    for (size_t column = id + 2; column < table.headings.size(); ++column) {
      if (is_stamp(column)) stamps_.push_back(column);
      if (is_maximum(column)) shape_.grade = column - 1;
    }
    const auto named = known(Role::Grade);
    if (named && (known(Role::Maximum) || is_constant(*named + 1))) shape_.grade = named;
    shape_.maximum = known(Role::Maximum).value_or(shape_.grade.value_or(0) + 1);
    std::erase_if(stamps_, [&](size_t column) { return column < shape_.grade; });
  }

  /// A constant column is not enough, since a list of "student01" and the like may have one too.
  bool are_a_worksheets() const {
    if (!shape_.grade) return stamps_.size() >= 2;
    return known(Role::Grade) || !stamps_.empty() ||
           !table_.has_only(shape_.maximum, is_whole_number);
  }

  WorksheetShape settle() {
    columns_[Role::Id].insert(columns_[Role::Id].begin(), id_);
    const bool has_stamps =
        stamps_.size() >= 2 && (!shape_.grade || stamps_[0] <= *shape_.grade + 4);
    if (!known(Role::Submitted) && has_stamps) columns_[Role::Submitted] = {stamps_[0]};
    const auto submitted = known(Role::Submitted);
    shape_.first_comment = stamps_.empty() ? shape_.grade.value_or(0) : stamps_.back();
    if (!shape_.grade && submitted < id_ + 4) return shape_;
    end_ = shape_.grade ? *shape_.grade : *submitted - 2;
    has_workflow_ = shape_.grade && submitted == end_ + 4;

    const size_t status = known(Role::Status).value_or(likeliest_status());
    if (status <= id_) return shape_;
    if (status != known(Role::Team) && status != known(Role::Name) && status != known(Role::Email))
      columns_[Role::Status] = {status};
    settle_identities(status);
    const bool has_dates = are_dates(status + 1);
    if (has_dates) columns_[Role::Due] = {status + 2};
    const size_t next = status + 1 + (has_dates ? kDateColumns : 0);
    const bool must_be_team = !has_workflow_ && next + 1 == end_ && !known(Role::Grade);
    if (!known(Role::Team) && next < end_ && next != known(Role::Marker) &&
        next != known(Role::Due) && (must_be_team || could_be_team(next)))
      columns_[Role::Team] = {next};
    return shape_;
  }

 private:
  std::optional<size_t> known(Role role) const {
    return columns_.contains(role) ? std::optional(columns_.at(role)[0]) : std::nullopt;
  }

  bool is_constant(size_t column) const {
    const std::string first = submission::text_at(*table_.rows[0], column);
    return !first.empty() &&
           table_.has_only(column, [&](const std::string& cell) { return cell == first; });
  }

  /// A maximum is a number of points, or a scale with one line per step.
  bool is_maximum(size_t column) const {
    const std::string first = submission::text_at(*table_.rows[0], column);
    const bool is_number = is_whole_number(submission::folded(first)) && !looks_like_time(first);
    return is_constant(column) && (is_number || (contains(first, "\n") && stamps_.empty()));
  }

  bool is_stamp(size_t column) const {
    return table_.has_only(column, [](const std::string& cell) {
      return cell == "-" || cell == "'-" || looks_like_time(cell);
    });
  }

  bool are_dates(size_t first) const {
    bool has_one = false;
    for (size_t column = first; column < first + kDateColumns; ++column) {
      const auto is_date = [](const std::string& cell) {
        return cell.empty() || looks_like_time(cell);
      };
      if (column >= end_ || !table_.has_only(column, is_date)) return false;
      has_one |= table_.holds_times(column);
    }
    return has_one;
  }

  /// In a column of groups, every row is filled and members share one time of submission.
  bool could_be_team(size_t column) const {
    const size_t submitted = known(Role::Submitted).value_or(column);
    std::map<std::string, std::string> times;
    return std::ranges::all_of(table_.rows, [&](const submission::Row* row) {
      const std::string team = submission::text_at(*row, column);
      const std::string time = submission::text_at(*row, submitted);
      return !team.empty() && times.try_emplace(team, time).first->second == time;
    });
  }

  bool could_be_status(size_t column) const {
    std::set<std::string> states;
    for (const std::string& cell : table_.column(column)) states.insert(state_in(cell));
    return !states.contains("") && states.size() <= kMostStates &&
           states.size() < table_.rows.size();
  }

  size_t likeliest_status() const {
    for (size_t column = id_ + 1; column < end_; ++column) {
      // Moodle appends the workflow state to each status.
      const auto is_joined = [](const std::string& cell) { return contains(cell, kStatusJoint); };
      if (are_dates(column + 1) || (has_workflow_ && table_.has_only(column, is_joined)))
        return column;
    }
    const bool has_team = end_ > id_ + 2 && could_be_status(end_ - 2) && could_be_team(end_ - 1);
    return end_ - (has_team || known(Role::Team) == end_ - 1 ? 2 : 1);
  }

  /// Each site chooses which columns follow the name: address, login, number or department.
  void settle_identities(size_t status) {
    if (!known(Role::Name) && !known(Role::LastName) && status > id_ + 1 &&
        known(Role::Email) != id_ + 1)
      columns_[Role::Name] = {id_ + 1};
    for (size_t column = id_ + 2; column < status; ++column) {
      const auto is_address = [](const std::string& cell) { return contains(cell, "@"); };
      columns_[table_.has_only(column, is_address) ? Role::Email : Role::Login].push_back(column);
    }
  }

  const RosterTable& table_;
  Columns& columns_;
  size_t id_;
  WorksheetShape shape_;
  /// These columns have a time or a dash in every row.
  std::vector<size_t> stamps_;
  /// This is the grade's column, or where it would be if the assignment has no grade.
  size_t end_ = 0;
  bool has_workflow_ = false;
};

}  // namespace

std::pair<std::string, std::string> split_identifier(const std::string& text) {
  const size_t digits = text.find_last_not_of("0123456789") + 1;
  return {text.substr(0, digits), text.substr(digits)};
}

bool is_participant(const std::string& identifier) {
  const auto [word, number] = split_identifier(identifier);
  return word.size() >= 6 && !number.empty() && std::ranges::none_of(word, is_digit);
}

std::optional<WorksheetShape> recognise_worksheet(RosterTable table, Columns& columns) {
  const size_t all = table.rows.size();
  // The middle row is sampled, since notes and sums stand at the ends.
  const submission::Row& middle = *table.rows[all / 2];
  const bool starts_with_id = is_participant(submission::text_at(middle, 0));
  const size_t id = columns.contains(Role::Id) && !starts_with_id ? columns[Role::Id][0] : 0;
  const std::string word = split_identifier(submission::text_at(middle, id)).first;
  std::erase_if(table.rows, [&](const submission::Row* row) {
    return !is_participant(submission::text_at(*row, id)) ||
           !submission::text_at(*row, id).starts_with(word);
  });
  if (2 * table.rows.size() <= all || table.headings.empty()) return std::nullopt;
  WorksheetColumns found(table, columns, id);
  if (submission::folded(word) != "participant" && !found.are_a_worksheets()) return std::nullopt;
  return found.settle();
}

WorksheetStatus::WorksheetStatus(std::string text) {
  for (const char* dash : {" – ", " — "}) text = replace_all(std::move(text), dash, kStatusJoint);
  // All of Moodle's translations keep the brackets of "Draft (not submitted)".
  const std::string state(trim(state_in(text)));
  if (state.ends_with(')') || state.ends_with("）") ||
      is_one_of(submission::folded(state),
                "draft|entwurf|reopened|erneutgeoffnet|rouvert|riaperto|reabierto"))
    draft = state;
  for (const std::string& remark : split(replace_all(text, kStatusJoint, "\n"), '\n')) {
    // Only the extension has a year, and only lateness has any other number.
    if (!extension.empty() || has_year(remark)) {
      extension += (extension.empty() ? "" : " ") + remark;
    } else {
      is_late |= std::ranges::any_of(remark, is_digit);
    }
  }
}

}  // namespace warpmark::intake
