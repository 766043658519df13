// jpeglib.h needs FILE.
// clang-format off
#include <cstdio>
#include <jpeglib.h>
// clang-format on
#include <doctest/doctest.h>
#include <png.h>
#include <zlib.h>

#include "fixtures.hpp"
#include "submission/formats/image.hpp"
#include "support/text.hpp"

TEST_SUITE("pictures") {

using namespace warpmark;
using submission::ImageFacts;
using submission::inspect_image;

namespace {

constexpr int kSide = 64;

std::string repeated(const std::string& text, size_t count) {
  std::string all;
  while (count-- > 0) all += text;
  return all;
}

std::string deflated(const std::string& bytes) {
  std::string packed(compressBound(bytes.size()), '\0');
  uLongf size = packed.size();
  REQUIRE(compress2(reinterpret_cast<Bytef*>(packed.data()), &size,
                    reinterpret_cast<const Bytef*>(bytes.data()), bytes.size(), 1) == Z_OK);
  return packed.substr(0, size);
}

std::string big_endian(uint64_t number) {
  std::string bytes(4, '\0');
  png_save_uint_32(reinterpret_cast<png_bytep>(bytes.data()), static_cast<uint32_t>(number));
  return bytes;
}

std::string chunk(const std::string& type, const std::string& data) {
  const std::string body = type + data;
  return big_endian(data.size()) + body +
         big_endian(crc32_z(0, reinterpret_cast<const Bytef*>(body.data()), body.size()));
}

/// In 8-bit grey. Each of the rows starts with its filter's byte.
std::string png_with(uint32_t width, uint32_t height, const std::string& rows,
                     const std::string& more_chunks = "") {
  return "\x89PNG\r\n\x1A\n" +
         chunk("IHDR", big_endian(width) + big_endian(height) + std::string("\x08\0\0\0\0", 5)) +
         more_chunks + chunk("IDAT", deflated(rows)) + chunk("IEND", "");
}

/// White, with a diagonal of that shade. More than one scan makes it progressive.
std::string jpeg_with(uint8_t shade, int scans = 1) {
  jpeg_error_mgr errors{};
  jpeg_compress_struct jpeg{.err = jpeg_std_error(&errors)};
  jpeg_create_compress(&jpeg);
  std::string bytes(1 << 16, '\0');
  auto* start = reinterpret_cast<unsigned char*>(bytes.data());
  unsigned long size = bytes.size();
  jpeg_mem_dest(&jpeg, &start, &size);
  jpeg.image_width = jpeg.image_height = kSide;
  jpeg.input_components = 1;
  jpeg.in_color_space = JCS_GRAYSCALE;
  jpeg_set_defaults(&jpeg);
  std::vector<jpeg_scan_info> script;
  for (int i = 0; i < scans; ++i)
    script.push_back({1, {0}, i, i + 1 == scans ? DCTSIZE2 - 1 : i, 0, 0});
  jpeg.scan_info = script.data();
  jpeg.num_scans = scans;
  jpeg_start_compress(&jpeg, TRUE);
  for (int y = 0; y < kSide; ++y) {
    std::vector<uint8_t> row(kSide, 255);
    row[kSide - 1 - y] = shade;
    uint8_t* first = row.data();
    jpeg_write_scanlines(&jpeg, &first, 1);
  }
  jpeg_finish_compress(&jpeg);
  jpeg_destroy_compress(&jpeg);
  return bytes.substr(0, size);
}

std::string svg_nested(size_t depth) {
  return "<svg>" + repeated("<g>", depth) + "<path d='M0 0L9 9'/>" + repeated("</g>", depth) +
         "</svg>";
}

ImageFacts::State state_of(const std::string& bytes) { return inspect_image(bytes).state; }

bool is_refused_for(const std::string& bytes, const std::string& limit) {
  const ImageFacts facts = inspect_image(bytes);
  return facts.state == ImageFacts::Unread && contains(facts.problem, limit);
}

}  // namespace

TEST_CASE("a JPEG is drawn, blank or cut short") {
  CHECK(inspect_image(jpeg_with(0)).media_type == "image/jpeg");
  CHECK(state_of(jpeg_with(0)) == ImageFacts::Drawn);
  CHECK(state_of(jpeg_with(0, 20)) == ImageFacts::Drawn);
  CHECK(state_of(jpeg_with(250)) == ImageFacts::Blank);
  CHECK(state_of(jpeg_with(0).substr(0, 400)) == ImageFacts::Invalid);
}

TEST_CASE("a JPEG's pixels and scans are limited") {
  CHECK(is_refused_for(jpeg_with(0, 21), "20 scans"));
  std::string huge = jpeg_with(0);
  huge.replace(huge.find("\xFF\xC0") + 5, 4, "\xF0\xF0\xF0\xF0");
  CHECK(is_refused_for(huge, "25 million"));
}

TEST_CASE("a PNG's pixels are limited, and nothing beyond them is inflated") {
  CHECK(is_refused_for(png_with(5001, 5000, ""), "25 million"));
  CHECK(is_refused_for(png_with(2'000'000, 2, ""), "65500 a side"));
  const std::string rows = repeated(std::string(kSide, '\0') + "\xFF", kSide);
  const std::string text =
      chunk("zTXt", std::string("k\0\0", 3) + deflated(std::string(7 << 20, 'x')));
  CHECK(state_of(png_with(kSide, kSide, rows, repeated(text, 300))) == ImageFacts::Drawn);
  CHECK(state_of(png_with(kSide, kSide, std::string(1 << 20, '\0'))) == ImageFacts::Blank);
}

TEST_CASE("an SVG's depth and tags are limited") {
  CHECK(state_of(svg_nested(250)) == ImageFacts::Drawn);
  CHECK(is_refused_for(svg_nested(100'000), "256 deep"));
  CHECK(is_refused_for("<svg>" + repeated("<g/>", 500'000) + "</svg>", "500000 tags"));
  CHECK(is_refused_for(svg_nested(1) + std::string(16 << 20, ' '), "16 MiB"));
  CHECK(state_of("<svg><defs><g><path d='M0 0L9 9'/></g></defs></svg>") == ImageFacts::Blank);
  CHECK(state_of("<svg><defs><g/></defs><g><g><path d='M0 0L9 9'/></g></g></svg>") ==
        ImageFacts::Drawn);
}

TEST_CASE("a PDF's streams and what they inflate to are limited") {
  const std::string flate = "/Filter/FlateDecode";
  CHECK(state_of(test::pdf_of(deflated("0 0 m 9 9 l S"), 1, flate)) == ImageFacts::Drawn);
  CHECK(state_of(test::pdf_of("53>", 1, "/Filter/ASCIIHexDecode")) == ImageFacts::Drawn);
  CHECK(is_refused_for(test::pdf_of("q Q", 2001), "2000 streams"));
  CHECK(is_refused_for(test::pdf_of(deflated(std::string(1 << 20, '\0')), 1000, flate), "16 MiB"));
  CHECK(is_refused_for("%PDF-1.4\n1 0 obj", "damaged"));
}

TEST_CASE("a picture of another format is unread, and a text is invalid") {
  CHECK(state_of(std::string("GIF89a\x40\0\x40\0", 10)) == ImageFacts::Unread);
  CHECK(state_of("%!PS-Adobe-3.0 EPSF-3.0") == ImageFacts::Unread);
  CHECK(state_of("see my report") == ImageFacts::Invalid);
}

}  // TEST_SUITE("pictures")
