#include "support/encoding.hpp"

#include <doctest/doctest.h>

#include "submission/names.hpp"
#include "support/text.hpp"

TEST_SUITE("encoding") {

using namespace warpmark;

namespace {

/// Each code point as `width` bytes.
std::string widened(std::u32string_view text, int width, bool is_big_endian) {
  std::string bytes;
  for (const char32_t point : text) {
    for (int i = 0; i < width; ++i)
      bytes += static_cast<char>(point >> (8 * (is_big_endian ? width - 1 - i : i)));
  }
  return bytes;
}

}  // namespace

TEST_CASE("valid UTF-8 stays as it is, but for its mark and its line ends") {
  for (const std::string text : {"", "a", "µ", "2 × 3 µs", "Иван, 山田, 😀", "+/v8 ü", "Ã¼"})
    CHECK(decode_text(text) == text);
  const std::string padded("1a: 14.8 µs\n\0\0", 15);
  CHECK(decode_text(padded) == padded);
  CHECK(decode_text("\uFEFFa\r\nb\rc\n") == "a\nb\nc\n");
}

TEST_CASE("a few letters and signs beyond ASCII are Windows-1252") {
  CHECK(decode_text("\xB5") == "µ");
  CHECK(decode_text("1,Jos\xE9") == "1,José");
  CHECK(decode_text("2a: 14.8 \xB5s\r\n") == "2a: 14.8 µs\n");
  CHECK(decode_text("3b: 32 \xD7 32") == "3b: 32 × 32");
  CHECK(decode_text("1,J\xFCrgen M\xFCller") == "1,Jürgen Müller");
  CHECK(decode_text("1\xA0"
                    "024;5 \x96 3 \x80") == "1\u00A0024;5 – 3 €");
  CHECK(decode_text("Zo\xEB;Jos\xE9 Garc\xED"
                    "a;S\xF8ren \xC5"
                    "berg;Gr\xF6\xDF"
                    "e;3 \xB5s") == "Zoë;José García;Søren Åberg;Größe;3 µs");
}

TEST_CASE("UTF-16 and UTF-32 are read in either order, with and without a mark") {
  for (const int width : {2, 4}) {
    for (const bool is_big_endian : {false, true}) {
      CAPTURE(width);
      CAPTURE(is_big_endian);
      CHECK(decode_text(widened(U"1a: 5\r\n", width, is_big_endian)) == "1a: 5\n");
      CHECK(decode_text(widened(U"id;name\n1;Иван µ", width, is_big_endian)) ==
            "id;name\n1;Иван µ");
      CHECK(decode_text(widened(U"\uFEFF姓名", width, is_big_endian)) == "姓名");
    }
  }
}

TEST_CASE("the code pages of other scripts are told among code and numbers") {
  const std::string code = "for (int i = 0; i < n; ++i) out[i] = 2 * in[i];  // the result: ";
  CHECK(decode_text(code + "\310\342\340\355\356\342 \310\342\340\355, \317\345\362"
                           "\360\356\342\340 \314\340\360\350\377") ==
        code + "Иванов Иван, Петрова Мария");
  CHECK(decode_text(code + "\203\201\203\202\203\212\202\314\221\321\210\346\225\235\202\252"
                           "\214\300\202\347\202\352\202\304\202\242\202\351") ==
        code + "メモリの帯域幅が限られている");
  CHECK(decode_text(code + "\322\362\316\252\304\332\264\346\265\304\264\370\277\355\312\307"
                           "\323\320\317\336\265\304\243\254\313\371\322\324\262\273\304\334"
                           "\270\374\277\354") == code + "因为内存的带宽是有限的，所以不能更快");
  CHECK(decode_text(code + "\243ukasz Wa\263\352sa, P"
                           "awe\263 Wi\234niewski,"
                           " D\271browski") == code + "Łukasz Wałęsa, Paweł Wiśniewski, Dąbrowski");
}

TEST_CASE("names lose their case and accents, and keep their script") {
  CHECK(join(submission::plain_words("O'Néil, ZOË"), " ") == "o neil zoe");
  CHECK(submission::folded("Straße ﬁn Ｂ２") == "strassefinb2");
  CHECK(submission::folded("김민준 Иван") == "김민준иван");
  CHECK(submission::composed("Zoe\u0308", "CP437") == "Zoë");
  CHECK(submission::composed("Zo\x89", "CP437") == "Zoë");
}

TEST_CASE("printable text has no controls and no broken characters") {
  CHECK(printable("a\x1B[0m\xC2\x85\xFF\uFFFFµ\t😀\r\n") == "a\uFFFD[0m\uFFFD\uFFFD\uFFFDµ\t😀\n");
  CHECK(printable("µµµ", 3) == "µµ …");
}

}  // TEST_SUITE("encoding")
