#include "marking/spec/variants.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "marking/spec/loading.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace warpmark::spec {
namespace {

using models::Quantity;

constexpr size_t kTagDigits = 12;
constexpr uint64_t kMostEntries = 64;
constexpr double kMostValues = 1e15;

std::string expression_for(Quantity quantity) {
  std::string text = fmt::format("{:.15g}", quantity.value);
  const auto [second, byte, flop, cycle, joule] = quantity.dimension;
  for (const auto& [unit, exponent] :
       {std::pair("s", second), std::pair("B", byte), std::pair("FLOP", flop),
        std::pair("cycles", cycle), std::pair("J", joule)}) {
    if (exponent != 0) text += fmt::format(" * (1 {})^{}", unit, exponent);
  }
  return text;
}

std::string sort_of(const models::Value& value) {
  if (const auto* quantity = std::get_if<Quantity>(&value)) return describe(quantity->dimension);
  const auto* list = std::get_if<models::List>(&value);
  if (!list || list->items.empty()) return describe(value);
  return fmt::format("a list, each entry {}", describe(list->items.front().dimension));
}

class Pool {
 public:
  Pool(const Node& entry, const Bindings& bindings) : listed_(entry.items_of("one_of")) {
    if (entry.find("one_of")) {
      entry.only({"default", "one_of", "count", "distinct"});
      if (listed_.empty()) entry["one_of"].fail("list at least one value.");
      for (const Node& item : listed_) {
        if (sort_of(Expression(item).value(bindings)) !=
            sort_of(Expression(listed_.front()).value(bindings)))
          item.fail("the values differ in dimension. Give each its unit.");
      }
      size_ = listed_.size();
      return;
    }
    from_ = Expression(entry["from"]).evaluate(bindings);
    const double to = Expression(entry["to"]).evaluate_as(from_.dimension, bindings);
    if (entry.find("step") || from_.dimension != models::kNumber)
      step_ = Expression(entry["step"]).evaluate_as(from_.dimension, bindings);
    const double steps = std::floor((to - from_.value) / step_ + 1e-9);
    if (!(step_ > 0 && steps >= 0 && steps < kMostValues))
      entry.fail("this range holds no values. `to` is at least `from`, and `step` is positive.");
    size_ = static_cast<uint64_t>(steps) + 1;
  }

  uint64_t size() const { return size_; }

  std::string at(uint64_t index) const {
    if (!listed_.empty()) return Expression(listed_[index]).text();
    return expression_for({from_.value + static_cast<double>(index) * step_, from_.dimension});
  }

 private:
  std::vector<Node> listed_;
  Quantity from_;
  double step_ = 1;
  uint64_t size_ = 0;
};

std::string drawn(const Node& entry, const std::string& seed, const Bindings& bindings) {
  const Pool pool(entry, bindings);
  const Node* counted = entry.find("count");
  const uint64_t count = counted ? count_at(*counted, bindings) : 1;
  const bool distinct = entry.flag("distinct", false);
  if (count > (distinct ? std::min(pool.size(), kMostEntries) : kMostEntries)) {
    counted->fail(
        fmt::format("a list has at most {} entries, and if they are distinct, no more "
                    "than there are values. Ask for fewer.",
                    kMostEntries));
  }
  std::vector<uint64_t> taken;
  std::vector<std::string> texts;
  for (uint64_t turn = 0; taken.size() < count; ++turn) {
    const std::string digest = Hash().add(seed).add(std::to_string(turn)).finish();
    const uint64_t index = std::stoull(digest.substr(0, 16), nullptr, 16) % pool.size();
    if (distinct && std::ranges::count(taken, index) > 0) continue;
    taken.push_back(index);
    texts.push_back(pool.at(index));
  }
  return counted ? fmt::format("[{}]", join(texts, ", ")) : texts.front();
}

}  // namespace

Draw::Draw(const Student& given) : student(trim(given.id)) {
  if (!student.empty()) seed = Hash().add(given.secret).add(lower(student)).finish();
}

std::vector<Variant> draw_variants(const std::vector<Node>& entries, const std::string& assignment,
                                   const Draw& draw, Bindings& bindings) {
  std::vector<Variant> variants;
  for (const Node& entry : entries) {
    // Both values are always evaluated, so that a spec error shows for every student.
    const Expression usual(entry["default"]);
    const Expression own(
        entry,
        drawn(entry, Hash().add(draw.seed).add(assignment).add(entry.key()).finish(), bindings));
    const std::string usual_sort = sort_of(usual.value(bindings));
    const std::string own_sort = sort_of(own.value(bindings));
    if (usual_sort != own_sort) {
      entry["default"].fail(fmt::format(
          "the default is {}, but what is drawn is {}. Make them agree.", usual_sort, own_sort));
    }
    const Expression& chosen = draw.seed.empty() ? usual : own;
    bindings[entry.key()] = chosen.value(bindings);
    variants.push_back({entry.key(), chosen.text()});
  }
  return variants;
}

std::string tag_of(const std::vector<Variant>& variants, const Bindings& bindings) {
  if (variants.empty()) return "";
  Hash hash;
  for (const Variant& variant : variants)
    hash.add(variant.name).add(to_string(bindings.at(variant.name), 12));
  return hash.finish().substr(0, kTagDigits);
}

}  // namespace warpmark::spec
