#include "guards.hpp"

#include <sys/mman.h>
#include <ucontext.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <mutex>

#include "cuda_api.hpp"

namespace warpmark::preload {
namespace {

using protocol::Guard;

constexpr Guard kEverywhere{0, UINT64_MAX};
constexpr int kOpen = PROT_READ | PROT_WRITE;

Guard pages_around(uint64_t address, uint64_t bytes) {
  constexpr uint64_t kWithinPage = protocol::kPageBytes - 1;
  return {address & ~kWithinPage, (address + bytes + kWithinPage) & ~kWithinPage};
}

bool protect(const Guard& guard, const Guard& within, int protection) {
  const uint64_t begin = std::max(guard.begin, within.begin);
  const uint64_t end = std::min(guard.end, within.end);
  if (begin < end) mprotect(std::bit_cast<void*>(begin), end - begin, protection);
  return begin < end;
}

struct Guards {
  std::mutex lock;
  std::vector<Guard> wanted;
  std::vector<Guard> lifted;
  uint64_t changes = 0;

  bool open(const Guard& within) const {
    bool has_any = false;
    for (const Guard& guard : wanted) has_any |= protect(guard, within, kOpen);
    return has_any;
  }
  void close(const Guard& within) const {
    for (const Guard& guard : wanted)
      protect(guard, within, guard.readable != 0 ? PROT_READ : PROT_NONE);
    for (const Guard& range : lifted) open(range);
  }
};

std::atomic<bool> has_ever_guarded = false;
/// One single-stepped instruction may open four pages: two operands, each straddling two.
thread_local std::array<Guard, 4> stepped_over;
thread_local size_t stepped_pages = 0;

#ifdef __x86_64__
constexpr greg_t kTrapFlag = 0x100;
constexpr greg_t kWriteFault = 2;

bool is_write(const ucontext_t& context) {
  return (context.uc_mcontext.gregs[REG_ERR] & kWriteFault) != 0;
}
bool trap_after_next_instruction(ucontext_t& context, bool traps) {
  greg_t& flags = context.uc_mcontext.gregs[REG_EFL];
  flags = traps ? flags | kTrapFlag : flags & ~kTrapFlag;
  return traps;
}
#else
bool is_write(const ucontext_t& /*context*/) { return false; }
bool trap_after_next_instruction(ucontext_t& /*context*/, bool /*traps*/) { return false; }
#endif

void guard_again(int signal, siginfo_t* /*details*/, void* context) {
  if (stepped_pages == 0) {
    std::signal(signal, SIG_DFL);
    raise(signal);
  }
  trap_after_next_instruction(*static_cast<ucontext_t*>(context), false);
  auto& all = never_destroyed<Guards>();
  const std::lock_guard held(all.lock);
  while (stepped_pages > 0) all.close(stepped_over.at(--stepped_pages));
}

bool handle_guard_fault(uint64_t address, void* interrupted) {
  auto& all = never_destroyed<Guards>();
  std::unique_lock held(all.lock);
  const auto guard = std::find_if(all.wanted.rbegin(), all.wanted.rend(), [&](const Guard& each) {
    return each.begin <= address && address < each.end;
  });
  // Another thread may just have lifted the guard, so the access is retried once.
  thread_local uint64_t tried_at = 0;
  if (guard == all.wanted.rend()) return std::exchange(tried_at, all.changes) != all.changes;
  auto& context = *static_cast<ucontext_t*>(interrupted);
  const bool writes = guard->readable != 0 || is_write(context);
  held.unlock();
  const bool watches_on =
      announce_touch(address, 1, writes ? protocol::Touch::Write : protocol::Touch::Read);
  held.lock();
  const Guard page = pages_around(address, 1);
  // Opening single pages can exhaust the process's limit on mappings.
  if (mprotect(std::bit_cast<void*>(page.begin), protocol::kPageBytes, kOpen) != 0)
    all.open(kEverywhere);
  if (watches_on && stepped_pages < stepped_over.size() &&
      trap_after_next_instruction(context, true))
    stepped_over.at(stepped_pages++) = page;
  return true;
}

}  // namespace

thread_local bool is_in_host_function = false;

void set_guards(std::vector<Guard> guards) {
  auto& all = never_destroyed<Guards>();
  const std::lock_guard held(all.lock);
  if (!has_ever_guarded.exchange(true)) {
    handle_fault = handle_guard_fault;
    struct sigaction action {};
    action.sa_sigaction = guard_again;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK;
    sigaction(SIGTRAP, &action, nullptr);
  }
  all.open(kEverywhere);
  all.wanted = std::move(guards);
  ++all.changes;
  all.close(kEverywhere);
}

bool announce_touch(uint64_t address, uint64_t bytes, protocol::Touch touch) {
  return !is_asking() && ask({protocol::Verb::Touch,
                              {address, bytes, static_cast<uint64_t>(touch), is_in_host_function}})
                                 .values[0] != 0;
}

Unguarded::Unguarded(uint64_t address, uint64_t bytes)
    : pages_(pages_around(address, bytes)), is_listed_(has_ever_guarded) {
  if (!is_listed_) return;
  auto& all = never_destroyed<Guards>();
  const std::lock_guard held(all.lock);
  all.lifted.push_back(pages_);
  was_guarded_ = all.open(pages_);
}

Unguarded::~Unguarded() {
  if (!is_listed_) return;
  const int saved_errno = errno;
  auto& all = never_destroyed<Guards>();
  const std::lock_guard held(all.lock);
  all.lifted.erase(std::ranges::find(all.lifted, pages_));
  all.close(pages_);
  errno = saved_errno;
}

}  // namespace warpmark::preload
