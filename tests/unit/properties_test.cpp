#include <doctest/doctest.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "course/gradebook/policy.hpp"
#include "fixtures.hpp"
#include "kernel_bench.hpp"
#include "marking/pipeline/marking.hpp"
#include "marking/pipeline/rubric.hpp"
#include "submission/answers/numbers.hpp"
#include "support/random.hpp"
#include "support/text.hpp"

// Claims about many inputs, which are drawn from fixed seeds.
TEST_SUITE("properties") {

using namespace warpmark;
using namespace warpmark::test;

namespace {

struct Dice {
  uint64_t state = 0;

  uint64_t below(uint64_t end) { return (state = scramble(state)) % end; }
  template <class Items>
  const auto& one_of(const Items& items) {
    return items[below(std::size(items))];
  }
};

/// Some lines are dropped, or get another's value or an odd one.
std::string garbled(const std::string& answers, Dice& dice) {
  static const std::vector<std::string> odd{"",      "0",     "-1",         "nan",
                                            "inf",   "1e308", "1e-308 s",   "[]",
                                            "[1, 2", "all",   "a, b, c, d", "1,234"};
  const std::vector<std::string> lines = split(answers, '\n');
  std::string text;
  for (const std::string& line : lines) {
    const std::string key = line.substr(0, line.find(':') + 1);
    const std::string& other = dice.one_of(lines);
    switch (dice.below(16)) {
      case 0: break;
      case 1: text += key + other.substr(other.find(':') + 1); break;
      case 2: text += join({key, dice.one_of(odd)}, " "); break;
      default: text += line;
    }
    text += '\n';
  }
  return text;
}

/// Each thread computes on its own element and on its neighbours' in the warp and the block, with
/// branches and barriers, and without a race.
std::string random_kernel(Dice& dice) {
  static const std::vector<std::string> operations{"add.u32", "sub.u32", "mul.lo.u32", "xor.b32",
                                                   "min.s32", "shr.u32", "rem.u32"};
  std::string body = R"(.shared .align 4 .b8 tile[1024]; .reg .b32 %own, %next, %v<3>;
    mad.wide.u32 %l1, %r1, 4, %a; ld.global.u32 %v0, [%l1]; mov.u32 %v1, %r1; mov.u32 %v2, %r3;
    mov.u32 %r4, tile; mad.lo.u32 %own, %r3, 4, %r4;
    add.u32 %r5, %r3, 7; rem.u32 %r5, %r5, %r2; mad.lo.u32 %next, %r5, 4, %r4;)";
  for (int step = 0; step < 12; ++step) {
    const uint64_t to = dice.below(3);
    const uint64_t from = dice.below(3);
    const uint64_t constant = 1 + dice.below(30);
    const std::string operation =
        fmt::format("{} %v{}, %v{}, {};", dice.one_of(operations), to, from, constant);
    switch (dice.below(4)) {
      case 0:
        body += fmt::format(
            "and.b32 %r6, %v{0}, {1}; setp.eq.u32 %p1, %r6, 0; @%p1 bra L{2}; {3} L{2}:", from,
            constant, step, operation);
        break;
      case 1:
        body += fmt::format(
            "st.shared.u32 [%own], %v{}; bar.sync 0; ld.shared.u32 %v{}, [%next]; bar.sync 0;",
            from, to);
        break;
      case 2:
        body += fmt::format("shfl.sync.bfly.b32 %v{}, %v{}, {}, 31, -1;", to, from, constant);
        break;
      default: body += operation;
    }
  }
  return body + "xor.b32 %v0, %v0, %v1; add.u32 %v0, %v0, %v2; st.global.u32 [%l1], %v0; ret;";
}

}  // namespace

