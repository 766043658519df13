#include <netinet/in.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <memory>
#include <set>

#include "sandbox/kernel_files.hpp"
#include "sandbox/landlock/services.hpp"

// MPI's processes find one another by TCP, and NVIDIA's driver listens on an abstract socket. The
// tracer binds and connects for them, since the job could change an address after it was checked.
namespace warpmark::landlock {
namespace {

struct Address {
  sockaddr_storage storage{};
  socklen_t length = sizeof storage;

  template <class Kind>
  Kind* as() {
    return reinterpret_cast<Kind*>(&storage);
  }
  std::string bytes() const { return {reinterpret_cast<const char*>(&storage), length}; }
};

/// Containers without CAP_SYS_PTRACE forbid pidfd_getfd, so the result may be closed.
Descriptor copy_descriptor(uint64_t process, int number) {
  constexpr long kPidfdOpen = 434;
  constexpr long kPidfdGetfd = 438;
  const Descriptor handle(static_cast<int>(syscall(kPidfdOpen, process, 0)));
  return Descriptor(static_cast<int>(syscall(kPidfdGetfd, handle.get(), number, 0)));
}

Descriptor socket_of(const Call& call) {
  const std::string status = "/proc/" + std::to_string(call.thread()) + "/status";
  return copy_descriptor(sandbox::number_in(status, "Tgid:", 0), call.integer(0));
}

Address name_of(const Descriptor& socket) {
  Address name;
  getsockname(socket.get(), name.as<sockaddr>(), &name.length);
  return name;
}

/// Returns nullopt for a socket file or a remote address.
std::optional<Address> local_form(Address given) {
  const sa_family_t family = given.storage.ss_family;
  if (family == AF_NETLINK || (family == AF_UNIX && given.as<sockaddr_un>()->sun_path[0] == '\0'))
    return given;
  const in_addr_t host = ntohl(given.as<sockaddr_in>()->sin_addr.s_addr);
  if (family != AF_INET || (host != INADDR_ANY && host != INADDR_LOOPBACK)) return std::nullopt;
  Address local{.length = sizeof(sockaddr_in)};
  *local.as<sockaddr_in>() = {AF_INET, given.as<sockaddr_in>()->sin_port, {htonl(INADDR_LOOPBACK)}};
  return local;
}

std::optional<Address> address_in(const Call& call) {
  Address given{.length = static_cast<socklen_t>(call.argument(2))};
  const auto bytes =
      given.length <= sizeof given.storage ? call.bytes(1, given.length) : std::nullopt;
  if (!bytes) return std::nullopt;
  std::memcpy(&given.storage, bytes->data(), bytes->size());
  return local_form(given);
}

/// Datagrams can be sent anywhere without connect, so all sockets become connection-oriented.
void make_socket(Call& call, bool has_loopback) {
  constexpr int kTypeMask = 0xF;
  const int family = call.integer(0);
  const int type = call.integer(1);
  if (family == AF_NETLINK && call.integer(2) == 0) return;
  if (family != AF_UNIX && (family != AF_INET || !has_loopback)) return call.answer(-EAFNOSUPPORT);
  const bool keeps_messages = family == AF_UNIX && (type & kTypeMask) != SOCK_STREAM;
  call.replace(1, (type & ~kTypeMask) | (keeps_messages ? SOCK_SEQPACKET : SOCK_STREAM));
  call.replace(2, uint64_t{0});
}

void bind_socket(Call& call) {
  std::optional<Address> address = address_in(call);
  if (!address) return call.answer(-EADDRNOTAVAIL);
  const Descriptor socket = socket_of(call);
  call.answer(or_error(bind(socket.get(), address->as<sockaddr>(), address->length)));
}

void listen_on(Call& call, std::set<std::string>& listening) {
  const Descriptor socket = socket_of(call);
  // An unbound socket would listen on every interface.
  std::optional<Address> local = local_form(name_of(socket));
  if (local && local->bytes() != name_of(socket).bytes() &&
      bind(socket.get(), local->as<sockaddr>(), local->length) != 0)
    return call.answer(-errno);
  const long result = or_error(listen(socket.get(), call.integer(1)));
  if (result == 0) listening.insert(name_of(socket).bytes());
  call.answer(result);
}

void connect_socket(Call& call, const std::set<std::string>& listening) {
  std::optional<Address> address = address_in(call);
  if (!address || !listening.contains(address->bytes())) return call.answer(-ECONNREFUSED);
  const Descriptor socket = socket_of(call);
  call.answer(or_error(connect(socket.get(), address->as<sockaddr>(), address->length)));
}

}  // namespace

void serve_sockets(Services& services) {
  const bool has_loopback = copy_descriptor(getpid(), STDERR_FILENO).is_open();
  const auto listening = std::make_shared<std::set<std::string>>();
  for (const long number : {SYS_socket, SYS_socketpair})
    services[number] = {[has_loopback](Call& call) { make_socket(call, has_loopback); }};
  services[SYS_connect] = {[listening](Call& call) { connect_socket(call, *listening); }};
  if (!has_loopback) return;
  services[SYS_bind] = {bind_socket};
  services[SYS_listen] = {[listening](Call& call) { listen_on(call, *listening); }};
}

}  // namespace warpmark::landlock
