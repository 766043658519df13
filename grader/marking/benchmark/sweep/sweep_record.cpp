#include "marking/benchmark/sweep/sweep_record.hpp"

#include <fmt/chrono.h>
#include <unistd.h>

#include <array>
#include <nlohmann/json.hpp>
#include <utility>

#include "support/error.hpp"

namespace warpmark::benchmark {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SweepRecord::Job, started, host, id, card_uuid, driver)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SweepRecord::Run, arguments, job, bandwidths, joules)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SweepRecord::Contents, format, card, sources_sha256, columns,
                                   jobs, runs)

namespace {

std::optional<SweepRecord::Contents> read_record(const fs::path& file) {
  try {
    if (!fs::is_regular_file(file)) return std::nullopt;
    const auto contents = nlohmann::json::parse(read_file(file)).get<SweepRecord::Contents>();
    return contents.format == SweepRecord::Contents().format ? std::optional(contents)
                                                             : std::nullopt;
  } catch (const nlohmann::json::exception&) {
    return std::nullopt;
  }
}

SweepRecord::Job this_job(const card::Card& card) {
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  SweepRecord::Job job{fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr))), host.data(), "",
                       card.uuid, card.driver};
  for (const char* name : {"LSB_JOBID", "PBS_JOBID", "SLURM_JOB_ID"}) {
    if (const char* id = std::getenv(name)) job.id = id;
  }
  return job;
}

}  // namespace

bool is_sweep_record(const fs::path& file) { return read_record(file).has_value(); }

SweepRecord::SweepRecord(fs::path file, const std::string& sources_hash,
                         std::vector<std::string> columns, const card::Card& card, bool afresh)
    : file_(std::move(file)),
      contents_{.card = card.name, .sources_sha256 = sources_hash, .columns = std::move(columns)},
      job_(this_job(card)) {
  if (afresh || !fs::exists(file_)) return;
  const std::optional<Contents> earlier = read_record(file_);
  if (!earlier)
    throw UsageError(
        fmt::format("{}: is no record of a sweep that this warpmark can read. Move it away, or "
                    "give --overwrite.",
                    file_.string()));
  if (earlier->card == contents_.card && earlier->sources_sha256 == sources_hash &&
      earlier->columns == contents_.columns)
    contents_ = *earlier;
}

std::vector<SweepRecord::Sample> SweepRecord::samples(const std::string& arguments) const {
  std::vector<Sample> found;
  for (const Run& run : contents_.runs) {
    if (run.arguments == arguments && run.bandwidths.size() == contents_.columns.size())
      found.push_back(run.bandwidths);
  }
  return found;
}

void SweepRecord::add(const std::string& arguments, const Sample& sample, double joules) {
  if (!std::exchange(has_added_, true)) contents_.jobs.push_back(job_);
  contents_.runs.push_back({arguments, contents_.jobs.size() - 1, sample, joules});
  const fs::path draft = file_.parent_path() / ("." + file_.filename().string());
  write_file(draft, nlohmann::json(contents_).dump(1, ' ', false,
                                                   nlohmann::json::error_handler_t::replace) +
                        "\n");
  fs::rename(draft, file_);
}

}  // namespace warpmark::benchmark
