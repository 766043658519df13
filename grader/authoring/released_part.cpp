#include "authoring/released_part.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>

#include "authoring/relations.hpp"
#include "authoring/released_program.hpp"
#include "marking/checks/registry.hpp"
#include "marking/pipeline/reference.hpp"
#include "marking/spec/format.hpp"
#include "marking/spec/script_files.hpp"
#include "support/error.hpp"

namespace warpmark::authoring {
namespace {

using spec::Node;

constexpr const char* kAlone = "without_reference";

Node withheld_question(Node node, const spec::Question& question, const std::string& relation) {
  const auto set = [&](const char* key, const std::string& text) {
    node = node.with(Node::scalar(key, text));
  };
  set("withheld", "true");
  if (question.several) set("several", "true");
  if (!relation.empty()) set("follows", relation);
  return node;
}

Node withheld_check(const std::string& what, const std::string& id = "", double credits = 0) {
  std::vector entries{Node::scalar("kind", "withheld"), Node::scalar("what", what)};
  if (!id.empty()) entries.push_back(Node::scalar("id", id));
  if (credits > 1e-9) entries.push_back(Node::scalar("credits", fmt::format("{}", credits)));
  return Node::map("", entries);
}

class PartRelease {
 public:
  /// `begun` holds the program's files, and the part's entry with the program as it is released.
  PartRelease(const spec::Assignment& assignment, const spec::Part& part, bool practice,
              bool records, ReleasedPart begun)
      : assignment_(assignment),
        part_(part),
        visible_(part),
        practice_(practice),
        records_(records),
        released_(std::move(begun)) {
    if (!practice && !part.questions.empty()) withhold_keys();
    if (part.program) withhold_hidden_cases();
    for (const Node& check : part.checks) release_check(check);
    if (part.program && on_runs_.empty()) add_plain_run();
    if (part.program) state_missing_prices();
    if (!checks_.empty()) set(Node::list("checks", checks_));
  }

  /// Throws CannotRun.
  ReleasedPart finish(const pipeline::Options& options) && {
    std::vector<pipeline::Turn> turns;
    const bool compares = std::ranges::any_of(on_runs_, &checks::ProgramCheck::needs_reference);
    for (size_t i = 0; compares && i < visible_.program->cases.size(); ++i) {
      const spec::Case& each = visible_.program->cases[i];
      if (!each.is_only_for_checks) turns.push_back({&each});
    }
    for (const checks::ProgramCheck& check : on_runs_) {
      for (const checks::ExtraRun& extra : check.extra_runs) {
        if (check.needs_reference || extra.needs_reference)
          turns.push_back({visible_case(extra.case_name), 0, extra.toolchain});
      }
    }
    if (!turns.empty()) record(turns, options);
    return std::move(released_);
  }

 private:
  void set(const Node& entry) { released_.node = released_.node.with(entry); }

  void record(const std::vector<pipeline::Turn>& turns, const pipeline::Options& options) {
    if (!pipeline::has_reference(assignment_)) throw CannotRun("there is no reference solution.");
    pipeline::Reference reference(assignment_, *part_.program, on_runs_, options);
    cache::Recording recording;
    for (const pipeline::Turn& turn : turns) {
      if (!options.quick || turn.test_case->needs_memory == 0)
        recording[{turn.test_case->name, turn.toolchain}] = reference.run(turn);
    }
    std::set<std::string> named_kernels;
    for (const Node& check : checks_) named_kernels.insert(check.text_or("kernel", ""));
    const fs::path file = fs::path("recorded") / (part_.id + ".cbor");
    released_.files[file] = cache::to_bytes(std::move(recording), named_kernels);
    set(released_.node["program"].with(Node::scalar("recorded", file)));
  }

  void withhold_keys() {
    auto relations = relations_of(assignment_);
    std::vector<Node> questions = released_.node["questions"].items();
    for (size_t i = 0; i < questions.size(); ++i)
      questions[i] =
          withheld_question(questions[i], part_.questions[i], relations[part_.questions[i].id]);
    set(Node::list("questions", questions));
  }

  void withhold_hidden_cases() {
    std::vector<spec::Case>& cases = visible_.program->cases;
    if (std::erase_if(cases, [](const spec::Case& each) { return each.is_hidden; }) == 0) return;
    const bool has_plain_case = std::ranges::any_of(cases, [](const spec::Case& each) {
      return each.stake.empty() && !each.is_only_for_checks;
    });
    double credits = has_plain_case ? 0 : part_.program->credits;
    for (const spec::Stake& stake : part_.program->stakes) {
      const bool is_visible = std::ranges::count(cases, stake.id, &spec::Case::stake) > 0;
      if (is_visible != has_plain_case) credits += is_visible ? -stake.credits : stake.credits;
    }
    checks_.push_back(withheld_check("further cases, which are hidden.", "", credits));
  }

  const spec::Case* visible_case(const std::string& name) const {
    const std::vector<spec::Case>& cases = visible_.program->cases;
    const auto found = std::ranges::find(cases, name, &spec::Case::name);
    return found == cases.end() ? nullptr : &*found;
  }

  /// Only the machine that does the marking can time a program beside the reference solution.
  bool can_be_served(const checks::ProgramCheck& made) const {
    const auto can_be_made = [&](const checks::ExtraRun& extra) {
      return visible_case(extra.case_name) && (!(made.needs_reference || extra.needs_reference) ||
                                               (records_ && extra.least_cores == 0));
    };
    return (records_ || !made.needs_reference) && (made.timed_cases.empty() || made.credits > 0) &&
           std::ranges::all_of(made.extra_runs, can_be_made);
  }

