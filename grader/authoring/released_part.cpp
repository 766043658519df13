#include "authoring/released_part.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "authoring/relations.hpp"
#include "marking/checks/registry.hpp"
#include "marking/spec/format.hpp"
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
  if (credits > 0) entries.push_back(Node::scalar("credits", fmt::format("{}", credits)));
  return Node::map("", entries);
}

class PartRelease {
 public:
  PartRelease(const spec::Assignment& assignment, const spec::Part& part, bool practice)
      : assignment_(assignment),
        part_(part),
        visible_(part),
        practice_(practice),
        released_{practice ? part.place : spec::without_secrets(part.place, spec::part_shape())} {
    if (!practice && !part.questions.empty()) withhold_keys();
    if (part.program) release_program();
    for (const Node& check : part.checks) release_check(check);
    if (part.program && !judges_runs_) add_plain_run();
    if (!checks_.empty()) set(Node::list("checks", checks_));
  }

  ReleasedPart take() && { return std::move(released_); }

 private:
  void set(const Node& entry) { released_.node = released_.node.with(entry); }

  void withhold_keys() {
    auto relations = relations_of(assignment_);
    std::vector<Node> questions = released_.node["questions"].items();
    for (size_t i = 0; i < questions.size(); ++i)
      questions[i] =
          withheld_question(questions[i], part_.questions[i], relations[part_.questions[i].id]);
    set(Node::list("questions", questions));
  }

  void release_program() {
    Node program = released_.node["program"];
    std::vector<spec::Case>& visible = visible_.program->cases;
    std::erase_if(visible, [](const spec::Case& each) { return each.is_hidden; });
    if (std::ranges::all_of(visible, [](const spec::Case& each) {
          return each.needs_memory > 0 || each.is_only_for_checks;
        }))
      program["cases"].fail("students would have no case to run. Add one that is not hidden.");
    std::vector<Node> cases = program["cases"].items();
    if (std::erase_if(cases, [](const Node& each) { return each.flag("hidden", false); }) > 0)
      checks_.push_back(withheld_check("further cases, which are hidden."));
    program = program.with(Node::list("cases", cases));

    std::vector<Node> harness;
    for (const plan::GivenFile& file : part_.program->plan.harness) {
      if (file.path.empty()) continue;
      const fs::path own = file.path.lexically_relative(assignment_.folder);
      const fs::path name = is_within(file.path, assignment_.folder)
                                ? own
                                : fs::path("harness") / part_.id / file.name;
      released_.files[name] = file.text;
      harness.push_back(Node::scalar("", name));
    }
    set(harness.empty() ? program : program.with(Node::list("harness", harness)));
  }

  bool works(const checks::Kind& kind, const Node& check) {
    try {
      spec::check_shape(check, kind.shape());
      if (kind.on_files) return kind.on_files({assignment_, visible_, check}) != nullptr;
      const checks::ProgramCheck made = kind.on_runs({assignment_, visible_, check});
      const bool needs_reference =
          made.needs_reference || !made.timed_case.empty() ||
          std::ranges::any_of(made.extra_runs, &checks::ExtraRun::needs_reference);
      const bool has_its_cases =
          std::ranges::all_of(made.extra_runs, [&](const checks::ExtraRun& extra) {
            return std::ranges::count(visible_.program->cases, extra.case_name, &spec::Case::name) >
                   0;
          });
      if (!has_its_cases || (needs_reference && !practice_)) return false;
      released_.needs_reference |= needs_reference;
      judges_runs_ = true;
      return true;
    } catch (const UsageError&) {
      return false;
    }
  }

  void release_check(const Node& check) {
    const checks::Kind& kind = checks::kind_of(check);
    Node open = practice_ ? check : spec::without_secrets(check, kind.shape());
    bool is_reduced = open.entries().size() < check.entries().size();
    if (!practice_ && std::ranges::count(kind.settings, kAlone, &spec::Key::name) > 0) {
      open = open.with(Node::scalar(kAlone, "true"));
      is_reduced = true;
    }
    if (!works(kind, open)) {
      const double credits =
          kind.on_files ? kind.on_files({assignment_, part_, check})->credits() : 0;
      add_withheld(withheld_check(fmt::format("`{}`. {}", kind.name, kind.description),
                                  check.text_or("id", ""), credits));
      return;
    }
    checks_.push_back(open);
    if (kind.on_runs && is_reduced)
      add_withheld(withheld_check(
          fmt::format("the comparison with the reference solution (`{}`).", kind.name)));
  }

  void add_withheld(const Node& check) {
    const auto is_same = [&](const Node& other) { return other.to_yaml() == check.to_yaml(); };
    if (check.find("credits") || std::ranges::none_of(checks_, is_same)) checks_.push_back(check);
  }

  /// Adds a check for crashes, for a part whose checks on runs were all withheld.
  void add_plain_run() {
    checks_.push_back(Node::map("", {Node::scalar("kind", "clean-exit")}));
    const Node& program = released_.node["program"];
    const Node* prices = program.find("deductions");
    if (prices && !prices->find("others"))
      set(program.with(prices->with(Node::scalar("others", "0"))));
  }

  const spec::Assignment& assignment_;
  const spec::Part& part_;
  spec::Part visible_;
  const bool practice_;
  ReleasedPart released_;
  std::vector<Node> checks_;
  bool judges_runs_ = false;
};

}  // namespace

ReleasedPart release_part(const spec::Assignment& assignment, const spec::Part& part,
                          bool practice) {
  return PartRelease(assignment, part, practice).take();
}

}  // namespace warpmark::authoring
