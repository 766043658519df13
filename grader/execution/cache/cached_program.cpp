#include "execution/cache/cached_program.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "execution/builder/fingerprint.hpp"
#include "execution/cache/entries.hpp"
#include "execution/cache/kept_builds.hpp"
#include "execution/cache/tools.hpp"
#include "gpu/card/lock.hpp"
#include "support/error.hpp"
#include "support/hash.hpp"

namespace warpmark::cache {
namespace {

std::optional<card::Lock> take_turn(const Context& context, card::Lock::Mode mode) {
  if (!context.takes_turns) return std::nullopt;
  return card::Lock("cores", mode, [&] { context.progress("waiting for the cores"); });
}

uint64_t output_bytes_of(const evidence::Run& run) {
  uint64_t bytes = 0;
  for (const auto& [name, file] : run.outputs) bytes += file.view().size();
  return bytes;
}

uint64_t stream_bytes_of(const evidence::Run& run) {
  uint64_t bytes = run.outcome.output.size();
  for (const auto& [name, report] : run.reports) bytes += report.size();
  return bytes;
}

}  // namespace

const card::Card* card_for(plan::Device device) {
  return device == plan::Device::Gpu ? &card::find_card() : nullptr;
}

CachedProgram::CachedProgram(const submission::Submission& submission, plan::Plan plan,
                             const models::Machine* machine, std::vector<fs::path> hidden,
                             Context context, const std::string& owner)
    : submission_(submission),
      plan_(std::move(plan)),
      machine_(machine),
      hidden_(std::move(hidden)),
      context_(std::move(context)) {
  const std::string place = !machine ? "host"
                            : context_.device == plan::Device::Gpu
                                ? "gpu"
                                : fmt::format("sm_{}", machine->number("gpu.architecture"));
  prefix_ = fmt::format("{} on {} ", owner, place);
  if (!plan_.files.empty()) prefix_ += fmt::format("by {:.16} ", plan_.fingerprint());
}

const std::string& CachedProgram::stamp() {
  if (!stamp_.empty() || !context_.evidence) return stamp_;
  const auto brief = [](const std::string& hash) { return hash.substr(0, 16) + " "; };
  stamp_ = brief(hash_of_files(submission_)) + brief(builder::own_fingerprint());
  if (const auto tools = machine_fingerprint(plan_, machine_, context_.device))
    return stamp_ += brief(*tools);
  // Without the tools, the cached stamp is trusted, so that rescoring still works.
  const std::string* built = kept(prefix_ + "build");
  const std::string last = built ? stamp_of(*built, stamp_) : "";
  return stamp_ = last.empty() ? stamp_ + "unknown tools" : last;
}

void CachedProgram::share_build_of(CachedProgram& other) {
  if (!build_source_ && plan_.build_fingerprint() == other.plan_.build_fingerprint())
    build_source_ = &other;
}

const std::string* CachedProgram::kept(const std::string& key) const {
  return context_.evidence && context_.evidence->contains(key) ? &context_.evidence->at(key)
                                                               : nullptr;
}

void CachedProgram::build_now() {
  const builder::Toolchain tools = toolchain_for(plan_, machine_, context_.device, hidden_);
  context_.progress("building");
  if (build_source_ && !build_source_->toolchain_) build_source_->build_now();
  const auto turn = take_turn(context_, card::Lock::Shared);
  builder::Build built = build_source_
                             ? *build_source_->build_
                             : build_or_reuse(submission_, plan_, tools, scratch_.emplace().path());
  if (built.programs.empty()) built.programs = std::move(built.programs_beside_error);
  if (context_.evidence) (*context_.evidence)[prefix_ + "build"] = to_evidence(built, stamp());
  if (build_ && !std::ranges::equal(build_->programs, built.programs, {}, &builder::Program::name,
                                    &builder::Program::name)) {
    std::erase_if(*context_.evidence,
                  [&](const auto& entry) { return entry.first.starts_with(prefix_ + "run"); });
    throw CannotRun("the build gives other programs than it did before. Mark it again.");
  }
  build_ = std::move(built);
  toolchain_ = tools;
}

const builder::Build& CachedProgram::build() {
  if (const std::string* entry = kept(prefix_ + "build"); entry && !build_)
    build_ = build_from(*entry, stamp());
  if (!build_) build_now();
  return *build_;
}

runner::Runner CachedProgram::runner(size_t program) {
  if (!toolchain_) build_now();
  if (!machine_) return {submission_, *toolchain_, build_->programs.at(program)};
  return {submission_, *toolchain_, build_->programs.at(program), *machine_,
          card_for(context_.device)};
}

/// The key omits the memory limit, because a run that lacks memory is not cached.
std::string CachedProgram::key_of(size_t program, runner::Request request) const {
  if (machine_) {
    request.settings.machine_name = machine_->name;
    for (const auto& [path, figure] : machine_->figures)
      request.settings.figures[path] = figure.value;
  }
  const runner::CardRequest& card = request.on_card;
  Hash hash;
  hash.add(trace::to_bytes(request.settings));
  const sandbox::Limits& limits = request.limits;
  hash.add(fmt::format("{} {} {} {} {} {} {}", program, limits.cpu_seconds, limits.processes,
                       limits.disk_bytes, limits.output_bytes, limits.sleep_seconds,
                       request.most_input_bytes));
  if (!request.standard_input.empty()) hash.add(request.standard_input);
  if (!plan_.files.empty()) hash.add(std::to_string(request.input_seed));
  for (const auto& [name, value] : request.values) hash.add(name).add(value);
  for (const plan::CaseFile& file : request.inputs) hash.add(file.name).add(file.digest());
  if (!request.input_file.path.empty()) hash.add(request.input_file.digest());
  hash.add(fmt::format("{} {} {} {} {}", fmt::join(request.outputs, "\n"),
                       request.most_report_bytes, request.times_host, request.shows_inputs,
                       request.watches_files));
  if (machine_ && context_.device == plan::Device::Gpu)
    hash.add(fmt::format("{} {} {} {} {}", card.is_simulated_too, card.holds_work_back,
                         card.times_replays, card.times_sections, card.measures));
  const trace::Slowdown& slowdown = request.settings.slowdown;
  return fmt::format("{}run {} slowed {} {} {} seed {} {}", prefix_,
                     fmt::join(request.arguments, " "), slowdown.upload, slowdown.compute,
                     slowdown.download, request.settings.seed, hash.finish().substr(0, 16));
}

bool CachedProgram::has_run(size_t program, const runner::Request& request) {
  const std::string* entry = context_.evidence ? kept(key_of(program, request)) : nullptr;
  return entry != nullptr && !stamp_of(*entry, stamp()).empty();
}

CachedProgram::Done CachedProgram::run(size_t program, const runner::Request& request) {
  const std::string key = context_.evidence ? key_of(program, request) : "unkept";
  if (const std::string* entry = kept(key)) {
    if (std::optional<evidence::Run> run = run_from(*entry, stamp())) return {std::move(*run)};
  }
  const runner::Runner built = runner(program);
  const auto turn =
      take_turn(context_, request.times_host ? card::Lock::Alone : card::Lock::Shared);
  return {built.run(request), key};
}

void CachedProgram::finish(size_t program,
                           const std::vector<std::pair<evidence::Run*, std::string>>& runs) {
  std::vector<evidence::Run*> fresh;
  for (const auto& [run, key] : runs) {
    if (!key.empty()) fresh.push_back(run);
  }
  if (!fresh.empty()) runner(program).resolve_lines(fresh);
  for (const auto& [run, key] : runs) {
    const bool was_disturbed = run->measurement && !run->measurement->busy.empty();
    const bool is_small =
        output_bytes_of(*run) <= context_.most_output_bytes &&
        stream_bytes_of(*run) <= evidence::kMostReportBytes + context_.most_output_bytes;
    if (context_.evidence && !key.empty() && !was_disturbed && is_small)
      (*context_.evidence)[key] = to_evidence(*run, stamp());
  }
}

}  // namespace warpmark::cache
