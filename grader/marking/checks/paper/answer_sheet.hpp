#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "marking/checks/paper/entries.hpp"
#include "marking/checks/paper/measurements.hpp"
#include "marking/spec/assignment.hpp"
#include "submission/answers/answers.hpp"
#include "submission/answers/numerals.hpp"

namespace warpmark::checks {

/// What became of one question.
struct Verdict {
  enum Kind {
    Right,
    Follows,   // right, given the student's own earlier values
    Unstated,  // fits a reading that was not stated
    Unclear,   // a person has to read it
    Missing,
    NotANumber,
    WrongDimension,
    Wrong,
    NoData,
    OtherVariant,  // wrong here, in a file that may be for other numbers
    Withheld,      // of the right form, and there is no key to say more
    Inconsistent,  // the same, but at odds with the student's earlier answers
  };
  Kind kind = Missing;
  submission::Answer answer;
  /// Each is a number and the scale of its unit.
  using Readings = std::vector<std::pair<double, double>>;
  /// The ways to understand the answer.
  Readings readings;
  /// In their place, for a choice, a sequence or a table.
  std::optional<Entries> entries;
  /// Further values in the answer, which earn nothing.
  Readings others;
  /// Unless empty, why a person has to read it if it is not right.
  std::string doubt_if_wrong;
  /// The reading that was taken.
  std::optional<models::Value> taken;
  /// What was expected, after the student's earlier values and stated readings.
  std::optional<models::Value> expected;
  /// Of the credits, for an answer that is partly right.
  double share = 0;
  std::string detail;
  /// The values from which a later answer may follow, the key first.
  std::vector<models::Value> usable;

  bool is_read() const { return !readings.empty() || entries; }
  void add_usable(const models::Value& value);
};

/// The expression's value, unless the student's values in the bindings make it no possible answer.
std::optional<models::Value> key_under(const spec::Question& question,
                                       const spec::Expression& expression,
                                       const spec::Bindings& bindings);

/// A submission's answers and data, judged question by question in the order of the assignment.
class AnswerSheet {
 public:
  AnswerSheet(const spec::Assignment& assignment, const submission::Submission& submission);
  /// A sheet without answers, which holds the key for the given data.
  AnswerSheet(const spec::Assignment& assignment, std::map<std::string, Measurements> data);

  /// Empty if there is no such file.
  const std::string& file() const { return file_; }
  const FileDoubt& file_doubt() const { return file_doubt_; }
  /// The file says that it was written for other values than the assignment has, or it does not say
  /// and fits a student's values badly.
  bool is_for_another_variant() const;
  struct VariantFit {
    int answers = 0;
    /// The share of their credits that the right ones have.
    double share = 0;
  };
  /// Of the answers that were given and depend on the variant.
  VariantFit variant_fit() const;
  const submission::Answers& answers() const { return answers_; }
  const Measurements& data_of(const spec::Part& part) const { return data_.at(part.id); }
  const Verdict& verdict(const spec::Question& question) const { return verdicts_.at(question.id); }

  /// A line that could not be read and may be meant for this answer.
  std::optional<submission::Answer> unreadable_near(const std::string& id) const;
  /// The student's prose on the question that the answer belongs to.
  std::string why(const std::string& id) const;
  /// Whether the answer is what `expression` gives for some value of the question's key.
  bool shows(const spec::Part& part, const spec::Question& question,
             const spec::Expression& expression) const {
    return shows(part, question, verdict(question), expression);
  }
  /// The names of the part, with earlier answers at their keys and assumptions at their defaults.
  spec::Bindings key_bindings(const spec::Part& part) const;

 private:
  /// One set of bindings for each choice of earlier values and assumptions; the key's comes first.
  std::vector<spec::Bindings> variants(const spec::Part& part,
                                       const std::vector<const spec::Expression*>& expressions,
                                       bool any_reading) const;
  std::optional<models::Quantity> stated(const spec::Assumption& assumption) const;
  /// The reading that counts as `value`.
  std::optional<double> fitting(const Verdict& verdict, const spec::Question& question,
                                double value) const;
  /// The right value under these bindings that the answer counts as.
  std::optional<double> accepted(Verdict& verdict, const spec::Question& question,
                                 const spec::Bindings& bindings) const;
  void understand(Verdict& verdict, const spec::Question& question) const;
  void compare(Verdict& verdict, const spec::Part& part, const spec::Question& question) const;
  bool shows(const spec::Part& part, const spec::Question& question, const Verdict& verdict,
             const spec::Expression& expression) const;
  void judge_quantity(Verdict& verdict, const spec::Part& part,
                      const spec::Question& question) const;
  void judge_withheld(Verdict& verdict, const spec::Part& part,
                      const spec::Question& question) const;
  void understand_quantity(Verdict& verdict, const spec::Question& question) const;
  void understand_entries(Verdict& verdict, const spec::Question& question) const;
  void doubt_wrong_quantity(Verdict& verdict, const spec::Part& part,
                            const spec::Question& question) const;
  void judge_entries(Verdict& verdict, const spec::Part& part,
                     const spec::Question& question) const;
  bool entries_show(const Entries& entries, const spec::Question& question,
                    const models::Value& key, const models::Value& value) const;
  Verdict judge(const spec::Part& part, const spec::Question& question) const;
  /// Gives the credits that the answers earn.
  double judge_all(submission::Convention convention);
  /// Judges the answers by the one reading of their commas and points that fits them best.
  void judge_all();

  const spec::Assignment& assignment_;
  std::string file_;
  FileDoubt file_doubt_;
  submission::Answers answers_;
  submission::Convention convention_;
  std::map<std::string, Measurements> data_;
  std::map<std::string, Verdict> verdicts_;
};

}  // namespace warpmark::checks
