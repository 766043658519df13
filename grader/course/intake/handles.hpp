#pragma once

#include <set>
#include <string>

#include "course/intake/class_list.hpp"

/// A handle is a student's id, login or e-mail address.
namespace warpmark::intake {

/// The key ignores letter case and a number's leading zeros, which spreadsheets drop.
std::string handle_key(const std::string& handle);
std::set<std::string> handle_keys(const std::string& handle);
/// Returns the folded name in each rotation of its words, also with umlauts spelt out as in ILIAS.
std::set<std::string> name_keys(const std::string& name);

/// A mention is the text by which someone named a student, normalised once for many comparisons.
struct Mention {
  explicit Mention(const std::string& text);
  std::string as_handle;
  std::string as_name;
};

class Handles {
 public:
  explicit Handles(const HandIn& hand_in);
  bool fit(const Mention& mention) const;
  bool fit(const std::string& text) const { return fit(Mention(text)); }
  const std::vector<std::string>& spellings() const { return spellings_; }

 private:
  std::vector<std::string> spellings_;
  std::set<std::string> handles_;
  std::set<std::string> names_;
};

}  // namespace warpmark::intake
