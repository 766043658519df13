#include "submission/formats/pixels.hpp"

#include <fmt/format.h>
#include <png.h>

#include <algorithm>
#include <charconv>

#include "support/text.hpp"

namespace warpmark::submission {
namespace {

constexpr unsigned kBrightestByte = 255;
constexpr unsigned kBrightestWord = 65535;

NumberArray picture_of(Bytes values, std::vector<size_t> shape, unsigned brightest) {
  NumberArray picture(brightest > kBrightestByte ? "u2" : "u1", std::move(values),
                      std::move(shape));
  picture.brightest = brightest;
  return picture;
}

void expect_at_most(size_t most_pixels, size_t columns, size_t rows) {
  if (columns == 0 || rows == 0 || rows > most_pixels / columns)
    throw UnreadableArray(
        fmt::format("has {} × {} pixels, which is none or too many", columns, rows));
}

unsigned take_pnm_number(std::string_view& rest) {
  while (!rest.empty() && (rest[0] == '#' || trim(rest.substr(0, 1)).empty()))
    rest.remove_prefix(rest[0] == '#' ? std::min(rest.find('\n'), rest.size()) : 1);
  unsigned number = 0;
  const auto [end, error] = std::from_chars(rest.data(), rest.data() + rest.size(), number);
  if (error != std::errc{})
    throw UnreadableArray(rest.empty() ? "is cut short" : "has text where a number belongs");
  rest.remove_prefix(end - rest.data());
  return number;
}

NumberArray read_pnm(const Bytes& file, size_t most_pixels) {
  const char form = file.view()[1];
  std::string_view rest = file.view().substr(2);
  const size_t columns = take_pnm_number(rest);
  const size_t rows = take_pnm_number(rest);
  const unsigned brightest = take_pnm_number(rest);
  if (brightest == 0 || brightest > kBrightestWord) throw UnreadableArray("has a damaged header");
  expect_at_most(most_pixels, columns, rows);
  const std::vector<size_t> shape{rows, columns, form == '3' || form == '6' ? 3U : 1U};
  const size_t width = brightest > kBrightestByte ? 2 : 1;
  const size_t bytes = rows * columns * shape[2] * width;
  std::string values;
  if (form < '4') {
    while (values.size() < bytes) {
      const unsigned value = take_pnm_number(rest);
      if (value > brightest) throw UnreadableArray("has a value above its own maximum");
      values.append(reinterpret_cast<const char*>(&value), width);
    }
    return picture_of(Bytes(std::move(values)), shape, brightest);
  }
  // One blank ends the header, or two if Windows has written the line's end.
  rest.remove_prefix(
      rest.starts_with("\r\n") && rest.size() == bytes + 2 ? 2 : std::min<size_t>(rest.size(), 1));
  if (rest.size() < bytes) throw UnreadableArray("is cut short");
  if (!trim(rest.substr(bytes)).empty()) throw UnreadableArray("goes on after its last pixel");
  if (width == 1 && rest.size() == bytes)
    return picture_of(file.from(file.view().size() - bytes), shape, brightest);
  values = rest.substr(0, bytes);
  for (size_t at = 0; width == 2 && at < bytes; at += 2) std::swap(values[at], values[at + 1]);
  return picture_of(Bytes(std::move(values)), shape, brightest);
}

void drop_opaque_alpha(std::string& values, size_t& channels, size_t width) {
  const size_t pixel = channels * width;
  for (size_t end = pixel; end <= values.size(); end += pixel) {
    if (values[end - 1] != '\xFF' || values[end - width] != '\xFF') return;
  }
  size_t kept = 0;
  for (size_t at = 0; at < values.size(); ++at) {
    if (at % pixel < pixel - width) values[kept++] = values[at];
  }
  values.resize(kept);
  --channels;
}

NumberArray read_png(std::string_view rest, size_t most_pixels) {
  struct Reader {
    png_structp png = png_create_read_struct(
        PNG_LIBPNG_VER_STRING, nullptr,
        [](png_structp, png_const_charp) { throw UnreadableArray("is a damaged PNG"); },
        [](png_structp, png_const_charp) {});
    png_infop info = png_create_info_struct(png);
    ~Reader() { png_destroy_read_struct(&png, &info, nullptr); }
  } reader;
  auto& [png, info] = reader;
  png_set_read_fn(png, &rest, [](png_structp reading, png_bytep out, size_t count) {
    auto& left = *static_cast<std::string_view*>(png_get_io_ptr(reading));
    if (left.copy(reinterpret_cast<char*>(out), count) < count)
      throw UnreadableArray("is cut short");
    left.remove_prefix(count);
  });
  // Text and profile chunks are skipped, since they may inflate to gigabytes.
  png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
  png_read_info(png, info);
  const size_t columns = png_get_image_width(png, info);
  const size_t rows = png_get_image_height(png, info);
  expect_at_most(most_pixels, columns, rows);
  png_set_expand(png);
  png_set_swap(png);
  const int passes = png_set_interlace_handling(png);
  png_read_update_info(png, info);
  const size_t row_bytes = png_get_rowbytes(png, info);
  std::string values(row_bytes * rows, '\0');
  for (size_t row = 0; row < rows * passes; ++row)
    png_read_row(png, reinterpret_cast<png_bytep>(&values[row % rows * row_bytes]), nullptr);
  size_t channels = png_get_channels(png, info);
  const size_t width = png_get_bit_depth(png, info) / 8;
  if (channels % 2 == 0) drop_opaque_alpha(values, channels, width);
  return picture_of(Bytes(std::move(values)), {rows, columns, channels},
                    width == 2 ? kBrightestWord : kBrightestByte);
}

}  // namespace

NumberArray read_picture(const Bytes& file, size_t most_pixels) {
  if (file.view().starts_with("\x89PNG")) return read_png(file.view(), most_pixels);
  if (is_one_of(file.view().substr(0, 2), "P2|P3|P5|P6")) return read_pnm(file, most_pixels);
  throw UnreadableArray("is no PNG, PPM or PGM picture");
}

std::string to_png(std::string_view rgb, size_t columns, size_t rows) {
  png_image image{.version = PNG_IMAGE_VERSION,
                  .width = static_cast<png_uint_32>(columns),
                  .height = static_cast<png_uint_32>(rows),
                  .format = PNG_FORMAT_RGB};
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::string file(size, '\0');
  png_image_write_to_memory(&image, file.data(), &size, 0, rgb.data(), 0, nullptr);
  file.resize(size);
  return file;
}

}  // namespace warpmark::submission
