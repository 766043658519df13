#include <unsupported/Eigen/FFT>

#include "gpu/vgpu/routines/routines.hpp"

namespace warpmark::vgpu {
namespace {

/// Holds a signal or its spectrum. The first axis is the innermost.
class Signal {
 public:
  Signal(const std::array<int64_t, 3>& counts, bool is_forward)
      : counts_(counts), values_(counts[0] * counts[1] * counts[2]), is_forward_(is_forward) {
    fft_.SetFlag(Eigen::FFT<double>::Unscaled);
  }

  /// Calls `visit(value, x, y, z)` for the values whose x is below `width`.
  template <class Visit>
  void for_each(int64_t width, Visit visit) {
    for (int64_t z = 0; z < counts_[2]; ++z) {
      for (int64_t y = 0; y < counts_[1]; ++y) {
        for (int64_t x = 0; x < std::min(width, counts_[0]); ++x) visit(at(x, y, z), x, y, z);
      }
    }
  }

  Number& at(int64_t x, int64_t y, int64_t z) {
    return values_[x + counts_[0] * (y + counts_[1] * z)];
  }

  void transform(size_t axis) {
    const int64_t count = counts_.at(axis);
    const int64_t step = std::array<int64_t, 3>{1, counts_[0], counts_[0] * counts_[1]}.at(axis);
    std::vector<Number> line(count);
    std::vector<Number> result(count);
    for (int64_t number = 0; count > 1 && number < std::ssize(values_) / count; ++number) {
      Number* const first = &values_[number / step * step * count + number % step];
      for (int64_t i = 0; i < count; ++i) line[i] = first[i * step];
      is_forward_ ? fft_.fwd(result.data(), line.data(), count)
                  : fft_.inv(result.data(), line.data(), count);
      for (int64_t i = 0; i < count; ++i) first[i * step] = result[i];
    }
  }

 private:
  std::array<int64_t, 3> counts_;
  std::vector<Number> values_;
  bool is_forward_;
  Eigen::FFT<double> fft_;
};

}  // namespace

void transform(const Operands& with, bool is_forward) {
  // The spectrum of a real signal is stored only up to the middle of its first axis.
  const std::array<int64_t, 3>& counts = (is_forward ? with.a : with.d).array().counts;
  const int64_t stored = with.a.count(0);
  Signal signal(counts, is_forward);
  signal.for_each(
      stored, [&](Number& value, int64_t x, int64_t y, int64_t z) { value = with.a.at(x, y, z); });
  signal.transform(2);
  signal.transform(1);
  signal.for_each(counts[0], [&](Number& value, int64_t x, int64_t y, int64_t z) {
    if (x >= stored) value = std::conj(signal.at(counts[0] - x, y, z));
  });
  signal.transform(0);
  signal.for_each(with.d.count(0), [&](Number value, int64_t x, int64_t y, int64_t z) {
    with.d.set(x, y, z, value);
  });
}

}  // namespace warpmark::vgpu
