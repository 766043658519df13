#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "marking/checks/values/difference.hpp"
#include "submission/formats/pixels.hpp"
#include "support/text.hpp"

namespace warpmark::checks {
namespace {

using submission::NumberArray;

constexpr size_t kMostShownPixels = 384;
constexpr size_t kAlpha = 3;

/// Reads grey as colour, and a picture without alpha as opaque, on the scale of `brightest`.
double sample_of(const NumberArray& picture, size_t pixel, size_t channel, unsigned brightest) {
  const size_t channels = picture.shape[2];
  if (channel == kAlpha && channels % 2 == 1) return brightest;
  const size_t stored = channel == kAlpha ? channels - 1 : channels < 3 ? 0 : channel;
  const double value = picture[pixel * channels + stored];
  return picture.brightest == brightest ? value : std::round(value * brightest / picture.brightest);
}

std::vector<size_t> channels_of(const NumberArray& one, const NumberArray& other) {
  std::vector<size_t> channels{0};
  if (one.shape[2] > 2 || other.shape[2] > 2) channels = {0, 1, 2};
  if (one.shape[2] % 2 == 0 || other.shape[2] % 2 == 0) channels.push_back(kAlpha);
  return channels;
}

/// A Preview shrinks a large picture by showing one pixel of each square.
class Preview {
 public:
  explicit Preview(const NumberArray& picture)
      : step_((std::max(picture.shape[0], picture.shape[1]) + kMostShownPixels - 1) /
              kMostShownPixels),
        rows_((picture.shape[0] + step_ - 1) / step_),
        columns_((picture.shape[1] + step_ - 1) / step_) {
    for (size_t at = 0; at < rows_ * columns_; ++at) {
      const size_t pixel = at / columns_ * step_ * picture.shape[1] + at % columns_ * step_;
      for (size_t channel = 0; channel < 3; ++channel)
        rgb_ += static_cast<char>(
            static_cast<int>(std::min(sample_of(picture, pixel, channel, 255), 255.0)));
    }
  }

  void fade() {
    for (size_t at = 0; at < rgb_.size(); at += 3)
      rgb_.replace(at, 3, 3, static_cast<char>(200 + static_cast<unsigned char>(rgb_[at + 1]) / 5));
  }
  void mark(size_t row, size_t column) {
    rgb_.replace((row / step_ * columns_ + column / step_) * 3, 3, "\xD0\x10\x10");
  }
  result::Picture titled(const char* caption) const {
    return {caption, "image/png", submission::to_png(rgb_, columns_, rows_)};
  }

 private:
  size_t step_;
  size_t rows_;
  size_t columns_;
  std::string rgb_;
};

std::string size_of(const NumberArray& picture) {
  return fmt::format("{} × {} pixels", picture.shape[1], picture.shape[0]);
}

}  // namespace

std::optional<Difference> compare_pictures(const std::string& name, const NumberArray& own,
                                           const NumberArray& wanted, const Tolerance& tolerance,
                                           double& used) {
  const size_t rows = wanted.shape[0];
  const size_t columns = wanted.shape[1];
  if (own.shape[0] != rows || own.shape[1] != columns) {
    return Difference{fmt::format("'{}' has the wrong size", name),
                      size_of(wanted),
                      size_of(own),
                      {},
                      {Preview(wanted).titled("Expected"), Preview(own).titled("Observed")}};
  }
  if (tolerance.covers_whole_numbers) used = std::max(used, 0.0);
  if (own.brightest == wanted.brightest && own.bytes() == wanted.bytes()) return std::nullopt;
  const std::vector<size_t> channels = channels_of(own, wanted);
  const auto colour = [&](const NumberArray& picture, size_t pixel) {
    std::vector<double> samples(channels.size());
    std::ranges::transform(channels, samples.begin(), [&](size_t channel) {
      return sample_of(picture, pixel, channel, wanted.brightest);
    });
    return fmt::format("({}) at x {}, y {}", fmt::join(samples, ", "), pixel % columns,
                       pixel / columns);
  };
  MissMap map(rows, columns);
  Preview difference(wanted);
  difference.fade();
  std::vector<std::string> expected;
  std::vector<std::string> observed;
  size_t wrong_values = 0;
  size_t wrong_pixels = 0;
  for (size_t pixel = 0; pixel < rows * columns; ++pixel) {
    const size_t before = wrong_values;
    for (const size_t channel : channels) {
      const double share =
          tolerance.share_used(sample_of(own, pixel, channel, wanted.brightest),
                               sample_of(wanted, pixel, channel, wanted.brightest));
      if (share > (tolerance.covers_whole_numbers ? 1 : 0)) {
        ++wrong_values;
      } else if (share > 0) {
        used = std::max(used, share);
      }
    }
    if (wrong_values == before) continue;
    map.add(pixel / columns, pixel % columns);
    difference.mark(pixel / columns, pixel % columns);
    if (++wrong_pixels > kMostValuesShown / 2) continue;
    expected.push_back(colour(wanted, pixel));
    observed.push_back(colour(own, pixel));
  }
  if (wrong_values <= tolerance.misses) return std::nullopt;
  return Difference{
      fmt::format("{} of the {} pixels of '{}' {} wrong", wrong_pixels, rows * columns, name,
                  wrong_pixels == 1 ? "is" : "are"),
      join(expected, ", ") + (tolerance.covers_whole_numbers ? tolerance.in_words() : ""),
      join(observed, ", "),
      map.lines(),
      {Preview(wanted).titled("Expected"), Preview(own).titled("Observed"),
       difference.titled("Difference: wrong pixels in red")}};
}

}  // namespace warpmark::checks
