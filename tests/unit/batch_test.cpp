#include <doctest/doctest.h>

#include <bit>
#include <cmath>

#include "course/workers/message.hpp"
#include "course/workers/needs.hpp"
#include "course/workers/progress_text.hpp"
#include "course/workers/slurm/site.hpp"
#include "fixtures.hpp"
#include "marking/pipeline/marking.hpp"
#include "marking/report/html.hpp"
#include "marking/report/json.hpp"
#include "marking/result/stored.hpp"
#include "support/error.hpp"
#include "support/serial.hpp"
#include "support/text.hpp"

TEST_SUITE("batch") {

using namespace warpmark;
using namespace warpmark::workers;
using namespace warpmark::test;

namespace {

std::string every_byte() {
  std::string bytes;
  for (int byte = 0; byte < 256; ++byte) bytes += static_cast<char>(byte);
  return bytes;
}

std::string site_error(const std::string& text) {
  const Folder folder(Files{{"site.yaml", text}});
  try {
    slurm::load_site(folder.path() / "site.yaml");
  } catch (const UsageError& error) {
    return edited(error.what(), folder.string() + "/", "");
  }
  return "accepted";
}

}  // namespace

TEST_CASE("a stored result gives the same reports") {
  for (const char* folder : {"reference/gpus", "examples/faulty"}) {
    const result::Result result =
        pipeline::mark(gpus(), submission::open_folder(source_path(folder)),
                       {{"1", "2", "3", "5", "6"}, true, UINT64_MAX});
    const result::Result again = result::from_stored(result::to_stored(result));
    CHECK(report::to_json(again) == report::to_json(result));
    CHECK(report::to_html(again) == report::to_html(result));
  }
}

TEST_CASE("a stored result keeps every byte and bit") {
  const std::vector<std::string> texts{
      "",      every_byte(),          "\xED\xA0\x80", "\xC0\x80", "\xF4\x90\x80\x80",
      "a\r\n", std::string(5000, 'x')};
  const std::vector<double> numbers{0.1 + 0.2, -0.0, 5e-324, HUGE_VAL, -HUGE_VAL, NAN, 1e308};
  result::Result result{.parts = {{}}};
  for (size_t i = 0; i < texts.size(); ++i)
    result.parts[0].notes.push_back({.message = texts[i], .credits = numbers[i]});
  const std::string stored = result::to_stored(result);
  const auto notes = result::from_stored(stored).parts.at(0).notes;
  for (size_t i = 0; i < texts.size(); ++i) {
    CHECK(notes.at(i).message == texts[i]);
    CHECK(std::bit_cast<uint64_t>(notes.at(i).credits) == std::bit_cast<uint64_t>(numbers[i]));
  }
}

TEST_CASE("a stored result that is cut short or newer is refused") {
  const std::string stored = result::to_stored({"gpus", every_byte(), every_byte()});
  for (size_t length = 0; length < stored.size(); ++length)
    CHECK_THROWS_AS(result::from_stored(stored.substr(0, length)), CannotRun);
  CHECK_THROWS_WITH(
      result::from_stored(to_cbor({{"format", 3}})),
      "a stored result has format 3, and this release reads up to 2. Update warpmark.");
}

TEST_CASE("a result of format 1 gets back its binary strings and its infinities") {
  const result::Result result = result::from_stored(
      R"({"format":1,"result":{"seed":7,"title":1,"parts":[{"max_score":4.0,"not_run":[)"
      R"({"line":3,"items":[0],"credits":{"bits":9218868437227405312}}]}]}})"
      "\nAP8=\nYQ==\n");
  CHECK(result.seed == 7);
  CHECK(result.title == "a");
  const result::Finding& finding = result.parts.at(0).not_run.at(0);
  CHECK(finding.line == 3);
  CHECK(finding.items.at(0) == std::string("\0\xFF", 2));
  CHECK(finding.credits == HUGE_VAL);
  CHECK(finding.for_student.hides_message);
}

TEST_CASE("messages arrive whole, however the bytes are cut") {
  const std::vector<Message> sent{{{"task", every_byte()}}, {{"go", true}}};
  std::vector<Message> received;
  std::string bytes;
  for (const char byte : encode(sent[0]) + encode(sent[1])) {
    bytes += byte;
    if (auto message = take_message(bytes)) received.push_back(*message);
  }
  CHECK((received == sent));
  for (std::string wrong :
       {std::string("warpmark-batch 1 4\n2:go"), edited(encode(sent[1]), "\x82\x02", "\x82\x03")})
    CHECK_THROWS_AS(take_message(wrong), CannotRun);
}

TEST_CASE("large cases run side by side only where they fit") {
  MemoryLedger ledger(16, 1);
  for (const size_t worker : {0, 1, 2}) ledger.start(worker);
  ledger.claim(0, 12);
  ledger.claim(1, 12);
  CHECK(ledger.next_to_go().value() == 0);
  CHECK_FALSE(ledger.next_to_go().has_value());
  CHECK(ledger.has_room());
  ledger.end(0);
  CHECK(ledger.next_to_go().value() == 1);

  // One that needs everything waits for all, and no newcomer passes it.
  ledger.start(0);
  ledger.claim(2, 20);
  ledger.end(1);
  CHECK_FALSE(ledger.next_to_go().has_value());
  CHECK_FALSE(ledger.has_room());
  ledger.end(0);
  CHECK(ledger.next_to_go().value() == 2);
  CHECK_FALSE(ledger.has_room());
}

TEST_CASE("the time left counts neither earlier work nor the wait in a queue") {
  ProgressText text;
  CHECK(text.describe({50, 100, "the queue"}, 0, 0) == "50/100, waiting for the queue");
  text.describe({50, 100, "the queue"}, 1000, 0);
  CHECK(text.describe({50, 100}, 1001, 4) == "[##  ] 50/100");
  CHECK(text.describe({60, 100}, 1020, 0) == "60/100, 80 s left");
  CHECK(text.describe({60, 100}, 1021, 0) == "60/100, 79 s left");
  CHECK(text.describe({75, 100}, 7000, 4) == "[### ] 75/100, 1 h 40 min left");
}

TEST_CASE("a site file becomes sbatch's options and the job's first lines") {
  const Folder folder(Files{{"site.yaml",
                             "format: 1\npartition: gpu\ngres: gpu:a40:1\ntime: 1-00:30:00\n"
                             "memory: 16G\noptions: [--exclude=n7]\nmodules: [cuda/13, a;b]\n"
                             "setup: module purge\n"}});
  const slurm::Site site = slurm::load_site(folder.path() / "site.yaml");
  CHECK(join(site.options, " ") ==
        "--partition=gpu --gres=gpu:a40:1 --time=1-00:30:00 --mem=16G --exclude=n7");
  CHECK(join(site.setup, "\n") == "module purge\nmodule load cuda/13\nmodule load 'a;b'");
  CHECK_FALSE(site.memory_follows_spec);
}

TEST_CASE("a fault in a site file names the file and the line") {
  CHECK(site_error("format: 2\n").starts_with("site.yaml:1: this release reads format 1"));
  CHECK(site_error("format: 1\npartion: a\n") ==
        "site.yaml:2: unknown key 'partion'. Did you mean 'partition'?");
  for (const char* line : {"time: 1 h", "time: 1:2:3:4", "memory: 16", "memory: ''", "cpus: 0",
                           "attempts: 1.5", "gres: a b", "poll_seconds: 0", "options: [-p gpu]",
                           "options: [--array=1-2]", "modules: [[a]]"}) {
    CAPTURE(line);
    CHECK(site_error(std::string("format: 1\n\n") + line).starts_with("site.yaml:3: "));
  }
}

}  // TEST_SUITE("batch")