TEST_CASE("a quantity that is shown is read back, by a spec's rules and by a student's") {
  using namespace models;
  const std::vector dimensions{kNumber,   kTime,      kBytes,  kBandwidth, kFlops,
                               kFlopRate, kFrequency, kEnergy, kPower};
  Dice dice;
  for (int round = 0; round < 2000; ++round) {
    const Quantity quantity{std::pow(10.0, static_cast<double>(dice.below(27'000)) / 1000 - 10),
                            dice.one_of(dimensions)};
    const std::string text = to_string(quantity, 12);
    CAPTURE(text);
    const auto is_it = [&](double value) { return std::abs(value / quantity.value - 1) < 1e-10; };
    const auto strict = parse_quantity(text);
    REQUIRE((strict && strict->dimension == quantity.dimension && is_it(strict->value)));
    const auto typed = submission::read_value(text, {.decimal_point = true}, false);
    REQUIRE((typed && is_it(typed->readings.front() * typed->unit.value_or(Unit()).scale)));
  }
}

TEST_CASE("whatever the answers are, the marks of each assignment stay within bounds") {
  Dice dice;
  int lost = 0;
  for (const fs::path& file : regular_files(source_path("specs"))) {
    if (file.filename() != "assignment.yaml") continue;
    const spec::Assignment assignment = spec::load_assignment(source_path("specs") / file);
    const pipeline::Rubric rubric = pipeline::rubric_of(assignment);
    const std::string right = read_file(assignment.material("reference") / assignment.answers_file);
    pipeline::Options options;
    for (const spec::Part& part : assignment.parts) {
      if (!part.program) options.parts.push_back(part.id);
    }
    for (int round = 0; round < 15; ++round) {
      const std::string answers = garbled(right, dice);
      const Folder folder(Files{{assignment.answers_file, answers}});
      CAPTURE(answers);
      for (const result::Part& part :
           pipeline::mark(assignment, rubric, submission::open_folder(folder.path()), options)
               .parts) {
        double items = 0;
        for (const result::Item& item : part.items) {
          REQUIRE((item.score >= 0 && item.score <= item.max_score));
          items += item.score;
        }
        // The score comes from the findings, and has to agree with the items.
        REQUIRE(part.score() == doctest::Approx(items));
        REQUIRE(part.score() + part.pending() <= part.max_score + 1e-9);
        lost += part.score() < part.max_score ? 1 : 0;
      }
    }
  }
  CHECK(lost > 15);
}

TEST_CASE("a final mark lies between 0 and the maximum, and being later never raises it") {
  using namespace gradebook;
  Dice dice;
  for (int round = 0; round < 2000; ++round) {
    const Credits most{static_cast<int64_t>(1 + dice.below(200 * Credits::kOne))};
    const Credits raw{static_cast<int64_t>(dice.below(most.millionths + 1))};
    const Policy policy{
        .zone = Zone(),
        .penalty = {static_cast<int64_t>(dice.below(Credits::kOne)), dice.below(2) == 0},
        .of_mark = dice.below(2) == 0,
        .round_to = {static_cast<int64_t>(1 + dice.below(2 * Credits::kOne))}};
    Credits before = most;
    for (const int64_t periods : {0, 1, 2, 9, 5000}) {
      const FinalMark mark = final_mark(policy, {.periods = periods}, raw, most);
      REQUIRE((mark.score >= Credits() && mark.score <= before && mark.penalty <= raw));
      before = mark.score;
    }
  }
}

TEST_CASE("neither the analyses nor the number of cores change what a kernel computes and counts") {
  Dice dice;
  for (int round = 0; round < 150; ++round) {
    const std::string body = random_kernel(dice);
    const auto blocks = static_cast<uint32_t>(1 + dice.below(9));
    const auto threads = static_cast<uint32_t>(32 * (1 + dice.below(8)));
    const size_t count = size_t{blocks} * threads;
    const auto outcome = [&](unsigned cores) {
      KernelBench bench(body, 4 * count);
      auto* data = bench.data<uint32_t>();
      for (size_t i = 0; i < count; ++i) data[i] = static_cast<uint32_t>(scramble(i));
      const vgpu::Execution execution = cores == 0 ? bench.analyse(blocks, threads, count)
                                                   : bench.run(blocks, threads, count, cores);
      REQUIRE(execution.faults.empty());
      std::vector<uint64_t> facts(data, data + count);
      for (const vgpu::OpCounts& counts : execution.counts)
        facts.insert(facts.end(),
                     {counts.executions, counts.splits, counts.sectors, counts.shared_passes});
      return facts;
    };
    CAPTURE(body);
    const std::vector<uint64_t> plain = outcome(1);
    REQUIRE((outcome(0) == plain && outcome(3) == plain));
  }
}

}  // TEST_SUITE("properties")
