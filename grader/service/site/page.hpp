#pragma once

#include "marking/report/markup.hpp"
#include "service/site/visit.hpp"

namespace warpmark::site {

/// A Page is written inside the site's frame. Like any Markup, it escapes all text.
class Page : public report::Markup {
 public:
  enum Width { Narrow, Wide };

  Page(const Visit& visit, const std::string& title, Width width = Narrow);
  /// These two add the assignment's title and tabs. `tab` is the page's own name in the path.
  static Page for_student(const Visit& visit, const std::string& tab, Width width = Narrow);
  static Page for_staff(const Visit& visit, const std::string& tab, Width width = Narrow);

  Response reply(int status = 200);

  Page& div(const char* style);
  Page& paragraph(const std::string& words, const char* style = "");
  /// The style is "good", "open" or "bad".
  Page& notice(const std::string& words, const char* style);
  Page& badge(const std::string& words, const std::string& style = "");
  Page& link(const std::string& address, const std::string& words, const char* style = "");
  /// The page's script rewrites the time into the reader's own zone.
  Page& time(term::Instant instant);
  /// Opens a section under a heading.
  Page& card(const std::string& heading);

  /// Opens a table and its body, which end_table() closes. A heading that starts with '#' is for
  /// numbers.
  Page& table(std::initializer_list<std::string> headings);
  Page& end_table();
  Page& cell(const std::string& words);
  Page& number(const std::string& words);

  /// Opens a form that posts to `action`.
  Page& form(const std::string& action, const char* style = "");
  Page& hidden(const char* name, const std::string& value);
  Page& input(const std::string& label, const char* name, const std::string& value = "",
              const std::string& hint = "", const char* type = "text");
  Page& text_area(const std::string& label, const char* name, const std::string& value = "",
                  int rows = 3, const char* style = "");
  Page& select(const std::string& label, const char* name,
               const std::vector<std::pair<std::string, std::string>>& options,
               const std::string& chosen = "");
  Page& checkbox(const std::string& label, const char* name, const std::string& value,
                 bool is_checked);
  /// A button sends its `action` along with the form.
  Page& button(const std::string& label, const char* style = "", const std::string& action = "");
  /// Writes a form that has only hidden fields and a button.
  Page& action(const std::string& address, const std::string& label,
               const http::Fields& fields = {}, const char* style = "");

 private:
  void tabs(const std::string& base, const std::vector<std::pair<std::string, std::string>>& pages,
            const std::string& current);

  const Visit& visit_;
  std::string nonce_;
};

/// Returns "7.5 / 10".
std::string out_of(Credits score, Credits most);
bool grades_speed(const Visit& visit);

}  // namespace warpmark::site
