#include "submission/formats/raster.hpp"

// jpeglib.h needs FILE, and jerror.h needs jpeglib.h.
// clang-format off
#include <cstdio>
#include <jpeglib.h>
#include <jerror.h>
// clang-format on
#include <fmt/format.h>
#include <png.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <span>
#include <vector>

namespace warpmark::submission {
namespace {

constexpr uint64_t kMostMegapixels = 25;
/// Encoders write about ten JPEG scans, and each costs a pass over the whole picture.
constexpr int kMostScans = 20;

/// This is thrown from libpng's and libjpeg's error callbacks, which must not return.
struct Stopped {
  ImageFacts facts;
};

void expect_small(uint64_t width, uint64_t height) {
  if (width * height > kMostMegapixels * 1'000'000 || std::max(width, height) > JPEG_MAX_DIMENSION)
    throw Stopped{ImageFacts::unread(
        fmt::format("it has {} × {} pixels, and the limit is {} million, with {} a side", width,
                    height, kMostMegapixels, JPEG_MAX_DIMENSION))};
}

/// Counts the pixels that differ from the first one.
class Ink {
 public:
  Ink(size_t channels, int noise) : channels_(channels), noise_(noise) {}

  void add(std::span<const uint8_t> row) {
    if (paper_.empty()) paper_.assign(row.data(), row.data() + channels_);
    const auto is_alike = [&](int a, int b) { return std::abs(a - b) <= noise_; };
    for (size_t at = 0; at < row.size() && count_ < kLeast; at += channels_)
      count_ += std::equal(paper_.begin(), paper_.end(), &row[at], is_alike) ? 0 : 1;
  }

  bool is_none() const { return count_ == 0; }
  ImageFacts::State state() const {
    return count_ < kLeast ? ImageFacts::Blank : ImageFacts::Drawn;
  }

 private:
  static constexpr int kLeast = 16;
  size_t channels_;
  int noise_;
  std::vector<uint8_t> paper_;
  int count_ = 0;
};

void read_png_bytes(png_structp png, png_bytep out, size_t count) {
  auto& rest = *static_cast<std::string_view*>(png_get_io_ptr(png));
  if (rest.copy(reinterpret_cast<char*>(out), count) < count) throw Stopped{};
  rest.remove_prefix(count);
}

ImageFacts::State ink_of(png_structp png, png_infop info) {
  constexpr size_t kChannels = 4;
  // Text and profile chunks are skipped, since they may inflate to gigabytes.
  png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
  png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
  png_read_info(png, info);
  const uint32_t height = png_get_image_height(png, info);
  expect_small(png_get_image_width(png, info), height);
  png_set_expand(png);
  png_set_strip_16(png);
  png_set_gray_to_rgb(png);
  png_set_add_alpha(png, UINT8_MAX, PNG_FILLER_AFTER);
  const uint32_t rows = height * png_set_interlace_handling(png);
  png_read_update_info(png, info);
  std::vector<uint8_t> row(png_get_rowbytes(png, info));
  std::vector<uint8_t> blank_row;
  Ink ink(kChannels, 0);
  // The last row stays unread, because libpng would go on to inflate whatever follows it.
  for (uint32_t done = 1; done < rows; ++done) {
    png_read_row(png, nullptr, row.data());
    if (ink.state() == ImageFacts::Drawn || row == blank_row) continue;
    for (size_t at = 0; at < row.size(); at += kChannels) {
      if (row[at + kChannels - 1] == 0) std::fill_n(&row[at], kChannels, 0);
    }
    ink.add(row);
    if (ink.is_none()) blank_row = row;
  }
  return ink.state();
}

[[noreturn]] void stop_jpeg(j_common_ptr jpeg) {
  const int code = jpeg->err->msg_code;
  const bool may_be_valid = code == JERR_BAD_PRECISION || code == JERR_SOF_UNSUPPORTED ||
                            code == JERR_IMAGE_TOO_BIG || code == JERR_EMPTY_IMAGE;
  throw Stopped{may_be_valid ? ImageFacts::unread("it is too large or too rare a kind of JPEG")
                             : ImageFacts{}};
}

void hear_jpeg_warning(j_common_ptr jpeg, int /*level*/) {
  if (jpeg->err->msg_code == JWRN_JPEG_EOF) throw Stopped{};
}

void count_scans(j_common_ptr jpeg) {
  if (reinterpret_cast<j_decompress_ptr>(jpeg)->input_scan_number > kMostScans)
    throw Stopped{ImageFacts::unread(fmt::format("it has more than {} scans", kMostScans))};
}

ImageFacts::State ink_of(jpeg_decompress_struct& jpeg) {
  constexpr int kCompressionNoise = 24;
  jpeg_read_header(&jpeg, TRUE);
  expect_small(jpeg.image_width, jpeg.image_height);
  if (jpeg.arith_code) throw Stopped{ImageFacts::unread("it is a JPEG with arithmetic coding")};
  jpeg_start_decompress(&jpeg);
  std::vector<uint8_t> row(size_t{jpeg.output_width} * jpeg.output_components);
  Ink ink(jpeg.output_components, kCompressionNoise);
  for (uint8_t* start = row.data(); jpeg.output_scanline < jpeg.output_height; ink.add(row))
    jpeg_read_scanlines(&jpeg, &start, 1);
  return ink.state();
}

}  // namespace

ImageFacts inspect_png(std::string_view bytes) {
  struct Reader {
    png_structp png = png_create_read_struct(
        PNG_LIBPNG_VER_STRING, nullptr, [](png_structp, png_const_charp) { throw Stopped{}; },
        [](png_structp, png_const_charp) {});
    png_infop info = png_create_info_struct(png);
    ~Reader() { png_destroy_read_struct(&png, &info, nullptr); }
  } reader;
  png_set_read_fn(reader.png, &bytes, read_png_bytes);
  try {
    return {ink_of(reader.png, reader.info), "image/png"};
  } catch (const Stopped& stopped) {
    return stopped.facts;
  }
}

ImageFacts inspect_jpeg(std::string_view bytes) {
  jpeg_error_mgr errors{};
  jpeg_progress_mgr progress{.progress_monitor = count_scans};
  jpeg_decompress_struct jpeg{.err = jpeg_std_error(&errors)};
  errors.error_exit = stop_jpeg;
  errors.emit_message = hear_jpeg_warning;
  const std::unique_ptr<jpeg_decompress_struct, void (*)(j_decompress_ptr)> owner(
      &jpeg, jpeg_destroy_decompress);
  try {
    jpeg_create_decompress(&jpeg);
    jpeg.progress = &progress;
    jpeg_mem_src(&jpeg, reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size());
    return {ink_of(jpeg), "image/jpeg"};
  } catch (const Stopped& stopped) {
    return stopped.facts;
  }
}

}  // namespace warpmark::submission
