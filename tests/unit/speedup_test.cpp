#include "models/speedup.hpp"

#include <doctest/doctest.h>

TEST_SUITE("speedup") {

using namespace warpmark::models;
using doctest::Approx;

namespace {

Quantity seconds(double value) { return {value, kTime}; }

}  // namespace

TEST_CASE("efficiency and overhead") {
  CHECK(parallel_efficiency({6}, {8}).value.value == Approx(0.75));
  CHECK(value_as(total_overhead(seconds(60), seconds(10), {8}).value, kTime) == Approx(20));
}

TEST_CASE("Amdahl's law, and its two inverses") {
  // Of 100 s, 20 stay and 80 become 20.
  CHECK(amdahl_speedup({0.2}, {4}).value.value == Approx(2.5));
  CHECK(amdahl_serial_share({2.5}, {4}).value.value == Approx(0.2));
  CHECK(amdahl_cores({0.2}, {2.5}).value.value == 4);
  CHECK(amdahl_cores({0.2}, {2.51}).value.value == 5);
  CHECK(amdahl_cores({0.1}, {5}).value.value == 9);
  CHECK_THROWS_AS(amdahl_cores({0.2}, {5}), ModelError);
  CHECK_THROWS_AS(amdahl_speedup({20}, {4}), ModelError);
}

TEST_CASE("Gustafson's law gives the same for the same job") {
  CHECK(gustafson_speedup({0.5}, {4}).value.value == Approx(2.5));
}

TEST_CASE("chunks") {
  CHECK(chunk_efficiency({30}, seconds(1e-7), seconds(1e-6)).value.value == Approx(0.75));
  CHECK(least_chunk({0.9}, seconds(1e-7), seconds(1e-6)).value.value == 90);
  CHECK(least_chunk({0.9}, seconds(7e-8), seconds(1e-6)).value.value == 129);
}

TEST_CASE("ways of sharing out tasks") {
  const List tasks = list_of({5, 4, 3, 1, 2}, kTime);
  CHECK(block_schedule_time(tasks, {2}).value.value == 12);
  CHECK(block_schedule_time(tasks, {7}).value.value == 5);
  // One does 5, 1 and 2, and the other 4 and 3.
  CHECK(task_pool_time(tasks, {2}).value.value == 8);
  // The items leave at 6, 9, 12 and 15.
  CHECK(pipeline_time(list_of({1, 3, 2}, kTime), {4}).value.value == 15);
  CHECK(master_worker_time({100}, seconds(1), seconds(9), {5}).value.value == 200);
  CHECK(master_worker_time({100}, seconds(1), seconds(9), {20}).value.value == 100);
}

}  // TEST_SUITE("speedup")
