#include "ptx_mutations.hpp"

#include <array>
#include <vector>

#include "gpu/vgpu/decode/decode.hpp"
#include "gpu/vgpu/launch/launcher.hpp"
#include "support/random.hpp"
#include "support/text.hpp"

namespace warpmark::test {
namespace {

constexpr auto kExtremes =
    std::to_array<std::string_view>({"0",          "1",          "-1",
                                     "3",          "32",         "4096",
                                     "0x7FFFFFFF", "0x80000000", "0xFFFFFFFFFFFFFFFF",
                                     "0f7FC00000", "_",          "{}",
                                     "()",         "[0]",        "!",
                                     "|",          ";",          "@",
                                     ".b8",        ".s16",       ".b64",
                                     ".b128",      ".f64",       ".f16x2",
                                     ".pred",      ".v4",        ".local",
                                     ".shared",    ".param",     ".volatile",
                                     "%clock",     "k"});

/// Names, modifiers, numbers and marks, each with the blanks after it.
std::vector<std::string_view> words_of(std::string_view text) {
  const auto is_inner = [](char c) { return is_letter(c) || is_digit(c) || c == '_' || c == '$'; };
  std::vector<std::string_view> words;
  while (!text.empty()) {
    size_t length = 1;
    const bool is_word = is_inner(text[0]) || text[0] == '.' || text[0] == '%';
    while (is_word && length < text.size() && is_inner(text[length])) ++length;
    while (length < text.size() && text[length] <= ' ') ++length;
    words.push_back(text.substr(0, length));
    text.remove_prefix(length);
  }
  return words;
}

}  // namespace

std::string mutated(std::string_view ptx, uint64_t seed) {
  std::vector<std::string_view> words = words_of(ptx);
  const auto below = [&](size_t limit) { return (seed = scramble(seed)) % limit; };
  const auto like = [&](std::string_view word) {
    // A word of the same sort gets past the parser more often.
    std::string_view other = words[below(words.size())];
    const auto sort_of = [](std::string_view w) {
      return w.empty() ? ' ' : is_letter(w[0]) ? 'a' : is_digit(w[0]) ? '0' : w[0];
    };
    for (int tries = 0; tries < 100 && sort_of(other) != sort_of(word); ++tries)
      other = words[below(words.size())];
    return other;
  };
  for (size_t changes = 1 + below(3); changes > 0; --changes) {
    const size_t at = below(words.size());
    switch (below(8)) {
      case 0: words[at] = ""; break;
      case 1: words[at] = words[below(words.size())]; break;
      case 2:
      case 3: words[at] = kExtremes.at(below(kExtremes.size())); break;
      default: words[at] = like(words[at]);
    }
  }
  std::string text;
  for (const std::string_view word : words) text += word;
  return text;
}

Attempt try_to_run(const std::string& ptx) {
  try {
    vgpu::Memory memory(-1, true);
    const uint64_t address = memory.allocate(trace::MemoryKind::Device, 4096)->address;
    const vgpu::Image image({ptx}, memory, "/");
    const vgpu::FunctionSymbol* symbol = image.function("k");
    if (!symbol || !symbol->function->is_kernel) return {"no kernel"};
    const vgpu::Kernel kernel = vgpu::decode_kernel(image, *symbol);
    vgpu::Grid grid{&kernel, {2, 1, 1}, {40, 1, 1}, 64};
    while (grid.parameters.size() < kernel.parameter_bytes)
      grid.parameters.append(reinterpret_cast<const char*>(&address), sizeof address);
    grid.parameters.resize(kernel.parameter_bytes);
    grid.resident_blocks = 2;
    return {"", vgpu::Launcher(memory, true, 1).run(grid, {20'000, 20'000}).execution.output};
  } catch (const ptx::Unsupported& problem) {
    return {problem.what()};
  } catch (const vgpu::HostMemoryShort&) {
    return {"too little memory"};
  }
}

}  // namespace warpmark::test
