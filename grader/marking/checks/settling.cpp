#include <algorithm>
#include <map>
#include <set>
#include <span>
#include <utility>

#include "marking/checks/settling.hpp"
#include "support/text.hpp"

namespace warpmark::checks {
namespace {

using Codes = std::set<std::string>;

/// Each further cause doubles the search for the costliest set of faults.
constexpr size_t kMostCausesTried = 12;

struct Charge : Observation {
  double price = 0;
  /// This is the code before `failures_count_as` replaced it.
  std::string own_code;
  /// A repeat shows nothing that the ordinary cases do not, so it gets no finding.
  bool is_repeat = false;
};

bool is_in_hidden_case(const Observation& observation) {
  return observation.trial && observation.trial->test_case.is_hidden;
}

const std::string* cause_among(const Observation& observation, const Codes& codes) {
  const auto cause = std::ranges::find_if(
      observation.follows_from, [&](const std::string& code) { return codes.contains(code); });
  return cause == observation.follows_from.end() ? nullptr : &*cause;
}

void count_as_failure_of_case(const spec::Program& program, Charge& charge) {
  const Trial& trial = *charge.trial;
  charge.code = trial.test_case.failures_count_as;
  // Failing in one case never costs more than failing the same way in all cases.
  if (const spec::Deduction* deduction = program.deduction(charge.code)) {
    charge.price = program.deduction(charge.own_code) ? std::min(charge.price, deduction->credits)
                                                      : deduction->credits;
  }
  const std::string when = charge.occasion.empty() ? "in " + trial.describe() : charge.occasion;
  const std::string named = "In " + trial.describe();
  const bool names_it = charge.message.starts_with(named);
  charge.message =
      "Only " + when + (names_it ? charge.message.substr(named.size()) : ": " + charge.message);
}

/// What several checks find under one code adds up, as with limits that are ever tighter.
int occurrences_of(const Observation& observation, const std::vector<Observation>& all) {
  std::map<size_t, int> by_check;
  for (const Observation& other : all) {
    if (other.code == observation.code && other.kind == observation.kind &&
        other.check != observation.check)
      by_check[other.check] = std::max(by_check[other.check], other.count);
  }
  int count = observation.count;
  for (const auto& [check, more] : by_check) count += more;
  return count;
}

/// A case with `failures_count_as` is charged only for faults that no ordinary case shows.
std::vector<Charge> charges_for(const spec::Program& program,
                                const std::vector<Observation>& observations) {
  const auto is_renamed = [](const Observation& observation) {
    return observation.trial && !observation.keeps_code &&
           !observation.trial->test_case.failures_count_as.empty();
  };
  Codes faults;
  Codes undecided;
  for (const Observation& each : observations) {
    if (!is_renamed(each) && each.kind != Observation::Advice)
      (each.kind == Observation::Fault ? faults : undecided).insert(each.code);
  }
  std::vector<Charge> charges;
  for (const Observation& observation : observations) {
    Charge charge{observation, 0, observation.code};
    if (const spec::Deduction* deduction = program.deduction(charge.code))
      charge.price =
          deduction->credits * (deduction->each ? occurrences_of(observation, observations) : 1);
    if (is_renamed(charge)) {
      charge.follows_from.push_back(charge.code);
      charge.is_repeat = cause_among(charge, faults) != nullptr;
      if (!charge.is_repeat && cause_among(charge, undecided)) continue;
      if (!charge.is_repeat) charge.follows_from.clear();
      if (charge.kind == Observation::Fault && !charge.trial->is_timed)
        count_as_failure_of_case(program, charge);
    }
    charges.push_back(std::move(charge));
  }
  return charges;
}

/// Sorts causes before their consequences. In a cycle, the order of the checks decides.
void put_causes_first(std::vector<Charge>& charges) {
  std::multiset<std::string> to_come;
  for (const Charge& charge : charges) {
    if (charge.kind == Observation::Fault && !charge.is_repeat) to_come.insert(charge.code);
  }
  for (auto place = charges.begin(); place != charges.end(); ++place) {
    const Codes awaited(to_come.begin(), to_come.end());
    const auto next = std::find_if(place, charges.end(),
                                   [&](const Charge& each) { return !cause_among(each, awaited); });
    if (next != charges.end()) std::rotate(place, next, next + 1);
    if (place->kind == Observation::Fault && !place->is_repeat)
      to_come.erase(to_come.find(place->code));
  }
}

/// Prefers the same charge from a case that students may see, if there is one.
Charge shown_for(const Charge& charge, const std::vector<Charge>& all) {
  if (!is_in_hidden_case(charge)) return charge;
  const auto open = std::ranges::find_if(all, [&](const Charge& other) {
    return other.code == charge.code && other.kind == charge.kind && !other.is_repeat &&
           !is_in_hidden_case(other);
  });
  return open == all.end() ? charge : *open;
}

std::string hint_about(const Charge& charge, const spec::Program& program) {
  // A mistake's own hint may name the sizes of its case.
  if (charge.hint.empty() || is_in_hidden_case(charge)) return program.deduction(charge.code)->hint;
  std::string hint = charge.hint;
  for (const spec::Node& entry : program.place.entries_of("deductions")) {
    // A race does not depend on sizes, so the hint for the case's code does not apply to it.
    const bool fits = entry.key() == charge.own_code ||
                      (entry.key() == charge.code && charge.own_code != "data-race");
    if (fits && entry.is_map() && entry.find("hint")) hint += " " + entry["hint"].text();
  }
  return hint;
}

/// Tries fixing every subset of the causes, and returns by code the charges that then cost most.
std::map<std::string, const Charge*> costliest_of(const std::vector<const Charge*>& faults) {
  Codes all;
  for (const Charge* fault : faults) all.insert(fault->code);
  std::vector<std::string> causes;
  std::ranges::copy_if(all, std::back_inserter(causes), [&](const std::string& code) {
    return std::ranges::any_of(faults, [&](const Charge* fault) {
      return std::ranges::count(fault->follows_from, code) > 0;
    });
  });
  causes.resize(std::min(causes.size(), kMostCausesTried));
  std::map<std::string, const Charge*> costliest;
  double most = 0;
  for (size_t mended = 0; mended < size_t{1} << causes.size(); ++mended) {
    Codes left = all;
    for (size_t i = 0; i < causes.size(); ++i) {
      if ((mended >> i & 1) != 0) left.erase(causes[i]);
    }
    std::map<std::string, const Charge*> charged;
    for (const Charge* fault : faults) {
      if (!left.contains(fault->code) || cause_among(*fault, left)) continue;
      const Charge*& known = charged[fault->code];
      if (!known || fault->price > known->price) known = fault;
    }
    double sum = 0;
    for (const auto& [code, fault] : charged) sum += fault->price;
    if (sum > most) std::tie(most, costliest) = std::pair(sum, charged);
  }
  return costliest;
}

result::Finding& finding_over(const Charge& fault, std::span<result::Finding> findings,
                              const std::vector<result::Finding>& notes) {
  std::vector<std::string> codes{fault.code};
  codes.insert(codes.end(), fault.follows_from.begin(), fault.follows_from.end());
  for (const result::Finding& note : notes) {
    if (std::ranges::count(fault.follows_from, note.code) > 0) codes.push_back(note.follows_from);
  }
  for (const std::string& code : codes) {
    const auto found = std::ranges::find(findings, code, &result::Finding::code);
    if (found != findings.end()) return *found;
  }
  return findings.front();
}

/// A cause is only presumed, so it must cost at least as much as the faults that it excuses.
void raise_causes(const spec::Program& program, const std::vector<Charge>& charges,
                  std::span<result::Finding> findings, const std::vector<result::Finding>& notes) {
  Codes charged;
  double missing = 0;
  for (const result::Finding& finding : findings) {
    charged.insert(finding.code);
    missing -= finding.credits;
  }
  std::vector<const Charge*> faults;
  for (const Charge& charge : charges) {
    Codes excuses = charged;
    std::erase_if(excuses, [&](const std::string& code) {
      return !charge.is_symptom && std::ranges::count(charge.excused_by, code) == 0;
    });
    if (charge.kind == Observation::Fault && program.deduction(charge.code) &&
        !cause_among(charge, excuses))
      faults.push_back(&charge);
  }
  const auto costliest = costliest_of(faults);
  for (const auto& [code, fault] : costliest) missing += fault->price;
  for (const auto& [code, fault] : costliest) {
    result::Finding& finding = finding_over(*fault, findings, notes);
    const double more =
        std::min(missing, fault->price - (finding.code == code ? finding.credits : 0));
    if (more < 1e-9) continue;
    finding.credits += more;
    missing -= more;
    if (finding.code == code) continue;
    const std::string why = " Its price covers " + code + ", which may follow from it.";
    finding.message += why;
    if (!finding.in_hidden_case.empty()) finding.in_hidden_case += why;
  }
}

std::vector<Charge> add_findings(const spec::Program& program,
                                 std::vector<Observation> observations, const RunCommands& commands,
                                 result::Part& marks) {
  // Where several failures share a case's code, one that has no cause is then the one shown.
  std::stable_partition(observations.begin(), observations.end(),
                        [](const Observation& each) { return each.follows_from.empty(); });
  std::vector<Charge> charges = charges_for(program, observations);
  put_causes_first(charges);
  Codes charged;
  Codes noted;
  for (const Charge& charge : charges) {
    if (charge.is_repeat || charged.contains(charge.code)) continue;
    const spec::Deduction* deduction = program.deduction(charge.code);
    const Charge shown = shown_for(charge, charges);
    result::Finding finding = finding_of(shown, deduction, commands);
    if (const std::string* cause = cause_among(charge, charged)) finding.follows_from = *cause;
    if (charge.kind == Observation::Advice || !finding.follows_from.empty() || !deduction) {
      if (noted.insert(finding.code).second) marks.notes.push_back(finding);
      continue;
    }
    finding.hint = hint_about(shown, program);
    finding.credits = charge.price;
    if (charge.kind == Observation::Fault) {
      charged.insert(finding.code);
      marks.findings.push_back(finding);
    } else if (charge.kind == Observation::NotRun) {
      finding.hint.clear();
      if (noted.insert("not-run " + std::exchange(finding.code, "not-run")).second)
        marks.not_run.push_back(finding);
    } else if (noted.insert("review " + finding.code).second) {
      marks.reviews.push_back(finding);
    }
  }
  // One check may merely advise of a code that another check charges for.
  std::erase_if(marks.notes, [&](const result::Finding& note) {
    return charged.contains(note.code) && note.follows_from.empty();
  });
  std::erase_if(marks.reviews,
                [&](const result::Finding& review) { return charged.contains(review.code); });
  return charges;
}

}  // namespace

result::Finding finding_of(const Observation& observation, const spec::Deduction* deduction,
                           const RunCommands& commands) {
  result::Finding finding{observation.code,       observation.message,  observation.where.file,
                          observation.where.line, observation.expected, observation.observed};
  finding.other_file = observation.other.file;
  finding.other_line = observation.other.line;
  finding.for_student.hides_message = observation.is_for_staff;
  finding.map = observation.map;
  finding.pictures = observation.pictures;
  if (!observation.trial) return finding;
  if (const spec::Case& test_case = observation.trial->test_case; test_case.is_plain()) {
    std::string arguments;
    for (const std::string& word : observation.trial->command_line)
      arguments += " " + shell_word(word);
    if (arguments.empty()) arguments = " ";
    finding.run = commands.for_staff + arguments;
    finding.for_student.run = commands.for_student + arguments;
  } else {
    finding.run = commands.case_for_staff + " " + shell_word(test_case.name);
    finding.for_student.run = commands.case_for_student + " " + shell_word(test_case.name);
  }
  if (!observation.trial->test_case.is_hidden) return finding;
  if (observation.kind == Observation::NotRun) {
    finding.in_hidden_case = "Not run: a hidden case could not be judged.";
  } else if (deduction && observation.kind == Observation::Fault) {
    finding.in_hidden_case = "In a hidden case: " + deduction->meaning;
  } else if (observation.kind == Observation::Fault) {
    finding.in_hidden_case = "A hidden case shows " + observation.code + ".";
  } else {
    finding.in_hidden_case = "A hidden case may show " + observation.code + ".";
  }
  return finding;
}

void name_causes(const spec::Program& program, std::vector<Observation> observations,
                 const RunCommands& commands, result::Part& marks) {
  add_findings(program, std::move(observations), commands, marks);
}

void settle(const spec::Program& program, std::vector<Observation> observations,
            const RunCommands& commands, result::Part& marks) {
  const size_t earlier = marks.findings.size();
  const std::vector<Charge> charges =
      add_findings(program, std::move(observations), commands, marks);
  if (marks.findings.size() > earlier)
    raise_causes(program, charges, std::span(marks.findings).subspan(earlier), marks.notes);
}

}  // namespace warpmark::checks
