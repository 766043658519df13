#include <cmark-gfm-extension_api.h>
#include <cmark-gfm.h>

#include <regex>

#include "service/site/student/handout.hpp"
#include "support/text.hpp"

// The header that declares this includes a file that conda-forge's package lacks.
extern "C" void cmark_gfm_core_extensions_ensure_registered();

namespace warpmark::site {
namespace {

/// Returns the end of the formula that starts here, or 0. As in Pandoc, "$5 and $6" is none.
size_t end_of_formula(const std::string& text, size_t at) {
  const size_t paragraph_end = text.find("\n\n", at);
  if (text.compare(at, 2, "$$") == 0) {
    const size_t end = text.find("$$", at + 2);
    return end < paragraph_end ? end + 2 : 0;
  }
  const size_t end = text.find_first_of("$`", at + 1);
  const auto is_blank = [&](size_t i) { return contains(" \n", text.substr(i, 1)); };
  return end < paragraph_end && text[end] == '$' && !is_blank(at + 1) && !is_blank(end - 1) &&
                 !is_digit(text[end + 1])
             ? end + 1
             : 0;
}

/// Markdown would take a formula's stars and backslashes, so each formula becomes a code span,
/// which the page's script typesets.
std::string with_formulas_as_code(const std::string& text) {
  std::string guarded;
  for (size_t at = 0; at < text.size();) {
    size_t end = at + (text[at] == '\\' ? 2 : 1);
    const bool starts_line = at == 0 || text[at - 1] == '\n';
    if (text[at] == '`' || (starts_line && text.compare(at, 3, "~~~") == 0)) {
      const std::string fence = text.substr(at, text.find_first_not_of(text[at], at) - at);
      const size_t closing = text.find(fence, at + fence.size());
      end = (closing == std::string::npos ? at : closing) + fence.size();
    } else if (const size_t formula_end = text[at] == '$' ? end_of_formula(text, at) : 0) {
      guarded += "`" + replace_all(text.substr(at, formula_end - at), "\n", " ") + "`";
      at = formula_end;
      continue;
    }
    guarded += text.substr(at, end - at);
    at = end;
  }
  return guarded;
}

/// The page has the only heading of the first level.
void fit_into_page(cmark_node* document, const std::string& base) {
  if (cmark_node* first = cmark_node_first_child(document);
      first && cmark_node_get_heading_level(first) == 1)
    cmark_node_free(first);
  const std::unique_ptr<cmark_iter, void (*)(cmark_iter*)> walk(cmark_iter_new(document),
                                                                cmark_iter_free);
  for (cmark_event_type event{}; (event = cmark_iter_next(walk.get())) != CMARK_EVENT_DONE;) {
    cmark_node* node = cmark_iter_get_node(walk.get());
    if (cmark_node_get_heading_level(node) == 1) cmark_node_set_heading_level(node, 2);
    const char* address = event == CMARK_EVENT_ENTER ? cmark_node_get_url(node) : nullptr;
    if (address && !contains(address, ":") && !contains("/#", {address, 1}))
      cmark_node_set_url(node, (base + address).c_str());
  }
}

/// Markdown demands a heading for each column, but an empty one would mislead a screen reader.
std::string without_empty_headings(const std::string& html) {
  static const std::regex kHeading(R"(<th( align="\w{1,6}")?></th>)");
  static const std::regex kRow(R"(<thead>\n<tr>\n(<td></td>\n){1,50}</tr>\n</thead>\n)");
  return std::regex_replace(std::regex_replace(html, kHeading, "<td></td>"), kRow, "");
}

}  // namespace

std::string html_of_markdown(const std::string& text, const std::string& base) {
  // The extensions keep global state, so one text is parsed at a time.
  static std::mutex one_at_a_time;
  const std::lock_guard held(one_at_a_time);
  cmark_gfm_core_extensions_ensure_registered();
  const std::unique_ptr<cmark_parser, void (*)(cmark_parser*)> parser(
      cmark_parser_new(CMARK_OPT_VALIDATE_UTF8), cmark_parser_free);
  for (const char* name : {"table", "strikethrough", "autolink"})
    cmark_parser_attach_syntax_extension(parser.get(), cmark_find_syntax_extension(name));
  const std::string guarded = with_formulas_as_code(decode_text(text));
  cmark_parser_feed(parser.get(), guarded.data(), guarded.size());
  const std::unique_ptr<cmark_node, void (*)(cmark_node*)> document(
      cmark_parser_finish(parser.get()), cmark_node_free);
  fit_into_page(document.get(), base);
  const std::unique_ptr<char, void (*)(void*)> html(
      cmark_render_html(document.get(), CMARK_OPT_DEFAULT,
                        cmark_parser_get_syntax_extensions(parser.get())),
      std::free);
  return without_empty_headings(html.get());
}

}  // namespace warpmark::site
