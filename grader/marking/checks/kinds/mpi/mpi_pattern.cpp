#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "marking/checks/mpi/judging.hpp"
#include "marking/checks/mpi/rounds.hpp"
#include "support/text.hpp"

namespace warpmark::checks::mpi_pattern_kind {
namespace {

using mpi::Operation;
using mpi::Section;
using Names = std::vector<std::string>;

/// The slack absorbs rounding, since limits are computed in floating point.
constexpr double kSlack = 1e-6;
constexpr size_t kMostRoundsShown = 12;

bool are_neighbours(const std::string& network, int size, int a, int b) {
  if (a >= size || b >= size) return false;
  if (network == "hypercube") return std::has_single_bit(static_cast<unsigned>(a ^ b));
  return std::abs(a - b) == 1 || (network == "ring" && a != b && std::abs(a - b) == size - 1);
}

std::string name_in(const std::string& network, int size, int rank) {
  if (network != "hypercube") return std::to_string(rank);
  return fmt::format("{0} ({0:0{1}b})", rank, std::bit_width(static_cast<unsigned>(size - 1)));
}

bool is_collective(const mpi::Call& call) { return call.family == "collectives"; }

class Pattern {
 public:
  explicit Pattern(const Setup& setup)
      : network_(setup.node.text_or("network", "")),
        rounds_(setup, "most_rounds", models::kNumber),
        messages_(setup, "most_messages", models::kNumber),
        bytes_(setup, "most_bytes", models::kBytes),
        least_bytes_(setup, "least_bytes", models::kBytes) {}

  void operator()(const Trial& trial, const Section& section,
                  std::vector<Observation>& found) const {
    if (!section.is_whole()) return;
    std::vector<const Operation*> sends;
    double bytes = 0;
    for (const Operation& each : section.operations) {
      if (!each.is_send() || each.peer == each.rank || each.fate == Operation::Cancelled) continue;
      sends.push_back(&each);
      bytes += static_cast<double>(each.bytes);
    }
    // A wrong algorithm breaks several limits at once, so only the first is reported.
    Names causes = mpi::root_cause_codes();
    const size_t before = found.size();
    const auto add = [&](const char* code, std::optional<Observation> observation) {
      if (observation && found.size() == before) {
        observation->code = code;
        observation->follows_from = causes;
        found.push_back(*observation);
      }
      causes.emplace_back(code);
    };
    add("wrong-partner", non_neighbour_send(section, sends));
    add("too-many-rounds", long_chain(section, rounds_.in(trial, section)));
    add("too-many-bytes", excess(section, sends, "byte", bytes, bytes_.in(trial, section)));
    add("too-many-messages", excess(section, sends, "message", static_cast<double>(sends.size()),
                                    messages_.in(trial, section)));
    if (std::ranges::none_of(section.calls, is_collective))
      add("untraced", shortfall(bytes, least_bytes_.in(trial, section)));
  }

 private:
  std::optional<Observation> non_neighbour_send(const Section& section,
                                                const std::vector<const Operation*>& sends) const {
    if (network_.empty()) return std::nullopt;
    const auto name = [&](int rank) { return name_in(network_, section.size, rank); };
    for (const Operation* send : sends) {
      if (are_neighbours(network_, section.size, send->rank, send->peer)) continue;
      Names neighbours;
      for (int other = 0; other < section.size; ++other) {
        if (are_neighbours(network_, section.size, send->rank, other))
          neighbours.push_back(name(other));
      }
      return Observation{
          .message = fmt::format("rank {} sends to a rank that is not its neighbour in the {}.",
                                 name(send->rank), network_),
          .where = section.call_of(*send).where,
          .expected = "a message to one of " + join(neighbours, ", "),
          .observed = "one to " + name(send->peer)};
    }
    return std::nullopt;
  }

