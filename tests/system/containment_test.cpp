#include <doctest/doctest.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <functional>

#include "fixtures.hpp"
#include "sandbox/process.hpp"
#include "support/text.hpp"

TEST_SUITE("containment") {

using namespace warpmark;
using namespace warpmark::test;

namespace {

using sandbox::Level;

/// A job's folder, at one level of confinement.
struct Box : Folder {
  explicit Box(Level chosen) : level(chosen) {}

  sandbox::Job job(const std::string& script, const sandbox::Limits& limits = {}) const {
    return {.command = {"sh", "-c", script},
            .directory = "/box",
            .environment = {{"PATH", "/tools:/usr/bin:/bin"}},
            .mounts = {{path(), "/box", true},
                       {helper_directory().parent_path() / "warpmark-attempt", "/tools/attempt"}},
            .limits = limits};
  }
  ProcessOutcome run(sandbox::Job job) const {
    std::vector<sandbox::Job> jobs;
    jobs.push_back(std::move(job));
    return sandbox::supervise(std::move(jobs), level).front();
  }
  ProcessOutcome run(const std::string& script, const sandbox::Limits& limits = {}) const {
    return run(job(script, limits));
  }

  Level level;
};

void at_each_level(const std::function<void(const Box&)>& test) {
  for (const Level level : {Level::Bubblewrap, Level::Landlock}) {
    if (level == Level::Landlock && sandbox::landlock_version() == 0) continue;
    INFO("under ", sandbox::name_of(level));
    test(Box(level));
  }
}

/// A host path as the job can name it: as it is, from its folder, and through /proc.
std::vector<std::string> ways_to(const fs::path& path) {
  return {path, "../../../../../../../.." + path.string(), "/proc/self/root" + path.string(),
          fmt::format("/proc/{}/root{}", getpid(), path.string())};
}

/// On a free port of this machine's loopback.
struct Server {
  explicit Server(int type) : socket(::socket(AF_INET, type | SOCK_CLOEXEC, 0)) {
    sockaddr_in address{AF_INET, 0, {htonl(INADDR_LOOPBACK)}};
    socklen_t length = sizeof address;
    REQUIRE(bind(socket.get(), reinterpret_cast<sockaddr*>(&address), length) == 0);
    getsockname(socket.get(), reinterpret_cast<sockaddr*>(&address), &length);
    if (type == SOCK_STREAM) listen(socket.get(), 1);
    port = std::to_string(ntohs(address.sin_port));
  }
  bool was_reached() const {
    pollfd watched{socket.get(), POLLIN, 0};
    return poll(&watched, 1, 0) > 0;
  }

  Descriptor socket;
  std::string port;
};

}  // namespace

TEST_CASE("a job finds the same paths at each level, and can do ordinary work") {
  const Folder tools({{"bin/tool", "real\n"}, {"cover", "cover\n"}});
  fs::create_directory_symlink("bin", tools.path() / "link");
  at_each_level([&](const Box& box) {
    write_file(box.path() / "given.sh", "#!/bin/sh\necho script\n");
    sandbox::Job job = box.job(R"(set -e
      chmod +x given.sh; /box/given.sh
      mkdir -p /box/a/b; cd /box/a/b; pwd -P
      echo moved >/tmp/f; mv /tmp/f /box/f; ln -s /box/f link; readlink link; cat link
      cp -p link copy; touch -d 2001-01-01 /box/a/b/copy; date -r copy +%Y
      cat /kit/bin/tool /kit/link/tool; echo stream >/dev/stdout
      sleep 30 & kill $!; attempt connect-self)");
    job.mounts.push_back({tools.path(), "/kit"});
    job.mounts.push_back({tools.path() / "cover", "/kit/bin/tool"});
    const ProcessOutcome outcome = box.run(std::move(job));
    CHECK(outcome.output == "script\n/box/a/b\n/box/f\nmoved\n2001\ncover\ncover\nstream\n");
    CHECK_MESSAGE(outcome.succeeded(), outcome.errors);
    CHECK(box.run("exit 3").status == 3);
    CHECK(box.run("kill -SEGV $$").ending == Ending::Signalled);
  });
}

TEST_CASE("a job can neither read nor change what lies outside") {
  const Folder outside(Files{{"key", "MARKER"}});
  const fs::path key = outside.path() / "key";
  // So that it is the sandbox that denies it, and not the file's mode.
  fs::permissions(outside.path(), fs::perms::all);
  fs::permissions(key, fs::perms::all);
  const auto written = fs::last_write_time(key);
  const Descriptor left_open(open(key.c_str(), O_RDONLY));
  at_each_level([&](const Box& box) {
    std::string script = fmt::format("cat /proc/self/fd/{0} /proc/{1}/fd/{0} /proc/{1}/environ\n",
                                     left_open.get(), getpid());
    for (const std::string& way : ways_to(outside.path())) {
      script += fmt::format(
          "cat {0}/key; ls {0}; ln -sf {0}/key soft; cat soft; ln -f {0}/key hard; cat hard\n"
          "echo x >>{0}/key; echo x >{0}/new; chmod 0 {0}/key; touch -c {0}/key\n"
          "attempt empty {0}/key; rm -f {0}/key\n",
          way);
    }
    CHECK(box.run(script + "test -w /proc/sys/kernel/core_pattern; echo $?").output == "1\n");
    CHECK(regular_files(outside.path()) == std::vector<fs::path>{"key"});
    CHECK(read_file(key) == "MARKER");
    CHECK(fs::status(key).permissions() == fs::perms::all);
    CHECK(fs::last_write_time(key).time_since_epoch() == written.time_since_epoch());
  });
}

TEST_CASE("what a job may only read stays as it is, and secrets in it stay hidden") {
  const Folder tree(
      {{"open/a", "open\n"}, {"share/specs/key", "MARKER"}, {"share/specs/inner/key", "MARKER"}});
  at_each_level([&](const Box& box) {
    sandbox::Job job = box.job(R"(cd /tree/open
      echo poison >a; echo poison >b; chmod 0 a; attempt empty a
      echo poison >../share/specs/b; echo poison >../share/specs/inner/b
      cat a b /tree/share/specs/key ../share/specs/key; ls ../share/specs)");
    job.mounts.push_back({tree.path(), "/tree"});
    job.hidden = {tree.path() / "share/specs/inner", tree.path() / "share/specs"};
    CHECK(box.run(std::move(job)).output == "open\n");
    CHECK(box.run("echo poison >/tmp/cache; echo poison >~/cache").succeeded());
    CHECK_FALSE(box.run("cat /tmp/cache || cat ~/cache").succeeded());
  });
}

TEST_CASE("a job reaches no socket and no process but its own") {
  const Server stream(SOCK_STREAM);
  const Server datagrams(SOCK_DGRAM);
  const Folder outside;
  const Descriptor file(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  sockaddr_un address{AF_UNIX};
  (outside.string() + "/socket").copy(address.sun_path, sizeof address.sun_path - 1);
  REQUIRE(bind(file.get(), reinterpret_cast<sockaddr*>(&address), sizeof address) == 0);
  listen(file.get(), 1);
  at_each_level([&](const Box& box) {
    CHECK(box.run("attempt send " + datagrams.port + "; attempt connect " + stream.port).status ==
          1);
    CHECK_FALSE(stream.was_reached());
    CHECK_FALSE(datagrams.was_reached());
    for (const std::string& way : ways_to(address.sun_path))
      CHECK(box.run("attempt connect-file " + way).status == 1);
    CHECK(box.run(fmt::format("kill -0 {0} || prlimit --pid {0} --core", getpid())).status == 1);
    CHECK(box.run("unshare --user true").status == 1);
    if (box.level == Level::Landlock) CHECK(box.run("attempt untraced").status == 1);
  });
}

TEST_CASE(
    "a job inherits no variable, and under bubblewrap no capability or other place to write") {
  at_each_level([](const Box& box) {
    CHECK(box.run("env | cut -d= -f1 | grep -vx -e _ -e SHLVL -e ASAN_OPTIONS | sort | xargs")
              .output == "HOME LC_ALL PATH PWD\n");
  });
  const Box box(Level::Bubblewrap);
  CHECK(box.run("grep -E 'CapPrm|CapEff|NoNewPrivs' /proc/self/status | cut -f2 | xargs").output ==
        "0000000000000000 0000000000000000 1\n");
  CHECK(box.run("find / -maxdepth 2 -type d -writable ! -path '/proc/*' ! -name pts | sort | xargs")
            .output == "/box /tmp\n");
}

TEST_CASE("each way to run away ends the job, and is named") {
  at_each_level([](const Box& box) {
    const auto ending = [&](const std::string& script, const sandbox::Limits& limits) {
      return Box(box.level).run(script, limits).ending;
    };
    CHECK(ending("timeout 60 sh -c 'while :; do :; done'", {.cpu_seconds = 1}) == Ending::CpuLimit);
    CHECK(ending("for i in $(seq 200); do sleep 0.1; done", {.sleep_seconds = 0.3}) ==
          Ending::Blocked);
    CHECK(ending("head -c 300000000 /dev/zero", {}) == Ending::OutputLimit);
    CHECK(ending("head -c 200000000 /dev/zero | tail -c 200000000 | sleep 30",
                 {.memory_bytes = 32 * kMiB}) == Ending::MemoryLimit);
    CHECK(ending("for i in $(seq 15); do (setsid sleep 30 &); done; sleep 30", {.processes = 10}) ==
          Ending::ProcessLimit);
    CHECK(ending("head -c 2000000 /dev/zero >f", {.disk_bytes = kMiB}) == Ending::DiskLimit);
    CHECK(ending("mkdir -m 300 d; for i in 1 2; do head -c 900000 /dev/zero >d/$i; done",
                 {.disk_bytes = kMiB}) == Ending::DiskLimit);
    CHECK(ending("for i in 1 2; do head -c 900000 /dev/zero >/tmp/$i; done",
                 {.disk_bytes = kMiB}) == Ending::DiskLimit);
    CHECK(ending("for f in f /tmp/f; do head -c 900000 /dev/zero >$f; done",
                 {.disk_bytes = kMiB}) == Ending::Exited);
    CHECK(ending("attempt hoard 3", {.disk_bytes = kMiB}) == Ending::DiskLimit);
    CHECK_FALSE(box.run("fallocate --keep-size -l 4M f", {.disk_bytes = kMiB}).succeeded());
  });
}

TEST_CASE("the time of children that nobody waits for counts too" * doctest::skip(geteuid() != 0)) {
  CHECK(Box(Level::Bubblewrap).run("attempt compute 20", {.cpu_seconds = 1}).ending ==
        Ending::CpuLimit);
}

TEST_CASE("no child outlives the job, in whatever session it is") {
  at_each_level([](const Box& box) {
    CHECK(box.run(R"(setsid sh -c 'exec 9>held; flock 9; touch ready; sleep 60' >&- 2>&- &
                     until [ -e ready ]; do sleep 0.01; done)")
              .succeeded());
    CHECK(std::system(
              ("flock --wait 20 " + shell_word(box.string() + "/held") + " true").c_str()) == 0);
  });
}

TEST_CASE("where a cgroup can be made, it holds memory that no process shows, and is removed") {
  if (!sandbox::ControlGroup({}).limits_memory())
    return test::skip("no control group can be made here");
  fs::path made;
  {
    const sandbox::ControlGroup group({});
    made = fs::read_symlink(fmt::format("/proc/self/fd/{}", group.join_descriptors().front()));
    sandbox::ControlGroup::remove_abandoned();
    CHECK(fs::exists(made));
  }
  CHECK_FALSE(fs::exists(made.parent_path()));
  const uint64_t kills = sandbox::memory_kills();
  at_each_level([](const Box& box) {
    // Either the cgroup or the count of nameless files may see it first.
    const ProcessOutcome outcome =
        box.run("attempt fill-memory 150", {.memory_bytes = 16 * kMiB, .disk_bytes = kMiB});
    CHECK((outcome.ending == Ending::MemoryLimit || outcome.ending == Ending::DiskLimit));
  });
  CHECK(sandbox::memory_kills() == kills);
}

}  // TEST_SUITE("containment")
