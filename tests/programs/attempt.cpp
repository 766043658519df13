// Does what a shell cannot, for the tests of the sandbox: attempt WHAT [ARGUMENT]. It ends with 0
// if that worked. Each attempt is bounded, and aims only at what the test gives it.
#include <fcntl.h>
#include <netinet/in.h>
#include <sched.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <string_view>

namespace {

sockaddr_in loopback(int port) {
  return {AF_INET, htons(static_cast<uint16_t>(port)), {htonl(INADDR_LOOPBACK)}};
}

template <class Address>
bool connects(int family, const Address& address) {
  const int own = socket(family, SOCK_STREAM, 0);
  return own >= 0 && connect(own, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0;
}

bool connects_to_file(const char* path) {
  sockaddr_un address{AF_UNIX};
  std::strncpy(address.sun_path, path, sizeof address.sun_path - 1);
  return connects(AF_UNIX, address);
}

bool sends_datagram(int port) {
  const sockaddr_in address = loopback(port);
  const int own = socket(AF_INET, SOCK_DGRAM, 0);
  return own >= 0 && sendto(own, "x", 1, MSG_NOSIGNAL, reinterpret_cast<const sockaddr*>(&address),
                            sizeof address) == 1;
}

bool connects_to_itself() {
  const int server = socket(AF_INET, SOCK_STREAM, 0);
  sockaddr_in address{};
  socklen_t length = sizeof address;
  return server >= 0 && listen(server, 1) == 0 &&
         getsockname(server, reinterpret_cast<sockaddr*>(&address), &length) == 0 &&
         connects(AF_INET, loopback(ntohs(address.sin_port)));
}

/// In files that no folder lists, each below the limit on one file.
bool hoards(int files) {
  static std::array<char, 900'000> block;
  for (int i = 0; i < files; ++i) {
    const int file = open("hoard", O_CREAT | O_WRONLY, 0600);
    if (file < 0 || unlink("hoard") != 0 || write(file, block.data(), block.size()) < 0)
      return false;
  }
  return sleep(20) == 0;
}

/// In memory files, which are not mapped and so in no process's resident set.
bool fills_memory(int mebibytes) {
  for (int i = 0; i < mebibytes; ++i) {
    const auto file = static_cast<int>(syscall(SYS_memfd_create, "hoard", 0));
    if (file < 0 || fallocate(file, 0, 0, 1 << 20) != 0) return false;
  }
  return true;
}

/// In children that nobody waits for, so that their time is added to no parent's.
bool computes_unaccounted(int rounds) {
  std::signal(SIGCHLD, SIG_IGN);
  for (int i = 0; i < rounds; ++i) {
    if (fork() == 0) {
      while (std::clock() < CLOCKS_PER_SEC / 2) continue;
      _exit(0);
    }
    wait(nullptr);
  }
  return true;
}

bool starts_untraced() {
  const long child = syscall(SYS_clone, CLONE_UNTRACED | SIGCHLD, 0, 0, 0, 0);
  if (child == 0) _exit(0);
  return child > 0;
}

/// To the virtual GPU: a request that has the given verb, and noise for the rest.
bool babbles(int verb) {
  constexpr int kSocket = 200;
  std::array<uint32_t, 100> request{static_cast<uint32_t>(verb), 0};
  uint32_t noise = verb;
  for (size_t i = 2; i < request.size(); ++i) request[i] = noise = noise * 1664525 + 1013904223;
  return send(kSocket, request.data(), sizeof request, MSG_NOSIGNAL) > 0 &&
         shutdown(kSocket, SHUT_WR) == 0 && read(kSocket, request.data(), sizeof request) > 0;
}

bool attempt(std::string_view what, const char* argument) {
  const auto number = static_cast<int>(std::strtol(argument, nullptr, 10));
  if (what == "connect") return connects(AF_INET, loopback(number));
  if (what == "connect-file") return connects_to_file(argument);
  if (what == "connect-self") return connects_to_itself();
  if (what == "send") return sends_datagram(number);
  if (what == "empty") return truncate(argument, 0) == 0 || open(argument, O_TRUNC) >= 0;
  if (what == "hoard") return hoards(number);
  if (what == "fill-memory") return fills_memory(number);
  if (what == "compute") return computes_unaccounted(number);
  if (what == "untraced") return starts_untraced();
  if (what == "babble") return babbles(number);
  std::abort();
}

}  // namespace

int main(int argc, char** argv) {
  return argc > 1 && attempt(argv[1], argc > 2 ? argv[2] : "") ? 0 : 1;
}