  /// Adds the check if it works in the release.
  bool try_adding(const checks::Kind& kind, const Node& check) {
    try {
      spec::check_shape(check, kind.shape());
      const checks::Setup setup{assignment_, visible_, tried_.emplace_back(check)};
      if (kind.is_on_files(part_)) {
        kind.on_files(setup);
      } else if (checks::ProgramCheck made = kind.on_runs(setup); can_be_served(made)) {
        on_runs_.push_back(std::move(made));
      } else {
        return false;
      }
    } catch (const UsageError&) {
      return false;
    }
    checks_.push_back(check);
    for (const plan::CaseFile& file : spec::files_of_script(check, assignment_.folder))
      released_.copies[file.name] = file.path;
    return true;
  }

  /// Drops the patterns that only hidden cases match, and those cases' share of credits for speed.
  Node for_visible_cases(Node check) const {
    const auto count_in = [&](const spec::Part& part, const Node& node) {
      try {
        return checks::Setup{assignment_, part, node}.cases().size();
      } catch (const UsageError&) {
        return size_t{0};
      }
    };
    const auto all = static_cast<double>(count_in(part_, check));
    std::vector<Node> patterns = check.items_of("case");
    const size_t dropped = std::erase_if(patterns, [&](const Node& pattern) {
      return count_in(visible_, check.with(pattern.with_key("case"))) == 0;
    });
    if (dropped > 0 && !patterns.empty()) check = check.with(Node::list("case", patterns));
    const auto visible = static_cast<double>(count_in(visible_, check));
    if (check["kind"].text() != "speed" || visible == all) return check;
    return check.with(
        Node::scalar("credits", fmt::format("{}", credits_of(check) * visible / all)));
  }

  static double credits_of(const Node& check) {
    return check.find("credits") ? check["credits"].number() : 0;
  }

  void release_check(const Node& whole) {
    const checks::Kind& kind = checks::kind_of(whole);
    const std::string what = fmt::format("`{}`. {}", kind.name, kind.description);
    if (kind.name == "script" && !whole.flag("public", false))
      return add_withheld(
          withheld_check("a check of the instructor's own.", "", credits_of(whole)));
    if (kind.is_on_files(part_)) {
      if (!try_adding(kind, practice_ ? whole : spec::without_secrets(whole, kind.shape())))
        add_withheld(withheld_check(what, whole.text_or("id", ""),
                                    kind.on_files({assignment_, part_, whole})->credits()));
      return;
    }
    const Node check = for_visible_cases(whole);
    if (try_adding(kind, check)) {
      if (const double rest = credits_of(whole) - credits_of(check); rest > 0)
        add_withheld(withheld_check("the speed in hidden cases.", "", rest));
      return;
    }
    Node reduced = spec::without_secrets(check, kind.shape());
    if (std::ranges::count(kind.settings, kAlone, &spec::Key::name) > 0)
      reduced = reduced.with(Node::scalar(kAlone, "true"));
    add_withheld(try_adding(kind, reduced)
                     ? withheld_check(fmt::format(
                           "the comparison with the reference solution (`{}`).", kind.name))
                     : withheld_check(what, "", credits_of(whole)));
  }

  void add_withheld(const Node& check) {
    const auto is_same = [&](const Node& other) { return other.to_yaml() == check.to_yaml(); };
    if (check.find("credits") || std::ranges::none_of(checks_, is_same)) checks_.push_back(check);
  }

  /// Adds a check for crashes, for a part whose checks on runs were all withheld.
  void add_plain_run() {
    checks_.push_back(Node::map("", {Node::scalar("kind", "clean-exit")}));
    on_runs_.push_back({.codes = {"crashed", "timeout"}});
  }

  /// A default price may depend on credits that are withheld, so the release states it.
  void state_missing_prices() {
    const Node program = released_.node["program"];
    if (!program.find("deductions") || program["deductions"].find("others")) return;
    const auto has_stake = [](const spec::Case& each) { return !each.stake.empty(); };
    if (std::ranges::any_of(visible_.program->cases, has_stake)) return;
    Node prices = program["deductions"];
    for (const checks::ProgramCheck& check : on_runs_) {
      for (const std::string& code : check.codes) {
        const spec::Deduction* price = part_.program->deduction(code);
        if (!prices.find(code))
          prices = prices.with(Node::scalar(code, fmt::format("{}", price ? price->credits : 0)));
      }
    }
    set(program.with(prices));
  }

  const spec::Assignment& assignment_;
  const spec::Part& part_;
  spec::Part visible_;
  const bool practice_;
  const bool records_;
  ReleasedPart released_;
  std::vector<Node> checks_;
  /// The checks in `on_runs_` refer to these nodes.
  std::deque<Node> tried_;
  std::vector<checks::ProgramCheck> on_runs_;
};

}  // namespace

ReleasedPart release_part(const spec::Assignment& assignment, const spec::Part& part, bool practice,
                          const pipeline::Options& options) {
  ReleasedPart begun{practice ? part.place : spec::without_secrets(part.place, spec::part_shape())};
  if (part.program) begun.node = begun.node.with(release_program(assignment, part, options, begun));
  const bool is_chosen = options.parts.empty() || std::ranges::count(options.parts, part.id) > 0;
  try {
    return PartRelease(assignment, part, practice, is_chosen, begun).finish(options);
  } catch (const CannotRun& problem) {
    begun.remarks.push_back(
        fmt::format("Part {} is released without the reference's results, so students will not see "
                    "wrong values: {}",
                    part.id, problem.what()));
    return PartRelease(assignment, part, practice, false, begun).finish(options);
  }
}

}  // namespace warpmark::authoring
