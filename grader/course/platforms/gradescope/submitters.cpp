#include "course/platforms/gradescope/submitters.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

namespace warpmark::platforms {
namespace {

std::string text_in(const nlohmann::json& user, const char* key) {
  if (!user.contains(key) || user[key].is_null()) return "";
  return user[key].is_string() ? user[key].get<std::string>() : user[key].dump();
}

}  // namespace

std::vector<intake::Person> gradescope_submitters(const fs::path& metadata) {
  std::vector<intake::Person> people;
  if (!fs::exists(metadata)) return people;
  const nlohmann::json facts = nlohmann::json::parse(read_file(metadata));
  for (const nlohmann::json& user : facts.value("users", nlohmann::json())) {
    // `sid` is used because `id` is Gradescope's internal number, which no handout was made for.
    intake::Person& person = people.emplace_back(
        intake::Person{text_in(user, "sid"), text_in(user, "name"), text_in(user, "email")});
    if (person.id.empty()) person.id = person.email;
  }
  std::ranges::stable_sort(people, {}, &intake::Person::id);
  return people;
}

}  // namespace warpmark::platforms
