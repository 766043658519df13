#include "course/workers/slurm/stalls.hpp"

#include <doctest/doctest.h>

#include "support/text.hpp"

TEST_SUITE("stalls") {

using namespace warpmark;
using namespace warpmark::workers::slurm;

namespace {

QueuedTask pending_for(const std::string& reason) {
  return {.id = "7_0", .state = "PENDING", .reason = reason, .partitions = "cpu"};
}

/// `reasons` have "|" between them.
void check_proof(const std::string& reasons, Stall::Proof proof) {
  for (const std::string& reason : split(reasons, '|')) {
    INFO(reason);
    const Stall* stall = stall_of(pending_for(reason));
    REQUIRE(stall != nullptr);
    CHECK(stall->proof == proof);
  }
}

/// The look, one every 10 s, at which the task is given up; 0 if none. The last state lasts.
size_t look_that_ends(const std::vector<QueuedTask>& states) {
  StallWatch watch(Site(), {});
  for (size_t look = 0; look < 200; ++look) {
    const QueuedTask& task = states.at(std::min(look, states.size() - 1));
    if (!watch.look({task}, 10.0 * static_cast<double>(look)).empty()) return look + 1;
  }
  return 0;
}

}  // namespace

TEST_CASE("a task that waits for its turn is no stall") {
  for (const std::string& reason :
       split("None|Priority|Resources|Dependency|BeginTime|JobArrayTaskLimit|Licenses|Reservation|"
             "Prolog|Cleaning|BurstBufferStageIn|FedJobLock|MaxPoweredUpNodes|SomethingNew|"
             "ReqNodeNotAvail, Reserved for maintenance",
             '|'))
    CHECK_MESSAGE(look_that_ends({pending_for(reason)}) == 0, reason);
  CHECK(look_that_ends({{.state = "RUNNING", .reason = "JobHeldUser", .has_priority = false}}) ==
        0);
  CHECK(look_that_ends({{.state = "SUSPENDED", .reason = "None"}}) == 0);
  CHECK(look_that_ends({{.state = "CONFIGURING", .reason = "None"}}) == 0);
}

TEST_CASE("Slurm's word is enough for a hold, and for what no single job may have") {
  check_proof(
      "JobHeldUser|JobHeldAdmin|JobHoldMaxRequeue|launch failed requeued held|"
      "launch_failed_requeued_held|launch failure limit exceeded requeued held|"
      "user env retrieval failed requeued held|job requeued in special exit state|"
      "DependencyNeverSatisfied|BadConstraints|DeadLine|Reservation lab was deleted|"
      "ReservationInvalid|InvalidAccount|InvalidQOS|AccountNotAllowed|QOSNotAllowed|"
      "Job's QOS not permitted to use this partition (gpu allows high not normal)|"
      "uid 7 not in group permitted to use this partition (gpu). groups allowed: staff|"
      "PartitionDown|PartitionInactive|PartitionTimeLimit|PartitionNodeLimit|PartitionConfig|"
      "MaxMemPerLimit|QOSMaxWallDurationPerJobLimit|AssocMaxCpuMinutesPerJobLimit|"
      "AssocMaxGRESPerJob|QOSMaxMemoryPerNode|QOSMinGRES|QOSMinCpuNotSatisfied",
      Stall::kReportedReason);
  CHECK(look_that_ends({{.state = "PENDING", .reason = "a site's own", .has_priority = false}}) ==
        3);
  for (const char* state : {"REQUEUE_HOLD", "RESV_DEL_HOLD", "SPECIAL_EXIT"})
    CHECK(look_that_ends({{.state = state, .reason = "None"}}) == 3);
}

TEST_CASE("a limit that jobs share, and a want of nodes, need more proof") {
  check_proof(
      "QOSMaxJobsPerUserLimit|QOSMaxGRESPerUser|MaxCpuRunMinsPerUser|AssocMaxJobsLimit|"
      "AssocGrpCPUMinutesLimit|QOSGrpBillingMinutes|AssocGrpWallLimit",
      Stall::kUserRunsNothing);
  check_proof(
      "AssocGrpGRES|QOSGrpCpuLimit|AssocGrpCPURunMinutesLimit|MaxJobsPerAccount|QOSJobLimit",
      Stall::kClusterRunsNothing);
  check_proof(
      "ReqNodeNotAvail, UnavailableNodes:n[1-2]|Nodes required for job are DOWN, DRAINED or "
      "reserved for jobs in higher priority partitions",
      Stall::kNoNodeInService);
}

TEST_CASE("a stall has to last") {
  const QueuedTask held = pending_for("JobHeldUser");
  const QueuedTask waiting = pending_for("Priority");
  CHECK(look_that_ends({held, held, waiting, held, held, waiting}) == 0);
  CHECK(look_that_ends({held, pending_for("None"), held}) == 4);
  CHECK(look_that_ends({{.state = "SUSPENDED", .reason = "None", .has_priority = false}}) == 61);
  CHECK(look_that_ends({{.state = "STOPPED", .reason = "None"}}) == 61);
  CHECK(look_that_ends({{.state = "COMPLETING", .reason = "None"}}) == 61);
  CHECK(look_that_ends({{.state = "PENDING", .reason = "PartitionDown", .partitions = "a,b"}}) ==
        61);
}

}  // TEST_SUITE("stalls")
