#include "marking/report/terminal.hpp"

#include <fmt/format.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <span>
#include <utility>

#include "marking/report/profile_wording.hpp"
#include "marking/report/wording.hpp"
#include "support/text.hpp"

namespace warpmark::report {
namespace {

using result::Finding;
using result::Status;

constexpr const char* kBold = "1";
constexpr const char* kFaint = "2";
constexpr const char* kRed = "1;31";
constexpr const char* kGreen = "32";
constexpr const char* kYellow = "1;33";
constexpr const char* kCyan = "36";
constexpr size_t kMostKernels = 12;
constexpr size_t kMostLineRemarks = 3;

const char* colour_of(Status status) {
  return std::array{kGreen, kRed, kYellow, kYellow}.at(static_cast<size_t>(status));
}
const char* sign_of(Status status) {
  return std::array{"✓", "✗", "?", "–"}.at(static_cast<size_t>(status));
}

size_t columns_of(std::string_view text) {
  return icu::UnicodeString::fromUTF8(text).countChar32();
}

class Page {
 public:
  explicit Page(Terminal terminal) : terminal_(terminal) {}

  std::string paint(const char* style, const std::string& text) const {
    return terminal_.colour ? fmt::format("\x1B[{}m{}\x1B[0m", style, text) : text;
  }

  void line(const std::string& text = "") { text_.append(text).append("\n"); }

  /// `lead` must be `indent` columns wide. The following lines are indented to match.
  void paragraph(const std::string& lead, size_t indent, const std::string& text) {
    std::string current;
    bool is_first = true;
    const auto flush = [&] {
      line((std::exchange(is_first, false) ? lead : std::string(indent, ' ')) +
           std::exchange(current, ""));
    };
    for (const std::string& word : split_words(text)) {
      if (!current.empty() && indent + columns_of(current) + 1 + columns_of(word) > terminal_.width)
        flush();
      current.append(current.empty() ? "" : " ").append(word);
    }
    flush();
  }

  void finding(const Finding& finding, Status status) {
    std::string cost;
    if (finding.credits > 0)
      cost = status == Status::Failed ? fmt::format("  −{:g}", finding.credits)
                                      : fmt::format("  {:g} undecided", finding.credits);
    line();
    line("  " +
         paint(colour_of(status), fmt::format("{} {}{}", sign_of(status), finding.code, cost)));
    paragraph("    ", 4, finding.message);
    for (const auto& [place, source] : places_of(finding))
      line("    " + paint(kCyan, place) + (source.empty() ? "" : " │ " + source));
    for (const auto& [name, text] : evidence_of(finding)) paragraph(label(name), 14, text);
    for (const std::string& row : finding.map)
      line(label(&row == finding.map.data() ? "map" : "") + row);
    if (!finding.pictures.empty())
      line(label("pictures") + "--html FILE shows the expected one, yours and their difference.");
    for (const auto& [name, command] : commands_of(finding)) line(label(name) + command);
  }

  void findings(const std::vector<Finding>& list, Status status) {
    for (const Finding& each : list) finding(each, status);
  }

  void notes(const std::vector<Finding>& list, bool after_findings) {
    if (!list.empty() && after_findings) line();
    for (const Finding& note : list)
      paragraph(paint(kFaint, "  note  "), 8,
                (note.file.empty() ? "" : place_of(note) + ": ") + note_text(note));
  }

  void heading(const std::string& left, const char* style, const std::string& right) {
    const size_t used = columns_of(left) + columns_of(right);
    const size_t width = std::min<size_t>(terminal_.width, 76);
    line(paint(kBold, left) + std::string(used + 2 < width ? width - used : 2, ' ') +
         paint(style, right));
  }

  std::string text() && { return std::move(text_); }

 private:
  std::string label(const std::string& name) const {
    return paint(kFaint, fmt::format("    {:<10}", name));
  }

