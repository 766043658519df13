#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "marking/checks/credits.hpp"
#include "marking/checks/script_evidence.hpp"
#include "marking/spec/script_files.hpp"
#include "support/text.hpp"

namespace warpmark::checks::script_kind {
namespace {

using nlohmann::json;

constexpr double kUsualCpuSeconds = 60;
constexpr size_t kMostFindings = 200;

class ScriptCheck : public Check {
 public:
  explicit ScriptCheck(const Setup& setup)
      : setup_(setup),
        script_{.command = spec::command_of_script(setup.node),
                .own_files = spec::files_of_script(setup.node, setup.assignment.folder),
                .cpu_seconds = kUsualCpuSeconds},
        codes_(setup.node.texts_of("codes")) {
    if (const spec::Node* time = setup.node.find("cpu_time"))
      script_.cpu_seconds =
          spec::Expression(*time).evaluate_as(models::kTime, setup.assignment.bindings);
    if (has_credits() == !codes_.empty() || (!has_credits() && !setup.part.program))
      setup.node.fail(
          "give either the script's `credits`, or the `codes` that a program's deductions price.");
    if (setup.part.program) cases_ = setup.cases();
  }

  double credits() const override { return has_credits() ? setup_.node["credits"].number() : 0; }
  const std::vector<std::string>& codes() const { return codes_; }

  void judge(const Evidence& evidence, result::Part& marks) const override {
    give_award(award_for(evidence, {}), nullptr, {}, marks);
  }

  void conclude(const Conclusion& end) const {
    Award award = award_for(end.evidence, end.trials);
    if (has_credits()) return end.awards.push_back(std::move(award));
    for (const Observation& reason : award.reasons) {
      // A script that fails leaves all of its codes open.
      for (const std::string& code :
           reason.kind == Observation::NotRun ? codes_ : std::vector{reason.code})
        end.observations.emplace_back(reason).code = code;
    }
  }

 private:
  bool has_credits() const { return setup_.node.find("credits") != nullptr; }

  Award award_for(const Evidence& evidence, const std::vector<Trial>& trials) const {
    Award award{.id = setup_.node.text_or("id", script_.own_files.front().name),
                .credits = credits(),
                .needs_right_result = false};
    std::string problem;
    try {
      Script script = script_;
      std::vector<Trial> chosen;
      std::ranges::copy_if(trials, std::back_inserter(chosen), [&](const Trial& trial) {
        return std::ranges::count(cases_, &trial.test_case) > 0;
      });
      add_evidence(setup_, evidence, chosen, script);
      read_verdict(json::parse(evidence.run_script(script)), trials, award);
      return award;
    } catch (const CannotRun& failure) {
      problem = failure.what();
    } catch (const json::exception& failure) {
      problem = fmt::format("printed no verdict that can be read ({}).", failure.what());
    }
    award.earned = 0;
    award.undecided = award.credits;
    award.remark = "not run";
    award.reasons = {{.message = fmt::format("Not run: the script of {}:{} {}", setup_.node.file(),
                                             setup_.node.line(), problem),
                      .kind = Observation::NotRun,
                      .is_wrong_result = std::ranges::any_of(codes_, says_wrong),
                      .is_for_staff = true}};
    return award;
  }

  static bool says_wrong(const std::string& code) {
    return is_one_of(code, "wrong-result|wrong-output");
  }

