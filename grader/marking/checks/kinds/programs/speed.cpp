#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "marking/checks/incidents.hpp"
#include "marking/checks/kernel_totals.hpp"
#include "marking/checks/speed_scale.hpp"
#include "marking/checks/timed_work.hpp"
#include "models/series.hpp"

namespace warpmark::checks::speed_kind {
namespace {

constexpr const char* kCode = "too-slow";
constexpr size_t kLeastRounds = 3;
constexpr size_t kMostRounds = 9;
constexpr double kSteadySpread = 0.03;
/// Noise that moves no more than this share of a case's credits needs no marker.
constexpr double kNegligibleShare = 0.05;
/// Kernels that touch less than this share of what the reference's do may use an earlier result.
constexpr double kLeastTouched = 0.1;
/// The timing model is within this share of a card's time in seven of eight kernels that are new to
/// it.
constexpr double kModelError = 0.25;
constexpr double kNoTime = 1e-9;
/// A host program's start and end take about this long, whatever it does.
constexpr double kStartSeconds = 0.1;

struct Sample {
  double seconds = 0;
  double reference_seconds = 0;
  double figure = 0;
};

/// Returns the amount that a rate divides by the time.
double work_of(const Setup& setup, const SpeedScale& scale, const spec::Arguments& arguments) {
  models::Dimension dimension = scale.dimension();
  dimension.second += 1;
  return spec::Expression(setup.node["work"])
      .evaluate_as(dimension, spec::with_arguments(setup.assignment.bindings, arguments));
}

/// A CaseSpeed holds one case's modelled figure, or its measured rounds.
class CaseSpeed {
 public:
  CaseSpeed(const Setup& setup, const spec::Case& test_case, double credits,
            const std::vector<Trial>& trials)
      : setup_(setup), case_(test_case), credits_(credits) {
    for (const Trial& trial : trials) {
      if (&trial.test_case == &test_case) (trial.is_timed ? rounds_ : usual_).push_back(&trial);
    }
    if (usual_.empty()) return;
    is_measured_ = usual_[0]->run.measurement || usual_[0]->program.is_on_host();
    if (!is_measured_) rounds_ = usual_;
    if (rounds_.empty()) return;
    scale_.emplace(setup, rounds_[0]->arguments, credits, rounds_[0]->run.measurement.has_value());
    for (const Trial* round : rounds_) samples_.push_back(sample_of(*round));
    std::ranges::sort(samples_, {}, &Sample::figure);
  }

  bool wants_another_round() const {
    if (rounds_.empty()) return true;
    if (timed_out(rounds_.back()->run) || !busy().empty() || rounds_.size() == kMostRounds)
      return false;
    return rounds_.size() < kLeastRounds || highest() > (1 + kSteadySpread) * lowest() ||
           is_in_doubt();
  }

  Award award(const std::string& id, const HostWork& host_work) const {
    Award award{.id = id, .credits = credits_, .test_case = &case_};
    if (const std::optional<Observation> obstacle = obstacle_to_timing(host_work)) {
      award.undecided = obstacle->kind == Observation::Fault ? 0 : credits_;
      award.remark = obstacle->kind == Observation::NotRun ? "not timed" : obstacle->code;
      award.reasons = {*obstacle};
      return award;
    }
    const Sample& middle = samples_[samples_.size() / 2];
    award.figure = figure_of(id, middle);
    award.remark = award.figure->text + ": " + scale_->place_of(middle.figure);
    award.earned = scale_->credits_for(middle.figure);
    double decisive = middle.figure;
    if (is_in_doubt()) {
      const auto [fewest, most] =
          std::minmax({scale_->credits_for(lowest()), scale_->credits_for(highest())});
      award.earned = fewest;
      award.undecided = most - fewest;
      award.remark = award.figure->text + ": between two marks";
      decisive = scale_->credits_for(lowest()) == most ? lowest() : highest();
      award.reasons.push_back(observed(
          "noisy-speed", Observation::Undecided,
          fmt::format("In {}, the rounds range from {} to {}, which earn different credits.",
                      rounds_[0]->describe(), scale_->text_of(lowest()),
                      scale_->text_of(highest()))));
    }
    if (award.earned + award.undecided < credits_) {
      Observation& slow = award.reasons.emplace_back(
          observed(kCode, Observation::Fault,
                   fmt::format("In {}, the program is too slow for all its credits.",
                               rounds_[0]->describe())));
      slow.expected = scale_->next_goal(decisive);
      slow.observed = award.figure->text;
    }
    return award;
  }

 private:
  const spec::Node& node() const { return setup_.node; }

  /// Kernels outside the sections count too, as far as they exceed the reference's share there.
  Sample sample_of(const Trial& trial) const {
    const bool is_kernels = node().text_or("measure", "all") == "kernels";
    const auto time_of = [&](const TimedWork& work) {
      return std::max(is_kernels ? work.kernel_seconds : work.seconds, kNoTime);
    };
    const TimedWork own(trial.run);
    const TimedWork reference(*trial.reference);
    Sample sample{time_of(own), time_of(reference)};
    if (!trial.program.is_on_host()) {
      const double slowness =
          std::max(own.kernel_seconds / std::max(reference.kernel_seconds, kNoTime), 1.0);
      sample.seconds +=
          std::max(own.seconds_outside - 2 * slowness * reference.seconds_outside, 0.0);
    }
    sample.figure = scale_->figure() == SpeedScale::Ratio
                        ? sample.seconds / sample.reference_seconds
                    : scale_->figure() == SpeedScale::Time
                        ? sample.seconds
                        : work_of(setup_, *scale_, trial.arguments) / sample.seconds;
    return sample;
  }

