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

struct Verdict {
  enum Kind {
    Right,
    Follows,   // The answer is right, given the student's own earlier values.
    Unstated,  // The answer fits an assumption that the student did not state.
    Unclear,   // A person has to read the answer.
    Missing,
    NotANumber,
    WrongDimension,
    Wrong,
    NoData,
    OtherVariant,  // The answer is wrong, but the file may be for another variant.
    Withheld,      // The answer is well formed, and the key is withheld.
    Inconsistent,  // The key is withheld, and the answer contradicts earlier ones.
  };
  Kind kind = Missing;
  submission::Answer answer;
  /// Each reading is a number and the scale of its unit.
  using Readings = std::vector<std::pair<double, double>>;
  Readings readings;
  /// A choice, a sequence or a table has entries instead of readings.
  std::optional<Entries> entries;
  Readings others;
  /// If this reason is not empty, a wrong answer goes to review with it.
  std::string doubt_if_wrong;
  std::optional<models::Value> taken;
  /// The expected value allows for the student's earlier values and stated assumptions.
  std::optional<models::Value> expected;
  /// The share is the fraction of the question's credits that the answer earns.
  double share = 0;
  std::string detail;
  /// A later answer may follow from any of these values. The key comes first.
  std::vector<models::Value> usable;

  bool is_read() const { return !readings.empty() || entries; }
  void add_usable(const models::Value& value);
};

/// Evaluates the expression. Returns nothing if the bindings make it an impossible answer.
std::optional<models::Value> key_under(const spec::Question& question,
                                       const spec::Expression& expression,
                                       const spec::Bindings& bindings);

/// AnswerSheet judges a submission's answers and data, in the order of the assignment's questions.
class AnswerSheet {
 public:
  AnswerSheet(const spec::Assignment& assignment, const submission::Submission& submission);
  /// Makes a sheet without answers, which holds the key for the given data.
  AnswerSheet(const spec::Assignment& assignment, std::map<std::string, Measurements> data);

  /// Makes a sheet without data.
  AnswerSheet(const spec::Assignment& assignment, submission::Answers answers);

  /// Returns "" if the submission has no answers file.
  const std::string& file() const { return file_; }
  const FileDoubt& file_doubt() const { return file_doubt_; }
  /// Returns true if the file names another variant, or names none and fits this one badly.
  bool is_for_another_variant() const;
  struct VariantFit {
    int answers = 0;
    /// The share is the fraction of these answers' credits that the right ones carry.
    double share = 0;
  };
  /// Considers only the answers that were given and that depend on the variant.
  VariantFit variant_fit() const;
  const submission::Answers& answers() const { return answers_; }
  const Measurements& data_of(const spec::Part& part) const { return data_.at(part.id); }
  const Verdict& verdict(const spec::Question& question) const { return verdicts_.at(question.id); }

  /// Returns a line that could not be parsed and may be meant for this answer.
  std::optional<submission::Answer> unreadable_near(const std::string& id) const;
  std::string why(const std::string& id) const;
  /// Returns true if the answer is what `expression` gives for some value of the question's key.
  bool shows(const spec::Part& part, const spec::Question& question,
             const spec::Expression& expression) const {
    return shows(part, question, verdict(question), expression);
  }
  /// Binds the part's names, with earlier answers at their keys and assumptions at their defaults.
  spec::Bindings key_bindings(const spec::Part& part) const;

 private:
  /// Returns bindings for each choice of earlier values and assumptions, the key's first.
  std::vector<spec::Bindings> variants(const spec::Part& part,
                                       const std::vector<const spec::Expression*>& expressions,
                                       bool any_reading) const;
  std::optional<models::Quantity> stated(const spec::Assumption& assumption) const;
  /// Returns the reading that counts as `value`, in base units.
  std::optional<double> fitting(const Verdict& verdict, const spec::Question& question,
                                double value) const;
  /// Returns the right value under these bindings that the answer matches, if any.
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
  /// Returns the credits that the answers earn.
  double judge_all(submission::Convention convention);
  /// Judges the answers under the convention for commas and points that earns the most.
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