  Observation observation_of(const json& finding, const std::vector<Trial>& trials) const {
    static const std::map<std::string, Observation::Kind> kinds{{"fault", Observation::Fault},
                                                                {"review", Observation::Undecided},
                                                                {"note", Observation::Advice}};
    const auto text = [&](const char* key) {
      return finding.contains(key) && !finding[key].is_null() ? finding[key].get<std::string>()
                                                              : "";
    };
    const auto kind = kinds.find(finding.value("kind", "fault"));
    if (kind == kinds.end())
      throw CannotRun("gave a finding whose kind is not fault, review or note.");
    Observation observation{.code = finding.at("code"),
                            .message = finding.at("message"),
                            .where = {text("file"), finding.value("line", 0)},
                            .expected = text("expected"),
                            .observed = text("observed"),
                            .kind = kind->second,
                            .keeps_code = true,
                            .hint = text("hint"),
                            .is_wrong_result = says_wrong(text("code"))};
    const bool is_plain = std::ranges::all_of(
        observation.code, [](char c) { return is_letter(c) || is_digit(c) || c == '-'; });
    if (observation.code.empty() || !is_plain ||
        (!has_credits() && observation.kind != Observation::Advice &&
         std::ranges::count(codes_, observation.code) == 0))
      throw CannotRun(
          fmt::format("gave the code '{}', which is no plain word or is not under `codes`.",
                      printable(observation.code, 60)));
    if (const std::string name = text("case"); !name.empty()) {
      const auto trial =
          std::ranges::find(trials, name, [](const Trial& each) { return each.test_case.name; });
      if (trial == trials.end())
        throw CannotRun(
            fmt::format("named the case '{}', which did not run.", printable(name, 60)));
      observation.trial = &*trial;
    }
    return observation;
  }

  void read_verdict(const json& verdict, const std::vector<Trial>& trials, Award& award) const {
    if (verdict.at("format") != kScriptFormat)
      throw CannotRun("answered in another format than 1.");
    for (const auto& [key, value] : verdict.items()) {
      if (!is_one_of(key, "format|credits|findings|remark"))
        throw CannotRun(fmt::format("gave the unknown key '{}'.", printable(key, 60)));
    }
    for (const json& finding : verdict.value("findings", json::array())) {
      if (award.reasons.size() < kMostFindings)
        award.reasons.push_back(observation_of(finding, trials));
    }
    const auto has = [&](Observation::Kind kind) {
      return std::ranges::count(award.reasons, kind, &Observation::kind) > 0;
    };
    award.remark = verdict.value("remark", "");
    award.earned = verdict.value(
        "credits", has(Observation::Fault) || has(Observation::Undecided) ? 0.0 : award.credits);
    if (!(award.earned >= 0 && award.earned <= award.credits + 1e-9))
      throw CannotRun(
          fmt::format("gave {:g} credits, but has {:g} to give.", award.earned, award.credits));
    if (has(Observation::Undecided)) award.undecided = award.credits - award.earned;
    if (award.earned + award.undecided < award.credits - 1e-9 && !has(Observation::Fault))
      throw CannotRun("withheld credits, but gave no finding that tells the student why.");
  }

  Setup setup_;
  Script script_;
  std::vector<std::string> codes_;
  std::vector<const spec::Case*> cases_;
};

ProgramCheck make(const Setup& setup) {
  const ScriptCheck script(setup);
  return {.codes = script.codes(),
          .needs_reference = setup.node.flag("reference", false),
          .credits = script.credits(),
          .conclude = std::bind_front(&ScriptCheck::conclude, script)};
}

using spec::Shape;

const Registration kKind(
    {.name = "script",
     .description = "The instructor's own program reads the evidence as JSON, and returns findings "
                    "and credits.",
     .settings =
         {{"run", spec::list_of(Shape::Text),
           "The command, such as python3 check.py, with files from the spec's folder.",
           spec::kRequired},
          {"files", spec::list_of(Shape::Text),
           "Further files, folders or patterns that the script needs."},
          {"credits", Shape::Number, "The script gives up to this many credits."},
          {"codes", spec::list_of(Shape::Text),
           "In place of `credits`: the codes of its findings, which the deductions price."},
          {"id", Shape::Text,
           "The name of the credits in reports. The default is the script's name."},
          {"case", spec::list_of(Shape::Text),
           "The script sees only these cases, where `*` matches any text. By default it sees all."},
          {"reference", Shape::Flag,
           "If true, the script also sees the reference's runs. The default is false."},
          {"settings", Shape::Anything, "Anything that the script is to be told."},
          {"cpu_time", Shape::Expression,
           "The CPU time that the script may take. The default is 60 s."},
          {"public", Shape::Flag,
           "If true, releases hold the script, and students can read it. The default is false."}},
     .on_files = make_check<ScriptCheck>,
     .on_runs = make});

}  // namespace
}  // namespace warpmark::checks::script_kind