  /// A quarter of the rounds at each end may be outliers.
  double lowest() const { return samples_[samples_.size() / 4].figure; }
  double highest() const { return samples_[samples_.size() - 1 - samples_.size() / 4].figure; }
  bool is_in_doubt() const {
    const double spread = std::abs(scale_->credits_for(lowest()) - scale_->credits_for(highest()));
    return spread > (node().find("tiers") ? 0 : kNegligibleShare * credits_);
  }

  std::string busy() const {
    for (const Trial* round : rounds_) {
      for (const evidence::Run* run : {&round->run, round->reference}) {
        if (run->measurement && !run->measurement->busy.empty()) return run->measurement->busy;
      }
    }
    return "";
  }

  Observation observed(const char* code, Observation::Kind kind, std::string message) const {
    const Trial* trial = usual_.empty() ? nullptr : usual_[0];
    return {.trial = trial,
            .code = code,
            .message = std::move(message),
            .where = trial ? KernelTotals(trial->run).where : trace::SourceLine(),
            .kind = kind};
  }

  std::optional<Observation> doubt_about(const Trial& trial) const {
    const TimedWork own(trial.run);
    const TimedWork reference(*trial.reference);
    const std::string place = trial.describe();
    if (!trial.reference->outcome.succeeded())
      return observed(kCode, Observation::NotRun,
                      fmt::format("Not run: the reference solution fails in {}.", place));
    if (own.launches == 0 && reference.launches > 0)
      return observed("work-on-host", Observation::Fault,
                      fmt::format("In {}, no kernel runs while the program is timed.", place));
    if (own.sections != reference.sections)
      return observed("untimed-work", Observation::Undecided,
                      fmt::format("In {}, the run has {} timed sections, and the reference's {}.",
                                  place, own.sections, reference.sections));
    const bool skips_data =
        has_counters(trial.run) && own.touched_bytes < kLeastTouched * reference.touched_bytes;
    const double slowness = std::max(own.seconds / std::max(reference.seconds, kNoTime), 1.0);
    const bool works_outside =
        trial.program.is_on_host() &&
        own.seconds_outside > 2 * slowness * reference.seconds_outside + kStartSeconds;
    if (!skips_data && !works_outside) return std::nullopt;
    return observed(
        "untimed-work", Observation::Undecided,
        fmt::format(
            "In {}, {}. The work may be done before or after the time is taken.", place,
            skips_data
                ? "the timed kernels leave nearly all of the data alone"
                : "the program spends far longer outside the timed section than the reference"));
  }

  std::optional<Observation> obstacle_to_timing(const HostWork& host_work) const {
    if (usual_.empty())
      return observed(kCode, Observation::NotRun, "Not run: a case that is timed was left out.");
    if (rounds_.empty()) {
      return observed(
          kCode, Observation::NotRun,
          "Not run: a release tells the speed only on the virtual GPU. Leave out --device gpu.");
    }
    if (timed_out(rounds_.back()->run))
      return observed(
          kCode, Observation::Fault,
          fmt::format("In {}, the program runs past the time limit.", rounds_.back()->describe()));
    if (const std::string why = busy(); !why.empty())
      return observed(
          kCode, Observation::NotRun,
          fmt::format(
              "Not run: the card cannot time it now: {}. Mark it again when the card is free.",
              why));
    // One round that the machine has disturbed is no reason for doubt, so most must agree.
    std::vector<Observation> doubts;
    for (const Trial* round : rounds_) {
      if (auto doubt = doubt_about(*round)) doubts.push_back(*doubt);
    }
    const bool has_doubt = 2 * doubts.size() > rounds_.size();
    if (has_doubt && doubts.front().kind != Observation::Undecided) return doubts.front();
    // Only the time of a whole section on a real machine includes the host's.
    const bool host_is_free = !is_measured_ || node().text_or("measure", "all") != "all";
    if (auto on_host = host_is_free ? host_work(*usual_[0]) : std::nullopt) return on_host;
    return has_doubt ? std::optional(doubts.front()) : std::nullopt;
  }

  result::Figure figure_of(const std::string& id, const Sample& sample) const {
    const Trial& trial = *rounds_[0];
    result::Figure figure{.id = id,
                          .seconds = sample.seconds,
                          .ratio = sample.seconds / sample.reference_seconds,
                          .rate = scale_->figure() == SpeedScale::Rate ? sample.figure : 0,
                          .is_measured = is_measured_,
                          .device = trial.run.measurement ? trial.run.measurement->card
                                    : is_measured_        ? "CPU"
                                                          : trial.program.machine->name};
    figure.text = models::to_string({sample.seconds, models::kTime}, 3);
    if (scale_->figure() != SpeedScale::Time) figure.text += ", " + scale_->text_of(sample.figure);
    figure.text +=
        fmt::format(", {} the {}", is_measured_ ? "measured on" : "modelled for", figure.device);
    return figure;
  }

