#pragma once

#include "service/site/page.hpp"
#include "service/term/marks/decisions.hpp"

/// Addresses name a hand-in by an alias, so that they do not undo the hiding of names.
namespace warpmark::site {

/// Returns the unit's id after settling it. Throws a 404.
std::string unit_behind(const Visit& visit, const std::string& alias);
bool hides_names(const Visit& visit);
std::string shown_name(const Visit& visit, const std::string& alias, const std::string& id,
                       const std::string& name);
std::string marking_address(const Visit& visit, const std::string& question,
                            const std::string& alias = "");
/// Returns "1a: The peak rate", "Part 4: The program" or "Late penalty".
std::string title_of_question(const Visit& visit, const result::ClassResult& heading,
                              const std::string& question);
std::vector<std::string> in_spec_order(const result::ClassResult& heading,
                                       std::vector<std::string> questions);

/// Shows one of the work's files, with the findings and comments on its lines, and tabs for the
/// rest. `here` is the page's address without a file.
void write_files(Page& page, const Visit& visit, const term::Marked& marked,
                 const std::string& alias, const std::string& part, std::string chosen,
                 const std::string& here);

/// Lists decisions, newest first. An empty question selects all.
void write_history(Page& page, const Visit& visit, const std::vector<gradebook::Override>& log,
                   const std::string& question);
void write_status(Page& page, const std::string& status, std::optional<int64_t> score,
                  Credits most);

/// A long list is shown a hundred rows at a time, under a search field.
class Pager {
 public:
  Pager(Page& page, const Visit& visit);
  /// Counts a row that has this text, and returns true if it is on the page.
  bool shows(const std::string& text);
  void finish();

 private:
  Page& page_;
  const Visit& visit_;
  std::string wanted_;
  int64_t first_;
  int64_t count_ = 0;
};

}  // namespace warpmark::site
