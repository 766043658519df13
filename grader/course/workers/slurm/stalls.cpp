#include "course/workers/slurm/stalls.hpp"

#include <fmt/format.h>
#include <fnmatch.h>

#include <array>

#include "support/text.hpp"

namespace warpmark::workers::slurm {
namespace {

constexpr const char* kAskForLess =
    "Fit `time`, `cpus`, `memory`, `gres`, `partition` or `qos` in the site file to the limit";

constexpr Stall kHeld{Stall::kReportedReason, "is held",
                      "Take any --hold out of the site file, or find out who held it and why"};
constexpr Stall kHalted{Stall::kTime, "has been halted", "Ask the cluster's administrators why"};
constexpr Stall kHangs{Stall::kTime, "hangs at its end",
                       "Tell the cluster's administrators, who may have to restart its node"};
constexpr Stall kCannotLaunch{Stall::kReportedReason, "could not be started on its node",
                              "Tell the cluster's administrators, or keep off that node with "
                              "--exclude among the site file's `options`"};
constexpr Stall kImpossible{Stall::kReportedReason, "waits for what will never come",
                            "Mend the site file's `constraint`, or the dependency, reservation or "
                            "deadline among its `options`"};
constexpr Stall kNotAllowed{Stall::kReportedReason, "is not allowed there",
                            "Name an `account`, `qos` and `partition` that you may use in the site "
                            "file"};
constexpr Stall kClosed{
    Stall::kReportedReason, "is in a partition that starts no jobs",
    "Name another `partition` in the site file, or wait until `sinfo` shows it up"};
constexpr Stall kOutOfBounds{Stall::kReportedReason, "is outside a limit for single jobs",
                             kAskForLess};
constexpr Stall kSpent{Stall::kUserRunsNothing, "needs more than is left of an allowance",
                       "Ask the cluster's administrators for more, or set a shorter `time` or "
                       "another `account` in the site file"};
constexpr Stall kNoNodes{Stall::kNoNodeInService, "needs nodes that are out of service",
                         "See `sinfo -R`, and wait for them or ask for others in the site file"};
constexpr Stall kOverUsersLimit{Stall::kUserRunsNothing, "alone is over the user's limit",
                                kAskForLess};
constexpr Stall kOverSharedLimit{Stall::kClusterRunsNothing, "alone is over a shared limit",
                                 kAskForLess};

struct ReasonRule {
  const char* reasons;
  const Stall* stall;
};

/// The patterns follow Slurm's "Job Reason Codes" and slurmctld's messages. The first match wins.
constexpr std::array kReasonRules{
    ReasonRule{"*launch?fail* *env?retrieval?failed* JobLaunchFailure JobHoldMaxRequeue",
               &kCannotLaunch},
    ReasonRule{
        "DependencyNeverSatisfied BadConstraints DeadLine Reservation*Deleted Reservation*Invalid",
        &kImpossible},
    ReasonRule{"JobHeld* *requeued?in?*", &kHeld},
    ReasonRule{"InvalidAccount InvalidQOS *NotAllowed *not*permitted?to?use*", &kNotAllowed},
    ReasonRule{"PartitionDown PartitionInactive", &kClosed},
    ReasonRule{"Partition*Limit PartitionConfig MaxMemPerLimit *Max*PerJob* *Max*PerNode QOSMin*",
               &kOutOfBounds},
    ReasonRule{"*PerUser* AssocMax*Job*Limit", &kOverUsersLimit},
    // RunMinutes are freed when jobs end, unlike the minutes of the next rule.
    ReasonRule{"*Grp*RunMinutes*", &kOverSharedLimit},
    ReasonRule{"*Grp*Minutes* *GrpWallLimit QOSUsageThreshold", &kSpent},
    ReasonRule{"AssocGrp* QOSGrp* Max*PerAccount Association*Limit QOS*Limit AccountingPolicy",
               &kOverSharedLimit},
    ReasonRule{"ReqNodeNotAvail*maintenance", nullptr},
    ReasonRule{"ReqNodeNotAvail* Nodes?required?for?job* NodeDown Constraints", &kNoNodes}};

const Stall* stall_for_reason(const std::string& reason) {
  for (const auto& [reasons, stall] : kReasonRules) {
    for (const std::string& pattern : split_words(reasons)) {
      if (fnmatch(pattern.c_str(), reason.c_str(), FNM_CASEFOLD) == 0) return stall;
    }
  }
  return nullptr;
}

bool ask_slurm(Stall::Proof proof, const std::vector<std::string>& demands) {
  switch (proof) {
    case Stall::kNoNodeInService: return lacks_nodes_for(demands);
    case Stall::kUserRunsNothing: return runs_nothing_of(Owners::ThisUser);
    case Stall::kClusterRunsNothing: return runs_nothing_of(Owners::Anyone);
    default: return true;
  }
}

StalledTask explained(const QueuedTask& task, const Stall& stall) {
  return {task,
          fmt::format("its job on the cluster {} (Slurm says: {}).", stall.cause,
                      printable(task.reason == "None" ? task.state : task.reason, 200)),
          fmt::format("{}, and then run the same command again.", stall.remedy)};
}

}  // namespace

const Stall* stall_of(const QueuedTask& task) {
  if (task.state == "COMPLETING") return &kHangs;
  // A job that is suspended in favour of another keeps its priority, and Slurm resumes it.
  if (task.state == "STOPPED" || (task.state == "SUSPENDED" && !task.has_priority)) return &kHalted;
  const bool is_set_aside = task.state.ends_with("_HOLD") || task.state == "SPECIAL_EXIT";
  if (task.state != "PENDING" && !is_set_aside) return nullptr;
  const Stall* named = stall_for_reason(task.reason);
  if (named && named->proof == Stall::kReportedReason) return named;
  return is_set_aside || !task.has_priority ? &kHeld : named;
}

StallWatch::StallWatch(const Site& site, std::vector<std::string> demands)
    : patience_seconds_(site.patience_seconds), demands_(std::move(demands)) {}

std::vector<StalledTask> StallWatch::look(const std::vector<QueuedTask>& queue, double now) {
  std::map<std::string, Suspicion> lasting;
  std::vector<StalledTask> stalled;
  for (const QueuedTask& task : queue) {
    const auto earlier = suspicions_.find(task.id);
    const Stall* before = earlier == suspicions_.end() ? nullptr : earlier->second.stall;
    const Stall* stall = stall_of(task);
    // Slurm may report no reason between two rounds of its scheduler.
    if (!stall && before && task.state == "PENDING" && task.reason == "None")
      lasting.insert(*earlier);
    if (!stall || !holds(stall->proof, now)) continue;
    Suspicion& suspicion = lasting[task.id] =
        stall == before ? earlier->second : Suspicion{stall, now};
    ++suspicion.looks;
    if (is_proven(suspicion, task, now)) stalled.push_back(explained(task, *stall));
  }
  suspicions_ = std::move(lasting);
  return stalled;
}

bool StallWatch::is_proven(const Suspicion& suspicion, const QueuedTask& task, double now) const {
  // A brief hold is normal: some sites hold every new job, as does someone who edits one.
  constexpr int kLeastLooks = 3;
  // For a job in several partitions, Slurm reports only the reason of the last one it tried.
  const bool has_other_chances = task.has_priority && contains(task.partitions, ",");
  const bool is_plain = suspicion.stall->proof == Stall::kReportedReason && !has_other_chances;
  return suspicion.looks >= kLeastLooks && (is_plain || now - suspicion.since >= patience_seconds_);
}

/// A negative answer, the usual one on a busy cluster, is cached to spare Slurm's controller.
bool StallWatch::holds(Stall::Proof proof, double now) {
  const auto known = answers_.find(proof);
  if (known != answers_.end()) {
    const auto [is_yes, asked] = known->second;
    if (asked == now || (!is_yes && now - asked < patience_seconds_)) return is_yes;
  }
  return (answers_[proof] = {ask_slurm(proof, demands_), now}).is_yes;
}

}  // namespace warpmark::workers::slurm
