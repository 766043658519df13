#include "gpu/ptx/module.hpp"

namespace warpmark::ptx {
namespace {

template <class T>
std::optional<T> look_up(const std::map<std::string_view, T>& table, std::string_view name) {
  const auto found = table.find(name);
  return found == table.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace

std::optional<Type> parse_type(std::string_view name) {
  static const std::map<std::string_view, Type> types{
      {"b8", {Type::Bits, 1}},      {"b16", {Type::Bits, 2}},       {"b32", {Type::Bits, 4}},
      {"b64", {Type::Bits, 8}},     {"b128", {Type::Bits, 16}},     {"u8", {Type::Unsigned, 1}},
      {"u16", {Type::Unsigned, 2}}, {"u32", {Type::Unsigned, 4}},   {"u64", {Type::Unsigned, 8}},
      {"s8", {Type::Signed, 1}},    {"s16", {Type::Signed, 2}},     {"s32", {Type::Signed, 4}},
      {"s64", {Type::Signed, 8}},   {"f16", {Type::Bits, 2}},       {"f16x2", {Type::Bits, 4}},
      {"bf16", {Type::Bits, 2}},    {"bf16x2", {Type::Bits, 4}},    {"f32", {Type::Float, 4}},
      {"f64", {Type::Float, 8}},    {"pred", {Type::Predicate, 1}}, {"u16x2", {Type::Bits, 4}},
      {"s16x2", {Type::Bits, 4}},   {"tf32", {Type::Bits, 4}},      {"e4m3x2", {Type::Bits, 2}},
      {"e5m2x2", {Type::Bits, 2}},  {"e4m3", {Type::Bits, 1}},      {"e5m2", {Type::Bits, 1}},
  };
  return look_up(types, name);
}

std::optional<Space> parse_space(std::string_view name) {
  static const std::map<std::string_view, Space> spaces{
      {"global", Space::Global},      {"const", Space::Const}, {"shared", Space::Shared},
      {"shared::cta", Space::Shared}, {"local", Space::Local}, {"param", Space::Param},
  };
  return look_up(spaces, name);
}

}  // namespace warpmark::ptx
