#pragma once

#include <array>
#include <initializer_list>
#include <string_view>
#include <type_traits>
#include <utility>

#include "gpu/vgpu/rows/table.hpp"
#include "gpu/vgpu/run/state.hpp"
#include "gpu/vgpu/versions.hpp"

/// Turns a function of one thread's values into a row that computes a whole warp.
namespace warpmark::vgpu {

using u8 = uint8_t;
using u16 = uint16_t;
using u32 = uint32_t;
using u64 = uint64_t;
using s8 = int8_t;
using s16 = int16_t;
using s32 = int32_t;
using s64 = int64_t;

template <class T>
inline constexpr unsigned kBits = sizeof(T) * 8;

template <class T>
using Stored =
    std::conditional_t<(sizeof(T) < 4), std::conditional_t<std::is_signed_v<T>, s32, u32>, T>;

template <class T>
constexpr ptx::Type type_of() {
  if constexpr (std::is_same_v<T, bool>) return {ptx::Type::Predicate, 1};
  if constexpr (std::is_floating_point_v<T>) return {ptx::Type::Float, sizeof(T)};
  return {std::is_signed_v<T> ? ptx::Type::Signed : ptx::Type::Unsigned, sizeof(T)};
}

template <class T>
constexpr std::string_view suffix(bool as_bits = false) {
  using Names = std::array<std::string_view, 4>;
  constexpr size_t size = std::countr_zero(sizeof(T));
  if (as_bits) return Names{".b8", ".b16", ".b32", ".b64"}[size];
  if (std::is_floating_point_v<T>) return Names{"", "", ".f32", ".f64"}[size];
  return std::is_signed_v<T> ? Names{".s8", ".s16", ".s32", ".s64"}[size]
                             : Names{".u8", ".u16", ".u32", ".u64"}[size];
}

template <class T>
struct Argument : Cursor<const Stored<T>> {
  using Cursor<const Stored<T>>::Cursor;
  T operator[](unsigned lane) const { return static_cast<T>(this->get()[lane]); }
};

template <>
struct Argument<bool> : Cursor<const Mask> {
  using Cursor::Cursor;
  bool operator[](unsigned lane) const { return (*get() & kLaneBits[lane]) != 0; }
};

void keep_active_lanes(Warp& warp, Slot slot, Mask active, unsigned width);

template <class Result, class Compute>
void write_lanes(Warp& warp, Slot slot, Mask active, Compute compute) {
  if constexpr (std::is_same_v<Result, bool>) {
    warp.set_predicate(slot, lanes_where(compute), active);
  } else {
    const bool everyone = active == warp.alive;
    auto* const results = warp.lanes<Stored<Result>>(everyone ? slot : kScratchSlot);
    WARPMARK_INDEPENDENT_LANES
    for (unsigned lane = 0; lane < kLanes; ++lane)
      results[lane] = +static_cast<Result>(compute(lane));
    if (!everyone) keep_active_lanes(warp, slot, active, sizeof(Stored<Result>));
  }
}

template <class F, class Result, class... Arguments>
void compute_gang(Warp& first, Slot slot, Mask active, Argument<Arguments>... values) {
  constexpr bool kIsFlag = std::is_same_v<Result, bool>;
  const bool is_blended = !kIsFlag && active != first.alive;
  Cursor<Stored<Result>> results(first, is_blended ? kScratchSlot : slot);
  uint32_t left = first.gang_size;
  do {
    const auto compute = [=](unsigned lane) { return F{}(values[lane]...); };
    if constexpr (kIsFlag) {
      *results.get() = (*results.get() & ~active) | (lanes_where(compute) & active);
    } else {
      WARPMARK_INDEPENDENT_LANES
      for (unsigned lane = 0; lane < kLanes; ++lane)
        results.get()[lane] = +static_cast<Result>(compute(lane));
    }
    results.advance();
    (values.advance(), ...);
  } while (--left > 0);
  if (is_blended) keep_active_lanes(first, slot, active, sizeof(Stored<Result>));
}

/// Every lane is computed, active or not, so F must be safe on any bits.
template <class F, class Result, class... Arguments>
void lanewise(Warp& first, const Op& op, Mask active) {
  [&]<size_t... I>(std::index_sequence<I...>) {
    compute_gang<F, Result, Arguments...>(first, op.slots[0], active,
                                          Argument<Arguments>(first, op.slots[1 + I])...);
  }
  (std::index_sequence_for<Arguments...>{});
}

template <class T>
inline constexpr bool kIsWordOrFlag = sizeof(T) >= 4 || std::is_same_v<T, bool>;

template <class F, class... Operands>
Handler handler_of() {
  if constexpr ((kIsWordOrFlag<Operands> && ...)) {
    return Versions<lanewise<F, Operands...>>::widest();
  } else {
    return Versions<lanewise<F, Operands...>>::vectorized();
  }
}

void add_row(RowTable& table, std::string_view stem, std::string_view suffix, Handler run,
             std::initializer_list<ptx::Type> operands, Unit unit, bool takes_gangs = false);

/// Adds rows that share a type suffix and a unit. Operand types are deduced from each function.
struct Rows {
  RowTable& table;
  std::string_view type;
  Unit unit = Unit::Integer;

  template <class F>
  void operator()(std::string_view stem, F /*function*/) const {
    add<F>(stem, &F::operator());
  }

 private:
  template <class F, class Result, class... Arguments>
  void add(std::string_view stem, Result (F::* /*call*/)(Arguments...) const) const {
    add_row(table, stem, type, handler_of<F, Result, Arguments...>(),
            {type_of<Result>(), type_of<Arguments>()...}, unit, true);
  }
};

}  // namespace warpmark::vgpu
