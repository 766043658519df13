#include "authoring/relations.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "support/error.hpp"
#include "support/text.hpp"

// Keys are probed numerically, not parsed. If a key is a factor times powers of earlier answers,
// the factor must be 1, or cancel against an earlier question with the same factor.
namespace warpmark::authoring {
namespace {

using models::Quantity;

constexpr double kMostPower = 3;

bool is_near(double a, double b) { return std::abs(a - b) <= 1e-9 * std::abs(b); }

using Powers = std::map<std::string, int>;

struct PowerLaw {
  std::string question;
  Powers powers;
  double factor = 1;
};

std::optional<double> key_with(const spec::Question& question, spec::Bindings bindings,
                               const std::map<std::string, double>& factors) {
  for (const auto& [name, factor] : factors) std::get<Quantity>(bindings.at(name)).value *= factor;
  try {
    return question.key.evaluate(bindings).value;
  } catch (const UsageError&) {
    return std::nullopt;
  }
}

std::optional<PowerLaw> law_of(const spec::Question& question, const spec::Bindings& bindings) {
  const double key = question.key.evaluate(bindings).value;
  PowerLaw law{"$" + question.id, {}, key};
  for (const std::string& name : question.key.names()) {
    if (!name.starts_with('$') || law.powers.contains(name)) continue;
    if (!std::holds_alternative<Quantity>(bindings.at(name))) return std::nullopt;
    const double power =
        std::round(std::log2(key_with(question, bindings, {{name, 2}}).value_or(0) / key));
    if (!(std::abs(power) <= kMostPower)) return std::nullopt;
    for (const double factor : {0.37, 1.13, 2.0, 17.3}) {
      if (!is_near(key_with(question, bindings, {{name, factor}}).value_or(0),
                   key * std::pow(factor, power)))
        return std::nullopt;
    }
    law.powers[name] = static_cast<int>(power);
    law.factor /= std::pow(std::get<Quantity>(bindings.at(name)).value, power);
  }
  return law.powers.empty() || !std::isnormal(law.factor) ? std::nullopt : std::optional(law);
}

/// Returns "" unless the product has the question's dimension.
std::string product_of(const Powers& powers, const spec::Question& question,
                       const spec::Bindings& bindings) {
  std::string above;
  std::string below;
  for (const auto& [name, power] : powers) {
    for (int i = 0; i < std::abs(power); ++i)
      (power > 0 ? above : below) += (power < 0 ? " / " : above.empty() ? "" : " * ") + name;
  }
  const std::string text = (above.empty() ? "1" : above) + below;
  const Quantity value = spec::Expression(question.key.place(), text).evaluate(bindings);
  return value.dimension == question.unit.dimension && text != "1" ? text : "";
}

std::string relation_of(const PowerLaw& law, const std::vector<PowerLaw>& earlier,
                        const spec::Question& question, const spec::Bindings& bindings) {
  std::string text = is_near(law.factor, 1) ? product_of(law.powers, question, bindings) : "";
  for (auto other = earlier.rbegin(); text.empty() && other != earlier.rend(); ++other) {
    if (!is_near(law.factor, other->factor)) continue;
    Powers powers = law.powers;
    ++powers[other->question];
    for (const auto& [name, power] : other->powers) powers[name] -= power;
    text = product_of(powers, question, bindings);
  }
  return text;
}

/// A number in a key's text may give the answer away.
bool has_a_number(const spec::Expression& key) {
  bool is_in_a_name = false;
  for (const char c : key.text()) {
    if (is_digit(c) && !is_in_a_name) return true;
    is_in_a_name =
        is_digit(c) || is_letter(c) || c == '$' || c == '_' || (c == '.' && is_in_a_name);
  }
  return false;
}

}  // namespace

std::map<std::string, std::string> relations_of(const spec::Assignment& assignment) {
  std::map<std::string, std::string> relations;
  std::vector<PowerLaw> laws;
  // Only questions with one right value, and without assumptions or data, are added.
  spec::Bindings bindings = assignment.bindings;
  for (const spec::Part& part : assignment.parts) {
    for (const spec::Question& question : part.questions) {
      if (question.is_relation && !has_a_number(question.key))
        relations[question.id] = question.key.text();
      const auto is_bound = [&](const std::string& name) {
        return bindings.contains(name) ||
               (name[0] != '$' && bindings.contains(name.substr(0, name.find('.'))));
      };
      if (!question.also.empty() || question.round_up_step > 0 ||
          !std::ranges::all_of(question.key.names(), is_bound))
        continue;
      bindings["$" + question.id] = question.key.value(bindings);
      const auto law =
          question.kind == spec::Question::Quantity ? law_of(question, bindings) : std::nullopt;
      if (!law) continue;
      const std::string text = relation_of(*law, laws, question, bindings);
      if (!text.empty()) relations[question.id] = text;
      laws.push_back(*law);
    }
  }
  return relations;
}

}  // namespace warpmark::authoring