  const Setup& setup_;
  const spec::Case& case_;
  double credits_;
  bool is_measured_ = false;
  std::vector<const Trial*> usual_;
  std::vector<const Trial*> rounds_;
  std::optional<SpeedScale> scale_;
  std::vector<Sample> samples_;
};

void expect_fitting_settings(const Setup& setup, const spec::Case& test_case, double credits,
                             bool is_on_a_card) {
  const spec::Node& node = setup.node;
  if (test_case.is_only_for_checks) node["case"].fail("a timed case cannot be `only_for_checks`.");
  if (setup.part.program->is_on_host() && node.text_or("measure", "all") == "kernels")
    node["measure"].fail("a host program has no kernels to time. Remove this.");
  const spec::Arguments arguments = test_case.draw(0, is_on_a_card);
  const SpeedScale scale(setup, arguments, credits, is_on_a_card);
  if (scale.figure() != SpeedScale::Rate) return;
  if (!node.find("work"))
    node.fail("a rate needs the case's `work`, such as 2 * n^3 * 1 FLOP. Add it.");
  work_of(setup, scale, arguments);
}

ProgramCheck make(const Setup& setup) {
  setup.expect_comparison();
  const std::vector<const spec::Case*> cases = setup.cases();
  ProgramCheck check{
      .needs_reference = true, .credits = setup.node["credits"].number(), .measures_host = true};
  if (check.credits <= 0)
    setup.node["credits"].fail("`speed` needs some credits. Give more than 0.");
  const double each = check.credits / static_cast<double>(cases.size());
  for (const spec::Case* test_case : cases) {
    for (const bool is_on_a_card : {false, true})
      expect_fitting_settings(setup, *test_case, each, is_on_a_card);
    check.timed_cases.push_back(test_case->name);
    if (setup.part.program->is_on_host()) continue;
    for (const std::string& pair :
         SpeedScale(setup, test_case->draw(0), each, false).limits_within(kModelError))
      check.warnings.insert(
          fmt::format("{}:{}: the limits {} lie closer together than the timing model's error of "
                      "{:g}%. A program may fall between "
                      "other limits on a real card. Move them further apart.",
                      setup.node.file(), setup.node.line(), pair, 100 * kModelError));
  }
  check.wants_another_round = [=](const std::vector<Trial>& trials, const spec::Case& timed) {
    return CaseSpeed(setup, timed, each, trials).wants_another_round();
  };
  check.conclude = [=, host_work = HostWork(setup)](const Conclusion& end) {
    for (const spec::Case* test_case : cases) {
      const std::string id =
          setup.node.text_or("id", "speed") + (cases.size() > 1 ? ": " + test_case->label : "");
      end.awards.push_back(CaseSpeed(setup, *test_case, each, end.trials).award(id, host_work));
    }
  };
  return check;
}

using spec::kRequired;
using spec::Shape;

spec::Key tiers_key() {
  return {"tiers",
          spec::list_of(spec::map_of(
              {{"limit", Shape::Expression, "The ratio, time or rate that reaches the tier.",
                kRequired},
               {"credits", Shape::Number, "The tier's credits in one case.", kRequired}})),
          "Each tier has a `limit` and the `credits` that it gives in one case."};
}

spec::Key scale_key() {
  return {"scale",
          spec::map_of({{"full", Shape::Expression,
                         "The ratio, time or rate that earns everything.", kRequired},
                        {"zero", Shape::Expression,
                         "The ratio, time or rate beyond which nothing is earned.", kRequired},
                        {"between", Shape::Expression,
                         "The credits in between, from `figure`; a straight line by default."}}),
          "In place of `tiers`: credits fall from `full` to `zero`, in a line or by the formula "
          "`between`."};
}

const Registration kKind(
    {.name = "speed",
     .description = "A right program earns credits by its time, its rate or its ratio to the "
                    "reference's time.",
     .settings =
         {{"credits", Shape::Number, "The credits for speed, in equal shares for the cases.",
           kRequired},
          {"id", Shape::Text, "The name of these credits in reports. The default is `speed`."},
          {"case", spec::list_of(Shape::Text),
           "Only these cases are timed, where `*` matches any text. By default all are."},
          {"measure", spec::one_of({"all", "kernels"}),
           "With `kernels`, only the kernels' time counts. The default is `all`, with copies and "
           "waits."},
          {"against", Shape::Text, "What reports call the reference, such as cuBLAS."},
          tiers_key(),
          scale_key(),
          {"on_a_card", spec::map_of({tiers_key(), scale_key()}),
           "These `tiers` or this `scale` hold on a real GPU, where the case may be larger."},
          {"work", Shape::Expression,
           "A rate is this amount, such as n * 8 B, divided by the time."},
          host_time_setting()},
     .on_runs = make});

}  // namespace
}  // namespace warpmark::checks::speed_kind
