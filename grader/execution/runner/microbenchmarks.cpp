#include "execution/runner/microbenchmarks.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <ctime>

#include "execution/builder/toolchain.hpp"
#include "gpu/card/card.hpp"
#include "gpu/card/lock.hpp"
#include "submission/submission.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace warpmark::runner {
namespace {

constexpr int kOldestArchitecture = 75;

std::string output_of(sandbox::Job job, const std::string& what) {
  const sandbox::Limits limits = job.limits;
  const ProcessOutcome outcome = sandbox::run(std::move(job));
  if (outcome.succeeded()) return outcome.output;
  throw CannotRun(fmt::format("{} {}: {}", what, sandbox::describe(outcome, limits),
                              printable(trim(outcome.errors), 600)));
}

/// Replaces the error's usual advice, the virtual GPU, which cannot help a calibration.
const card::Card& card_to_measure() {
  try {
    return card::find_card();
  } catch (const CannotRun& problem) {
    const std::string message = problem.what();
    throw CannotRun(message.substr(0, message.rfind(". ")) +
                    ". Run calibrate on the machine that has the card.");
  }
}

void require_idle(const card::Card& card) {
  const std::string reason = card.busy_reason();
  if (reason.empty()) return;
  throw CannotRun(fmt::format("the {} cannot be measured, since {}. Try again when it is idle.",
                              card.name, reason));
}

std::string records_about(const card::Card& card) {
  std::string records = fmt::format("date {:%Y-%m-%d}\n", fmt::gmtime(std::time(nullptr)));
  if (!card.driver.empty()) records += fmt::format("driver {}\n", card.driver);
  if (card.link_bandwidth > 0)
    records += fmt::format("link_bandwidth {:.0f}\n", card.link_bandwidth);
  return records;
}

}  // namespace

void build_microbenchmarks(const builder::Toolchain& toolchain, const fs::path& folder) {
  submission::open_folder(data_directory() / "reference/calibration").copy_to(folder, kMiB);
  output_of(
      toolchain.job({"nvcc", "-O2", "-std=c++17", "calibrate.cu", "-o", "calibrate"}, folder, true),
      "the build of the microbenchmarks");
}

std::string measure_card(const StepListener& progress) {
  const card::Card& card = card_to_measure();
  if (card.architecture < kOldestArchitecture) {
    throw CannotRun(fmt::format("the {} is an sm_{}, and the virtual GPU needs sm_{} or newer.",
                                card.name, card.architecture, kOldestArchitecture));
  }
  progress("building the microbenchmarks");
  const ScratchDirectory scratch;
  const builder::Toolchain toolchain(card.architecture, {});
  build_microbenchmarks(toolchain, scratch.path());

  const card::Lock lock(card.uuid, card::Lock::Alone, [&] { progress("waiting for the card"); });
  require_idle(card);
  progress("measuring the " + card.name);
  sandbox::Job job = toolchain.job({"./calibrate"}, scratch.path(), false);
  job.limits.cpu_seconds = 120;
  card::admit(job, card);
  const std::string measured = output_of(std::move(job), "the microbenchmarks");
  // A program that started on the card in the meantime would have spoilt the measurements.
  if (card.other_programs() > 0) require_idle(card);
  return measured + records_about(card);
}

}  // namespace warpmark::runner
