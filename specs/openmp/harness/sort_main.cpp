#include <warpmark/harness.hpp>
#include <warpmark/measured.hpp>

#include "sort.hpp"

namespace {

enum Keys { kScattered, kFewValues, kFalling };

int key_at(size_t index, size_t n, size_t keys, uint64_t salt, uint64_t lot) {
  if (keys == kFewValues) return static_cast<int>(lot % 5) - 2;
  if (keys == kFalling) return static_cast<int>(n / 2) - static_cast<int>(index);
  // An odd factor maps distinct numbers to distinct ones, and so does the shift.
  auto key = static_cast<uint32_t>(index + salt);
  for (int round = 0; round < 3; ++round) {
    key *= 0x9e3779b1U;
    key ^= key >> 15;
  }
  return static_cast<int>(key);
}

void judge(warpmark::Harness& harness, const Record* records, size_t n) {
  char message[200] = "";
  for (size_t i = 1; i < n; ++i) {
    const Record a = records[i - 1];
    const Record b = records[i];
    if (a.key > b.key) {
      snprintf(message, sizeof message, "the keys fall from %d to %d at data[%zu]", a.key, b.key,
               i);
      return harness.fail("keys", message);
    }
    if (a.key == b.key && a.payload > b.payload && message[0] == '\0')
      snprintf(message, sizeof message,
               "data[%zu] and the record before it have the key %d, but came in the other order", i,
               a.key);
  }
  if (message[0] != '\0') harness.fail("payloads", message);
}

}  // namespace

int main(int argc, char** argv) {
  warpmark::Harness harness(argc, argv);
  const size_t n = harness.argument("n");
  const size_t keys = harness.argument("keys");
  const uint64_t salt = harness.random();
  // Two numbers a record, in arrays whose guards show a write past the ends.
  warpmark::Array<int> input = harness.poisoned<int>(2 * n);
  warpmark::Array<int> data = harness.poisoned<int>(2 * n);
  warpmark::Array<int> scratch = harness.poisoned<int>(2 * n);
  for (size_t i = 0; i < n; ++i) {
    input[2 * i] = key_at(i, n, keys, salt, harness.random());
    input[2 * i + 1] = static_cast<int>(i);
  }
  warpmark::measure([&] { memcpy(data.data(), input.data(), n * sizeof(Record)); },
                    [&] {
                      merge_sort(reinterpret_cast<Record*>(data.data()),
                                 reinterpret_cast<Record*>(scratch.data()), n);
                    });
  judge(harness, reinterpret_cast<const Record*>(data.data()), n);
  harness.check_guards("data", data);
  harness.check_guards("scratch", scratch);
  for (size_t i = 0; i < n; ++i) {
    input[i] = data[2 * i];
    scratch[i] = data[2 * i + 1];
  }
  // The first name is compared first, and wrong keys say more than wrong payloads.
  harness.report("keys", input.data(), n);
  harness.report("payloads (the positions before sorting)", scratch.data(), n);
}
