#include <doctest/doctest.h>

#include "gpu/vgpu/model/timeline.hpp"

TEST_SUITE("timeline") {

using warpmark::vgpu::Timeline;

TEST_CASE("kernels of different streams overlap while there is room") {
  Timeline timeline;
  const auto start = [&](double seconds, double share) {
    return timeline.enqueue(timeline.create_stream(false), Timeline::Compute, seconds, share).start;
  };
  CHECK(start(4, 0.5) == 0);
  CHECK(start(2, 1) == 4);
  // A later kernel fills the gap before the large one, but only if it ends in time.
  CHECK(start(5, 0.25) == 6);
  CHECK(start(3, 0.5) == 0);
  CHECK(start(1, 0.5) == 3);
  CHECK(start(1, 1) == 11);
  CHECK(timeline.device_done() == 12);
}

TEST_CASE("a host function holds its stream back, and not the host") {
  Timeline timeline;
  const uint64_t stream = timeline.create_stream(true);
  timeline.enqueue(stream, Timeline::Compute, 5);
  timeline.pass(1);
  timeline.begin_host_function(stream);
  CHECK(timeline.now() == 5);
  timeline.pass(2);
  timeline.end_host_function(stream);
  CHECK(timeline.now() == 1);
  CHECK(timeline.stream_done(stream) == 7);
}

}  // TEST_SUITE("timeline")