  Terminal terminal_;
  std::string text_;
};

void write_part(Page& page, const result::Part& part, bool is_self_check = false) {
  const Status status = part.status();
  const std::string state = !is_decided(status) ? fmt::format("{}  ", name_of(status)) : "";
  page.heading(fmt::format("Part {}  {}", part.id, part.title), colour_of(status),
               is_self_check ? self_check_text({part})
                             : state + score_text(part.score(), part.max_score, part.pending()));
  size_t id_width = 0;
  for (const result::Item& item : part.items) id_width = std::max(id_width, columns_of(item.id));
  const bool nothing_given = std::ranges::all_of(
      part.items, [](const result::Item& item) { return item.remark == "no answer"; });
  for (const result::Item& item : part.items) {
    if (nothing_given) break;
    const bool is_only_there = is_self_check && item.status == Status::Passed;
    page.line(
        fmt::format("  {} {:<{}}  {}",
                    is_only_there ? "·" : page.paint(colour_of(item.status), sign_of(item.status)),
                    item.id, id_width, page.paint(kFaint, item.remark)));
  }
  page.findings(part.findings, Status::Failed);
  page.findings(part.reviews, Status::Review);
  page.findings(part.not_run, Status::NotRun);
  page.notes(part.notes, status != Status::Passed);
  page.line();
}

constexpr size_t kMostRanges = 12;

void write_kernel(Page& page, const result::RunResult& result, const KernelSummary& kernel) {
  page.line();
  page.line(
      fmt::format("  {}  {}", page.paint(kCyan, launch_text(*kernel.longest)), times_text(kernel)));
  const trace::Profile& profile = *kernel.profile;
  if (profile.is_routine) page.paragraph("    ", 4, routine_text(profile));
  if (profile.counters.instructions == 0) return;
  page.paragraph("    ", 4, diagnosis_text(result, profile));
  for (const trace::LineProfile* line : wasteful_lines(profile, kMostLineRemarks))
    page.paragraph(
        "    ", 4,
        fmt::format("{}: {}", place_of(line->where), join(remarks_on(line->counters), " ")));
}

void write_kernels(Page& page, const result::RunResult& result) {
  const std::vector<KernelSummary> kernels = summarize_kernels(result, kMostKernels);
  uint64_t others = result.launches.size();
  for (const KernelSummary& kernel : kernels) {
    write_kernel(page, result, kernel);
    others -= kernel.launches;
  }
  if (others > 0)
    page.line(fmt::format("  and {}; --json lists all",
                          counted(others, "other launch", "other launches")));
}

}  // namespace

std::string to_text(const result::Result& result, Terminal terminal) {
  Page page(terminal);
  page.line(
      page.paint(kFaint, fmt::format("{}: {}{}", result.assignment, result.title,
                                     result.submission.empty() ? "" : " · " + result.submission)));
  page.line();
  for (const result::Part& part : result.parts) write_part(page, part, result.is_self_check);
  if (result.is_self_check) {
    page.heading("Self-check", colour_of(result.status()), self_check_text(result.parts));
    page.paragraph("", 0, kNoMark);
    return std::move(page).text();
  }
  page.heading("Total", colour_of(result.status()),
               score_text(result.score(), result.max_score(), result.pending()));
  return std::move(page).text();
}

std::string to_text(const result::Part& part, Terminal terminal) {
  Page page(terminal);
  write_part(page, part);
  return std::move(page).text();
}

std::string to_text(const result::RunResult& result, Terminal terminal) {
  Page page(terminal);
  page.heading(origin_text(result), colour_of(result.status()), verdict_text(result));
  write_kernels(page, result);
  if (!result.ranges.empty()) page.line();
  for (const result::NamedRange& range :
       std::span(result.ranges).first(std::min(result.ranges.size(), kMostRanges)))
    page.line(fmt::format("  Range {}  {}", page.paint(kCyan, range.name), range_text(range)));
  page.findings(result.findings, Status::Failed);
  page.findings(result.not_run, Status::NotRun);
  page.notes(result.notes, result.status() != Status::Passed || !result.launches.empty());
  return std::move(page).text();
}

std::string to_text(const std::vector<Finding>& findings, Terminal terminal) {
  Page page(terminal);
  for (Finding finding : findings) {
    finding.credits = 0;
    page.finding(finding, Status::Failed);
  }
  return std::move(page).text();
}

std::string to_text(const std::vector<result::SolvedPart>& parts, Terminal terminal) {
  Page page(terminal);
  for (const result::SolvedPart& part : parts) {
    page.line(page.paint(kBold, fmt::format("Part {}  {}", part.id, part.title)));
    for (const result::Solution& solution : part.solutions) {
      page.line();
      page.line(fmt::format("  {}  {}", page.paint(kCyan, solution.id), solution.title));
      for (const std::string& step : solution.steps) {
        // A solution without an answer is a code listing, so its lines are not wrapped.
        solution.answer.empty() ? page.line(step.empty() ? "" : "      " + step)
                                : page.paragraph("      ", 6, step);
      }
      if (!solution.answer.empty())
        page.line("      " + page.paint(kGreen, "→ " + solution.answer));
    }
    page.line();
  }
  return std::move(page).text();
}

}  // namespace warpmark::report
