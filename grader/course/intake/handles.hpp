#pragma once

#include <set>
#include <string>

#include "course/intake/class_list.hpp"

/// The ways to name a student: by id, login, address or name.
namespace warpmark::intake {

/// Without letter case, and without the zeros in front of a number, which spreadsheets drop.
std::string handle_key(const std::string& handle);
/// The key of an address, and that of its part before the @.
std::set<std::string> handle_keys(const std::string& handle);
/// As folded() gives them, in any order of the words, and with umlauts spelt out as ILIAS does.
std::set<std::string> name_keys(const std::string& name);

/// What someone typed to name a student, made ready to be compared with many.
struct Mention {
  explicit Mention(const std::string& text);
  std::string as_handle;
  std::string as_name;
};

/// All that a submission and its members are called.
class Handles {
 public:
  explicit Handles(const HandIn& hand_in);
  bool fit(const Mention& mention) const;
  bool fit(const std::string& text) const { return fit(Mention(text)); }
  /// As they were written, for suggestions.
  const std::vector<std::string>& spellings() const { return spellings_; }

 private:
  std::vector<std::string> spellings_;
  std::set<std::string> handles_;
  std::set<std::string> names_;
};

}  // namespace warpmark::intake
