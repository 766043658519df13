#include <doctest/doctest.h>

#include <set>

#include "gpu/vgpu/streams/byte_set.hpp"
#include "gpu/vgpu/streams/stream_order.hpp"
#include "support/random.hpp"

TEST_SUITE("stream_order") {

using namespace warpmark::vgpu;

TEST_CASE("two sets of bytes have in common what their members do") {
  auto random = [state = uint64_t{1}]() mutable { return state = warpmark::scramble(state); };
  for (int round = 0; round < 2000; ++round) {
    std::array<ByteSet, 2> sets;
    std::array<std::set<uint64_t>, 2> members;
    for (size_t side = 0; side < 2; ++side) {
      for (uint64_t at = random() % 40; at < 200; at += 1 + random() % 40) {
        const uint64_t end = at + random() % 4;
        sets.at(side).append({at, end});
        for (uint64_t byte = at; byte < end; ++byte) members.at(side).insert(byte);
      }
    }
    const auto first =
        std::ranges::find_if(members[0], [&](uint64_t byte) { return members[1].contains(byte); });
    const auto common = sets[0].first_in_common(sets[1]);
    REQUIRE(common.has_value() == (first != members[0].end()));
    if (common) CHECK(common->begin == *first);
  }
}

TEST_CASE("the order is the closure of CUDA's rules, however streams share their chains") {
  using Before = std::set<size_t>;
  const auto add = [](Before& to, const Before& from) { to.insert(from.begin(), from.end()); };
  auto random = [state = uint64_t{2}]() mutable { return state = warpmark::scramble(state); };
  for (int round = 0; round < 30; ++round) {
    // Streams 1 and 2 block, and 3 and 4 do not.
    StreamOrder order;
    for (uint64_t stream = 1; stream < 5; ++stream) order.create_stream(stream, stream < 3);
    std::array<Before, 5> streams;
    Before event;
    Before host;
    std::vector<Step> steps;
    const auto queue_in = [&](uint64_t stream) {
      add(streams.at(stream), host);
      for (uint64_t other = 0; other < 3 && stream < 3; ++other) {
        if (stream == 0 || other == 0) add(streams.at(stream), Before(streams.at(other)));
      }
    };
    order.record_event(9, 3);
    for (int call = 0; call < 60; ++call) {
      const uint64_t stream = random() % 5;
      const uint64_t choice = random() % 8;
      if (choice > 0) queue_in(stream);
      if (choice == 0) {
        order.host_waits_for_event(9);
        add(host, event);
      } else if (choice == 1) {
        order.record_event(9, stream);
        event = streams.at(stream);
      } else if (choice == 2) {
        order.stream_waits(stream, 9);
        add(streams.at(stream), event);
      } else {
        streams.at(stream).insert(steps.size());
        steps.push_back(order.enqueue(stream));
        for (size_t earlier = 0; earlier < steps.size(); ++earlier)
          REQUIRE(order.stream(stream).progress.includes(steps[earlier]) ==
                  streams.at(stream).contains(earlier));
      }
    }
  }
}

TEST_CASE("streams that follow each other share one chain") {
  StreamOrder order;
  for (uint64_t stream = 1; stream < 100; ++stream) {
    order.create_stream(stream, false);
    CHECK(order.enqueue(stream).chain == 0);
    order.host_waits_for_stream(stream);
  }
}

}  // TEST_SUITE("stream_order")
