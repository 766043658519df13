#include <doctest/doctest.h>

#include <algorithm>

#include "fixtures.hpp"
#include "sandbox/command_line.hpp"
#include "sandbox/sandbox.hpp"
#include "support/text.hpp"

TEST_SUITE("sandbox") {

using namespace warpmark;
using namespace warpmark::test;

namespace {

ProcessOutcome confined(const std::string& script, const sandbox::Limits& limits = {}) {
  const Folder folder;
  return sandbox::run({.command = {"sh", "-c", script},
                       .directory = "/box",
                       .mounts = {{folder.path(), "/box", true}},
                       .limits = limits});
}

}  // namespace

TEST_CASE("a job sees its own folder, and no network, home or other file") {
  const Folder secret(Files{{"key", "42"}});
  CHECK(confined("echo kept >f && cat f").output == "kept\n");
  CHECK(confined("tail -n +3 /proc/net/dev | cut -d: -f1 | grep -vE 'tunl|sit|gre|ip6|vti|erspan' "
                 "| tr -d ' '")
            .output == "lo\n");
  CHECK_FALSE(confined("cat " + secret.string() + "/key").succeeded());
  CHECK_FALSE(confined("ls /root || ls /home || ls " + source_path("specs").string()).succeeded());
  CHECK_FALSE(confined("touch /usr/x || touch /x || touch /dev/x").succeeded());
}

TEST_CASE("a hidden folder is covered up inside a mount") {
  const Folder tree({{"open/a", "1"}, {"specs/key", "2"}});
  const auto outcome = sandbox::run({.command = {"find", "/tree", "-type", "f"},
                                     .mounts = {{tree.path(), "/tree"}},
                                     .hidden = {tree.path() / "specs"}});
  CHECK(outcome.output == "/tree/open/a\n");
}

TEST_CASE("bubblewrap is given only options that its version 0.4.0 has") {
  const std::vector<std::string> known = split_words(
      "--args --as-pid-1 --bind --bind-data --bind-try --block-fd --cap-add --cap-drop --chdir "
      "--dev --dev-bind --dev-bind-try --die-with-parent --dir --exec-label --file --file-label "
      "--gid --hostname --info-fd --json-status-fd --lock-file --mqueue --new-session --pidns "
      "--proc --remount-ro --ro-bind --ro-bind-data --ro-bind-try --seccomp --setenv --share-net "
      "--symlink --sync-fd --tmpfs --uid --unsetenv --unshare-all --unshare-cgroup "
      "--unshare-cgroup-try --unshare-ipc --unshare-net --unshare-pid --unshare-user "
      "--unshare-user-try --unshare-uts --userns --userns-block-fd --userns2");
  const Folder tree(Files{{"specs/key", "2"}});
  sandbox::Job job{.command = {"true"},
                   .environment = {{"NAME", "value"}},
                   .mounts = {{tree.path(), "/tree"}, {tree.path(), "/box", true}},
                   .hidden = {tree.path() / "specs"},
                   .devices = {"/dev/null"}};
  job.descriptors.try_emplace(sandbox::kFilterDescriptor);
  for (const bool interactive : {false, true}) {
    job.interactive = interactive;
    for (const std::string& word : sandbox::bubblewrap_command(job, tree.path())) {
      if (word == "--") break;
      if (word.starts_with("--")) CHECK_MESSAGE(std::ranges::count(known, word) == 1, word);
    }
  }
}

TEST_CASE("each limit ends the job and is named") {
  CHECK(confined("timeout 60 sh -c 'while :; do :; done'", {.cpu_seconds = 1}).ending ==
        Ending::CpuLimit);
  CHECK(confined("head -c 300000000 /dev/zero | { tail -c 300000000; } | sleep 30",
                 {.memory_bytes = 64 * kMiB})
            .ending == Ending::MemoryLimit);
  CHECK(confined("for i in $(seq 30); do sleep 30 & done; wait", {.processes = 20}).ending ==
        Ending::ProcessLimit);
  CHECK(confined("for i in 1 2 3; do head -c 900000 /dev/zero >f$i; done", {.disk_bytes = kMiB})
            .ending == Ending::DiskLimit);
  CHECK(confined("yes | head -c 300000000").ending == Ending::OutputLimit);
  CHECK(confined("sleep 60").ending == Ending::Blocked);
}

TEST_CASE("long output keeps its first and last lines whole") {
  const auto counted = [](const std::string& last) {
    return confined("seq " + last, {.output_bytes = 40});
  };
  CHECK(counted("100000").succeeded());
  CHECK(counted("100000").output ==
        "1\n2\n3\n4\n5\n6\n7\n8\n9\n[output is cut here]\n99998\n99999\n100000\n");
  CHECK(counted("16").output.size() == 39);
}

TEST_CASE("an exit status and a signal are told apart, and no child outlives the job") {
  CHECK(confined("sleep 600 & exit 3").status == 3);
  const auto outcome = confined("kill -SEGV $$");
  CHECK(outcome.ending == Ending::Signalled);
  CHECK(contains(sandbox::describe(outcome, {}), "Segmentation fault"));
}

TEST_CASE("a denied system call fails, and the job goes on") {
  const auto outcome = confined("unshare --user true; grep Seccomp: /proc/self/status");
  CHECK(contains(outcome.errors, "Operation not permitted"));
  CHECK(outcome.output == "Seccomp:\t2\n");
  CHECK(confined("setarch -R true").succeeded());
}

}  // TEST_SUITE("sandbox")