  static std::optional<Observation> long_chain(const Section& section, std::optional<double> most) {
    if (!most) return std::nullopt;
    const std::vector<const Operation*> chain = longest_chain(section);
    if (chain.empty() || static_cast<double>(chain.size()) <= *most + kSlack) return std::nullopt;
    Names messages;
    for (const Operation* each : chain) {
      const int partner = partner_of(section, *each);
      messages.push_back(fmt::format("{} → {}", each->is_send() ? each->rank : partner,
                                     each->is_send() ? partner : each->rank));
    }
    if (messages.size() > kMostRoundsShown) {
      messages.resize(kMostRoundsShown);
      messages.back() = "...";
    }
    return Observation{
        .message = fmt::format("each of these messages waits for the one before: {}.",
                               join(messages, ", ")),
        .where = section.call_of(*chain.back()).where,
        .expected = "at most " + whole(*most, "round"),
        .observed = counted(chain.size(), "round")};
  }

  static std::optional<Observation> excess(const Section& section,
                                           const std::vector<const Operation*>& sends,
                                           const std::string& thing, double total,
                                           std::optional<double> most) {
    if (!most || sends.empty() || total <= *most + kSlack) return std::nullopt;
    std::map<trace::SourceLine, int64_t> by_line;
    for (const Operation* send : sends)
      by_line[section.call_of(*send).where] += thing == "byte" ? send->bytes : 1;
    const auto heaviest =
        std::ranges::max_element(by_line, {}, [](const auto& at) { return at.second; });
    return Observation{.message = fmt::format("the ranks send too many {}s.", thing),
                       .where = heaviest->first,
                       .expected = "at most " + whole(*most, thing) + " in all",
                       .observed = fmt::format("{}, of which this line sends {}",
                                               whole(total, thing), heaviest->second)};
  }

  static std::optional<Observation> shortfall(double bytes, std::optional<double> least) {
    if (!least || bytes + kSlack >= *least) return std::nullopt;
    return Observation{.message =
                           "the messages are too small to hold the data, so it went another "
                           "way. A marker should look at which.",
                       .expected = "at least " + whole(*least, "byte"),
                       .observed = whole(bytes, "byte"),
                       .kind = Observation::Undecided};
  }

  static std::string whole(double count, const std::string& thing) {
    return counted(static_cast<uint64_t>(std::max(count + kSlack, 0.0)), thing);
  }

  std::string network_;
  mpi::Limit rounds_;
  mpi::Limit messages_;
  mpi::Limit bytes_;
  mpi::Limit least_bytes_;
};

ProgramCheck make(const Setup& setup) {
  Names codes;
  for (const auto& [key, code] : {std::pair{"network", "wrong-partner"},
                                  {"most_rounds", "too-many-rounds"},
                                  {"most_bytes", "too-many-bytes"},
                                  {"most_messages", "too-many-messages"}}) {
    if (setup.node.find(key)) codes.emplace_back(code);
  }
  if (codes.empty())
    setup.node.fail("this check judges nothing. Add `network` or a limit such as `most_rounds`.");
  return mpi::check_sections(codes, Pattern(setup));
}

using spec::Shape;
const Registration kKind(
    {.name = "mpi-pattern",
     .description =
         "An MPI program stays within limits on its partners, rounds, messages and bytes.",
     .settings =
         {{"network", spec::one_of({"hypercube", "line", "ring"}),
           "Messages may go only between neighbours in this network. By default any ranks may "
           "communicate."},
          {"most_rounds", Shape::Expression,
           "A chain of messages that each wait for the one before may be at most this long."},
          {"most_messages", Shape::Expression,
           "All ranks together may send at most this many messages."},
          {"most_bytes", Shape::Expression, "All ranks together may send at most this many bytes."},
          {"least_bytes", Shape::Expression,
           "If the ranks send fewer bytes than this, the data did not go through MPI, and a marker "
           "decides."},
          mpi::Limit::values_key()},
     .on_runs = make});

}  // namespace
}  // namespace warpmark::checks::mpi_pattern_kind
