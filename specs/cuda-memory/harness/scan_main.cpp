#include "inputs.hpp"

void scan(const float* in, float* out, int n);

/// Reports are kept as evidence, so the harness itself checks a longer result.
constexpr size_t kMostReported = size_t{1} << 20;

static void check_steps(warpmark::Harness& harness, const char* name,
                        const warpmark::Array<float>& in, const warpmark::Array<float>& out) {
  for (size_t i = 1; i < in.size(); ++i) {
    if (out[i] == out[i - 1] + in[i]) continue;
    char message[200];
    std::snprintf(message, sizeof message, "out[%zu] is %.9g, but out[%zu] + in[%zu] is %.9g", i,
                  out[i], i - 1, i, out[i - 1] + in[i]);
    return harness.fail(name, message);
  }
}

static void try_scan(warpmark::Harness& harness, const char* name, size_t n) {
  warpmark::Array<float> result = harness.poisoned<float>(n);
  const warpmark::Array<float> values = exact_values(harness, n, kExactUpTo / n);
  const warpmark::DeviceArray<float> in(values);
  const warpmark::DeviceArray<float> out(result);
  scan(in.data(), out.data(), static_cast<int>(n));
  fetch(out, result);
  if (n <= kMostReported) return harness.report(name, result);
  check_steps(harness, name, values, result);
  harness.report("the last element of out", result[n - 1]);
}

int main(int argc, char** argv) {
  warpmark::Harness harness(argc, argv);
  const size_t n = harness.argument("n");
  try_scan(harness, "out", n);
  // A further call shows what the last has left behind: a counter, or memory that is too small.
  for (size_t call = 1; call < harness.argument("calls"); ++call)
    try_scan(harness, "out of the second call (with 3 n elements)", 3 * n);
}
