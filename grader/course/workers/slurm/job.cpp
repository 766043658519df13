#include "course/workers/slurm/job.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "course/workers/needs.hpp"
#include "course/workers/slurm/client.hpp"
#include "sandbox/sandbox.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace warpmark::workers::slurm {

std::string script_for(const Site& site, const std::string& command) {
  // The setup lines need a login shell, which defines `module`.
  std::string script = site.setup.empty() ? "#!/bin/bash\n" : "#!/bin/bash -l\n";
  for (const std::string& line : site.setup) script += fmt::format("{{\n{}\n}} || exit\n", line);
  return script + command + "\n";
}

std::string job_prefix(const Spool& spool) {
  const std::string place = fs::canonical(spool.folder());
  return fmt::format("warpmark-{:.10}-", Hash().add(place).finish());
}

std::vector<std::string> demands_of(const Batch& batch, const Site& site) {
  const Needs needs(batch);
  return demands_of(site, needs.largest + needs.ordinary * (site.cpus + 1));
}

std::vector<std::string> demands_of(const Site& site, uint64_t memory) {
  std::vector<std::string> options{"--nodes=1", "--ntasks=1",
                                   fmt::format("--cpus-per-task={}", site.cpus)};
  if (site.memory_follows_spec) options.push_back(fmt::format("--mem={}M", memory / kMiB));
  options.insert(options.end(), site.options.begin(), site.options.end());
  return options;
}

std::string submit_array(const Batch& batch, const Message& settings, const Site& site,
                         const Spool& spool, const std::vector<Share>& shares) {
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  std::string name = fmt::format("{:x}", now / std::chrono::microseconds(1));
  const fs::path array = spool.array(name);
  write_file(array / "job.sh",
             script_for(site, fmt::format("cd {} && exec {} worker {}/\"$SLURM_ARRAY_TASK_ID\"",
                                          shell_word(fs::current_path().string()),
                                          shell_word(batch.program.string()),
                                          shell_word(array.string()))));
  Spool::write(Spool::settings_beside(array / "0"), settings);
  for (size_t index = 0; index < shares.size(); ++index)
    Spool::write(array / std::to_string(index), shares[index]);

  const fs::path log = spool.log(name, "%a");
  std::vector<std::string> options{
      "--job-name=" + job_prefix(spool) + name,
      fmt::format("--array=0-{}{}", shares.size() - 1,
                  site.running_tasks > 0 ? fmt::format("%{}", site.running_tasks) : ""),
      fmt::format("--output={}/{}", replace_all(log.parent_path(), "%", "%%"),
                  log.filename().string()),
      "--open-mode=append", "--requeue"};
  std::ranges::copy(demands_of(batch, site), std::back_inserter(options));
  submit(array / "job.sh", options);
  return name;
}

}  // namespace warpmark::workers::slurm
