#include "marking/pipeline/card_notes.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace warpmark::pipeline {

void note_card(const std::vector<const evidence::Run*>& runs, const models::Machine& machine,
               std::vector<result::Finding>& notes) {
  if (runs.empty() || !runs.front()->measurement) return;
  const trace::Measurement& first = *runs.front()->measurement;
  const bool was_simulated = std::ranges::any_of(
      runs, [](const evidence::Run* run) { return run->measurement->not_simulated.empty(); });
  notes.push_back(
      {"real-gpu", was_simulated ? fmt::format("The program ran on the {}. Counters, races and "
                                               "accesses that hit nothing come from a virtual {}.",
                                               first.card, machine.name)
                                 : fmt::format("The program ran on the {}, which does not show "
                                               "races and accesses that hit nothing; {}",
                                               first.card, first.not_simulated)});
}

std::optional<result::Finding> doubt_about(const std::vector<const evidence::Run*>& runs) {
  for (const evidence::Run* run : runs) {
    if (!run->measurement || run->measurement->implausible.empty()) continue;
    return result::Finding{
        .code = "implausible-measurement",
        .message = fmt::format("The record of a run on the GPU cannot be right: {}.",
                               run->measurement->implausible),
        .hint =
            "The probe that writes it shares the program's memory. The virtual GPU's record is out "
            "of a program's reach, so try that."};
  }
  return std::nullopt;
}

}  // namespace warpmark::pipeline
