#include "course/intake/handles.hpp"

#include <algorithm>

#include "course/intake/hand_in_fields.hpp"
#include "course/intake/origin.hpp"
#include "submission/names.hpp"
#include "support/text.hpp"

namespace warpmark::intake {

std::string handle_key(const std::string& handle) {
  if (!is_whole_number(handle)) return lower(handle);
  return handle.substr(std::min(handle.find_first_not_of('0'), handle.size() - 1));
}

std::set<std::string> handle_keys(const std::string& handle) {
  return {handle_key(handle), handle_key(handle.substr(0, handle.find('@')))};
}

std::set<std::string> name_keys(const std::string& name) {
  std::string spelt = name;
  for (const char* pair : {"ä=ae", "ö=oe", "ü=ue", "Ä=ae", "Ö=oe", "Ü=ue"})
    spelt = replace_all(spelt, split(pair, '=')[0], split(pair, '=')[1]);
  std::set<std::string> keys;
  for (const std::string& form : {name, spelt}) {
    std::vector<std::string> words = submission::plain_words(form);
    for (size_t turn = 0; turn < words.size(); ++turn) {
      keys.insert(join(words, ""));
      std::rotate(words.begin(), words.begin() + 1, words.end());
    }
  }
  return keys;
}

Mention::Mention(const std::string& text)
    : as_handle(handle_key(text)), as_name(submission::folded(text)) {}

Handles::Handles(const HandIn& hand_in) : spellings_{hand_in.id} {
  submission::Names names{hand_in.name};
  for (const Person& member : hand_in.members) {
    spellings_.push_back(member.id);
    names.push_back(member.name);
  }
  for (const Person& member : original_members(hand_in)) spellings_.push_back(member.email);
  if (const auto known = hand_in.fields.find(kHandles); known != hand_in.fields.end())
    std::ranges::copy(split(known->second, '\n'), std::back_inserter(spellings_));
  for (const std::string& handle : spellings_) handles_.merge(handle_keys(handle));
  for (const std::string& name : names) {
    // A name that is also an id is not matched loosely, since "1-2" must not equal "21".
    if (std::ranges::count(spellings_, name) > 0) continue;
    spellings_.push_back(name);
    if (std::ranges::any_of(name, is_digit)) {
      handles_.insert(handle_key(name));
    } else {
      names_.merge(name_keys(name));
    }
  }
  std::erase(spellings_, "");
  handles_.erase("");
}

bool Handles::fit(const Mention& mention) const {
  return handles_.contains(mention.as_handle) || names_.contains(mention.as_name);
}

}  // namespace warpmark::intake
