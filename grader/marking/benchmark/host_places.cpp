#include "marking/benchmark/host_places.hpp"

#include <algorithm>
#include <map>

namespace warpmark::benchmark {
namespace {

struct CopiedPiece {
  const trace::Call* copy = nullptr;
  /// `offset` is the byte offset in the device's array, and `host` is the host address.
  uint64_t offset = 0;
  uint64_t host = 0;
  bool is_pinned = false;
  /// This is the start of the host array that holds the piece, or 0 for any other buffer.
  uint64_t array = 0;

  uint64_t end() const { return offset + copy->bytes; }
  /// Returns where the host array would start if this piece were in the right place.
  uint64_t base() const { return host - offset; }
};
/// The key is the offset, and the last copy to start there wins.
using CopiedPieces = std::map<uint64_t, CopiedPiece>;

CopiedPieces copied_pieces(const Reading& reading, Section section) {
  const trace::Trace& trace = reading.trace;
  const uint64_t bytes = reading.array_bytes();
  CopiedPieces pieces;
  for (const size_t index : reading.calls[section]) {
    const trace::Call& copy = trace.calls[index];
    const uint64_t device = section == kUpload ? copy.target : copy.source;
    const uint64_t start = trace.allocations[trace.allocation_at(device)].address +
                           reading.origin * reading.element_bytes;
    if (copy.has_gaps || device < start || device + copy.bytes > start + bytes) continue;
    CopiedPiece piece{&copy, device - start, section == kUpload ? copy.source : copy.target};
    const int pinned = trace.allocation_at(piece.host);
    piece.is_pinned = pinned >= 0;
    const trace::Allocation block = piece.is_pinned
                                        ? trace.allocations[pinned]
                                        : trace::Allocation{copy.host_block, copy.host_block_bytes};
    // Both allocators and programs round sizes up.
    if (block.bytes >= bytes && block.bytes <= bytes + bytes / 1000 + 64)
      piece.array = block.address;
    pieces[piece.offset] = piece;
  }
  return pieces;
}

/// Host memory that holds the whole array contiguously in one direction is an array in both.
void add_array_of(const CopiedPieces& whole, uint64_t bytes, CopiedPieces& pieces) {
  if (whole.empty() || whole.begin()->first > 0 || whole.rbegin()->second.end() < bytes) return;
  const uint64_t base = whole.begin()->second.base();
  if (std::ranges::any_of(whole, [&](const auto& entry) { return entry.second.base() != base; }))
    return;
  for (auto& [offset, piece] : pieces) {
    if (piece.array == 0 && piece.host - base < bytes) piece.array = base;
  }
}

const CopiedPiece* overlapping_piece(const CopiedPieces& pieces) {
  std::vector<const CopiedPiece*> by_host;
  for (const auto& [offset, piece] : pieces) {
    if (piece.array != 0) by_host.push_back(&piece);
  }
  std::ranges::stable_sort(by_host, {}, &CopiedPiece::host);
  const auto pair = std::ranges::adjacent_find(by_host, [](const auto* first, const auto* second) {
    return second->host < first->host + first->copy->bytes && second->base() != first->base();
  });
  if (pair == by_host.end()) return nullptr;
  return pair[1]->base() == pair[1]->array ? pair[0] : pair[1];
}

/// Finds a piece that is downloaded to another place in its array than it was uploaded from.
std::pair<const CopiedPiece*, Section> moved_piece(const CopiedPieces& up,
                                                   const CopiedPieces& down) {
  std::map<std::pair<uint64_t, uint64_t>, uint64_t> shifts;
  for (const auto& [offset, back] : down) {
    auto entry = up.upper_bound(offset);
    if (entry != up.begin()) --entry;
    for (; entry != up.end() && entry->first < back.end(); ++entry) {
      const CopiedPiece& sent = entry->second;
      if (sent.array == 0 || back.array == 0 || sent.end() <= offset) continue;
      const uint64_t shift = back.base() - sent.base();
      if (shifts.try_emplace({sent.array, back.array}, shift).first->second == shift) continue;
      return sent.base() == sent.array ? std::pair(&back, kDownload) : std::pair(&sent, kUpload);
    }
  }
  return {nullptr, kUpload};
}

}  // namespace

std::optional<Misplacement> first_misplaced(const Reading& reading) {
  CopiedPieces up = copied_pieces(reading, kUpload);
  CopiedPieces down = copied_pieces(reading, kDownload);
  if (up.empty() || down.empty()) return std::nullopt;
  for (CopiedPieces* pieces : {&up, &down}) {
    add_array_of(up, reading.array_bytes(), *pieces);
    add_array_of(down, reading.array_bytes(), *pieces);
  }
  const CopiedPiece* sent = overlapping_piece(up);
  const CopiedPiece* back = overlapping_piece(down);
  auto [piece, section] = moved_piece(up, down);
  if (sent || back)
    std::tie(piece, section) = std::pair(sent ? sent : back, sent ? kUpload : kDownload);
  if (!piece) return std::nullopt;
  // Staging makes sense only through pinned memory, and not if the array itself is pinned.
  const bool other_is_pinned = (section == kUpload ? down : up).begin()->second.is_pinned;
  return Misplacement{section, piece->copy, piece->offset / reading.element_bytes,
                      (piece->host - piece->array) / reading.element_bytes,
                      piece->is_pinned && ((sent && back) || !other_is_pinned)};
}

}  // namespace warpmark::benchmark
