#include "marking/checks/mpi/wait_chain.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/text.hpp"

namespace warpmark::checks::mpi {
namespace {

struct Link {
  const Stall* stall = nullptr;
  const Operation* operation = nullptr;
  int target = kAny;
};

int absent_member(const Section& section, const Deadlock& deadlock, const Operation& collective) {
  for (const int member : collective.members) {
    const auto is_there = [&](int index) {
      return section.operations[index].rank == member && deadlock.is_posted[index];
    };
    if (std::ranges::none_of(section.meetings[collective.match], is_there)) return member;
  }
  return kAny;
}

Link link_of(const Section& section, const Deadlock& deadlock, const Stall& stall) {
  if (stall.operations.empty()) return {&stall};
  const Operation& first = section.operations[std::ranges::min(stall.operations)];
  const bool is_collective = first.kind == Operation::Collective;
  return {&stall, &first, is_collective ? absent_member(section, deadlock, first) : first.peer};
}

std::string aim_of(const Link& link) {
  if (!link.operation) return "";
  const std::string whom = link.target == kAny ? "any rank" : fmt::format("rank {}", link.target);
  if (link.operation->kind == Operation::Collective)
    return link.target == kAny ? " although all ranks have called it, so their arguments differ"
                               : " for " + whom + " to call it too";
  return link.operation->is_send() ? " for " + whom + " to receive" : " for " + whom + " to send";
}

/// Finds an unmatched operation that would match but for its tag or communicator.
const Operation* near_miss(const Section& section, const Link& link) {
  if (!link.operation || link.operation->kind == Operation::Collective) return nullptr;
  const Operation& own = *link.operation;
  if (own.match != kNone) return nullptr;
  for (const Operation& each : section.operations) {
    const Operation& send = own.is_send() ? own : each;
    const Operation& receive = own.is_send() ? each : own;
    if (each.match == kNone && each.fate != Operation::Cancelled && send.is_send() &&
        !receive.is_send() && receive.kind != Operation::Collective && send.peer == receive.rank &&
        (receive.peer == kAny || receive.peer == send.rank) && !receive.accepts(send))
      return &each;
  }
  return nullptr;
}

std::string describe_miss(const Section& section, const Operation& own, const Operation& other) {
  return fmt::format(". Rank {}'s {} does not match: it has {}", other.rank,
                     describe(section.call_of(other)),
                     own.comm != other.comm ? "another communicator"
                                            : fmt::format("tag {}, not {}", other.tag, own.tag));
}

}  // namespace

WaitChain explain(const Section& section, const Deadlock& deadlock) {
  const auto stall_of = [&](int rank) {
    const auto found = std::ranges::find(deadlock.stalls, rank, &Stall::rank);
    return found == deadlock.stalls.end() ? nullptr : &*found;
  };
  std::vector<Link> links;
  const Stall* next = &deadlock.stalls.front();
  while (next && std::ranges::count(links, next, &Link::stall) == 0)
    next = stall_of(links.emplace_back(link_of(section, deadlock, *next)).target);
  // Only the cycle or the last link is kept, since the earlier ranks merely wait for those.
  links.erase(links.begin(), next ? std::ranges::find(links, next, &Link::stall) : links.end() - 1);

  WaitChain chain{.where = section.calls[links[0].stall->call].where};
  std::string last_place;
  for (const Link& link : links) {
    const Call& call = section.calls[link.stall->call];
    const std::string place = "in " + describe(call);
    chain.text +=
        fmt::format("{}rank {} waits {}{}", chain.text.empty() ? "" : "; ", link.stall->rank,
                    place == last_place ? "there" : place, aim_of(link));
    last_place = place;
    if (chain.other.line == 0 && call.where != chain.where) chain.other = call.where;
  }
  if (const int last = links.back().target; !next && last != kAny) {
    chain.text += fmt::format(", but rank {} {}", last,
                              last < section.size ? "has finished" : "is not one of these ranks");
  }
  for (const Link& link : links) {
    const Operation* miss = near_miss(section, link);
    if (!miss) continue;
    chain.text += describe_miss(section, *link.operation, *miss);
    chain.other = section.call_of(*miss).where;
    break;
  }
  if (const size_t more = deadlock.stalls.size() - links.size(); more > 0)
    chain.text += ". " + counted(more, "more rank waits", "more ranks wait") + " too";
  return chain;
}

}  // namespace warpmark::checks::mpi
