#include <doctest/doctest.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "marking/checks/mpi/replay.hpp"
#include "marking/checks/mpi/rounds.hpp"
#include "support/text.hpp"

TEST_SUITE("mpi_record") {

using namespace warpmark;
using namespace warpmark::checks::mpi;

namespace {

Record read(const std::map<std::string, std::string>& reports) {
  return read_record(reports, [](uint64_t) { return trace::SourceLine{}; });
}

/// One text a rank. `>3` is a blocking send to rank 3, `<3` a receive from it, and `?3` one from
/// any rank that got rank 3's. `+3` starts a send and `.` waits for those; `!` polls them once.
Section section_of(const std::vector<std::string>& ranks) {
  std::map<std::string, std::string> reports;
  for (const std::string& steps : ranks) {
    std::string text = fmt::format("start {}\n", ranks.size());
    std::vector<int> started;
    int id = 0;
    for (const std::string& step : split_words(steps)) {
      const std::string peer = step.substr(1);
      if (step[0] == '>' || step[0] == '+') text += fmt::format("send {} 0 {} 0 8\n", ++id, peer);
      if (step[0] == '>') text += fmt::format("all {0}\ndone {0}\n", id);
      if (step[0] == '+') started.push_back(id);
      if (step[0] == '<' || step[0] == '?')
        text += fmt::format("receive {0} 0 {1} 0 8\nall {0}\ndone {0} {2} 0\n", ++id,
                            step[0] == '?' ? "-1" : peer, peer);
      if (step == ".") text += fmt::format("all {}\n", fmt::join(started, " "));
      if (step == "." || step == "!")
        text += fmt::format("done {}\n", fmt::join(started, "\ndone "));
    }
    reports[fmt::format("mpi.{}", reports.size())] = text + "end\n";
  }
  const Record record = read(reports);
  REQUIRE(record.gap == "");
  return record.sections.at(0);
}

size_t rounds(const std::vector<std::string>& ranks) {
  return longest_chain(section_of(ranks)).size();
}

std::string without_buffers(const std::vector<std::string>& ranks) {
  const Deadlock deadlock = replay_without_buffering(section_of(ranks));
  return deadlock.stalls.empty() ? "ends" : deadlock.is_certain ? "stuck" : "perhaps stuck";
}

}  // namespace

TEST_CASE("rounds are the longest chain of messages") {
  CHECK(rounds({">2 >1", "<0", "<0 >3", "<2"}) == 2);
  CHECK(rounds({">1 >2", "<0 >3", "<0", "<1"}) == 2);
  // The neighbour with the most left to do is served last, unless both are served at once.
  CHECK(rounds({">1 >2", "<0", "<0 >3", "<2"}) == 3);
  CHECK(rounds({"+1 +2 .", "<0", "<0 >3", "<2"}) == 2);
  CHECK(rounds({">1", "<0 >3", "<3", "<1 >2"}) == 3);
  CHECK(rounds({"?1 ?2 ?3", ">0", ">0", ">0"}) == 3);
  CHECK(rounds({"+0 <0 ."}) == 0);
}

TEST_CASE("an exchange is one round however it is written") {
  CHECK(rounds({">1 <1 >2 <2", "<0 >0 >3 <3", ">3 <3 <0 >0", "<2 >2 <1 >1"}) == 2);
  CHECK(rounds({">1 >1 <1 <1", "<0 <0 >0 >0"}) == 1);
}

TEST_CASE("a deadlock is certain only if the replay kept to the run") {
  CHECK(without_buffers({">1 <1", ">0 <0"}) == "stuck");
  CHECK(without_buffers({">1 ?1", ">0 ?0"}) == "stuck");
  // Rank 1's message came first, which it cannot without buffers.
  CHECK(without_buffers({"?1 ?2", ">2 >0", ">0 <1"}) == "ends");
  CHECK(without_buffers({"?1 >2 ?2", ">2 >0", ">0 <1 >1"}) == "perhaps stuck");
  CHECK(without_buffers({"+1 ! <1", "+0 ! <0"}) == "ends");
}

TEST_CASE("a record that cannot be read has a gap") {
  CHECK(contains(read({}).gap, "no record"));
  CHECK(contains(read({{"mpi.0", "start 1\nuntraced MPI_Mprobe\nend\n"}}).gap, "MPI_Mprobe"));
  CHECK(contains(read({{"mpi.0", "start 1\nwork 1\nsend 1\nfull\n"}}).gap, "more MPI calls"));
  for (const char* text :
       {"start\n", "start 0\n", "end 1\n", "start 2\nsend 1 0 2 0 8\n", "start 1\n\n",
        "start 1\nsend 1 0 -1 0 8\n", "start 1\nend\nend\n", "start 1\nsection 1 x\n"}) {
    INFO(text);
    CHECK(contains(read({{"mpi.0", text}}).gap, "damaged"));
  }
  // A rank that was ended as it wrote has only not finished.
  const Record cut = read({{"mpi.0", "start 1\nsend 1 0"}});
  CHECK(cut.gap == "");
  CHECK_FALSE(cut.sections.at(0).is_whole());
}

}  // TEST_SUITE("mpi_record")
