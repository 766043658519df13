#include "service/http/server.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <microhttpd.h>
#include <netdb.h>
#include <sys/resource.h>
#include <unistd.h>

#include <array>
#include <utility>

#include "service/http/lingering.hpp"
#include "service/http/pool.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace warpmark::http {
namespace {

constexpr size_t kMostBodyInMemory = 64 << 10;
constexpr uint64_t kMostDroppedBytes = 256 * kMiB;
constexpr unsigned kMostConnections = 4000;
constexpr unsigned kIdleSeconds = 60;

/// A small body stays in memory, and a larger one goes to a file without a name.
class Body {
 public:
  uint64_t size() const { return size_; }

  /// Returns false if the disk is full.
  bool add(std::string_view bytes, const fs::path& spool) {
    size_ += bytes.size();
    buffer_ += bytes;
    return buffer_.size() <= kMostBodyInMemory || flush(spool);
  }

  Bytes finish(const fs::path& spool) {
    if (!file_.is_open()) return Bytes(std::move(buffer_));
    if (!flush(spool)) fail_to("store an upload");
    return Bytes::of_file(fmt::format("/proc/self/fd/{}", file_.get()));
  }

 private:
  bool flush(const fs::path& spool) {
    if (!file_.is_open()) {
      std::string name = spool / "upload-XXXXXX";
      file_ = Descriptor(mkostemp(name.data(), O_CLOEXEC));
      if (file_.is_open()) unlink(name.c_str());
    }
    const std::string bytes = std::exchange(buffer_, "");
    return write(file_.get(), bytes.data(), bytes.size()) == static_cast<ssize_t>(bytes.size());
  }

  uint64_t size_ = 0;
  std::string buffer_;
  Descriptor file_;
};

struct Exchange {
  Request request;
  Admission admission;
  Body body;
  std::optional<Response> response;
  uint64_t dropped_bytes = 0;
};

Fields values_of(MHD_Connection* connection, MHD_ValueKind kind) {
  Fields fields;
  const auto add = [](void* all, MHD_ValueKind of, const char* name, const char* value) {
    static_cast<Fields*>(all)->emplace(of == MHD_HEADER_KIND ? lower(name) : name,
                                       value ? value : "");
    return MHD_YES;
  };
  MHD_get_connection_values(connection, kind, add, &fields);
  return fields;
}

Refusal too_large(uint64_t most) {
  return {413, fmt::format(
                   "This is larger than the limit of {}. Leave out built programs and large files.",
                   most >= kMiB ? fmt::format("{} MiB", most / kMiB)
                                : fmt::format("{} KiB", most >> 10))};
}

Refusal no_room() {
  return {
      507,
      "The server's disk is full, so nothing was stored. Tell the course's staff, and try again."};
}

/// The exchange outlives the sending, so the body need not be copied.
MHD_Result send(MHD_Connection* connection, Response& response) {
  const std::unique_ptr<MHD_Response, void (*)(MHD_Response*)> made(
      response.file ? MHD_create_response_from_fd64(lseek(response.file->get(), 0, SEEK_END),
                                                    fcntl(response.file->get(), F_DUPFD_CLOEXEC, 3))
                    : MHD_create_response_from_buffer(response.body.size(), response.body.data(),
                                                      MHD_RESPMEM_PERSISTENT),
      MHD_destroy_response);
  if (!response.type.empty())
    MHD_add_response_header(made.get(), "Content-Type", response.type.c_str());
  for (const auto& [name, value] : response.headers)
    MHD_add_response_header(made.get(), name.c_str(), value.c_str());
  return MHD_queue_response(connection, response.status, made.get());
}

Descriptor listen_on(const std::string& address, std::string& origin) {
  const size_t colon = address.rfind(':');
  std::string host = address.substr(0, colon);
  const std::string port = colon == std::string::npos ? "" : address.substr(colon + 1);
  std::erase_if(host, [](char c) { return c == '[' || c == ']'; });
  const addrinfo wanted{.ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (!is_whole_number(port) || port.size() > 5 || std::stoi(port) > UINT16_MAX ||
      getaddrinfo(host.c_str(), port.c_str(), &wanted, &found) != 0)
    throw UsageError(fmt::format(
        "'{}' is no address to listen on. Write HOST:PORT, such as 127.0.0.1:8080.", address));
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> owned(found, freeaddrinfo);
  Descriptor listener(socket(found->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
  const int yes = 1;
  setsockopt(listener.get(), SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
  if (bind(listener.get(), found->ai_addr, found->ai_addrlen) != 0 ||
      listen(listener.get(), SOMAXCONN) != 0)
    throw UsageError(fmt::format("cannot listen on {} ({}). Choose another with --listen.", address,
                                 std::strerror(errno)));
  getsockname(listener.get(), found->ai_addr, &found->ai_addrlen);
  std::array<char, NI_MAXSERV> chosen{};
  getnameinfo(found->ai_addr, found->ai_addrlen, nullptr, 0, chosen.data(), chosen.size(),
              NI_NUMERICSERV);
  origin = fmt::format("http://{}:{}", address.substr(0, colon), chosen.data());
  return listener;
}

void allow_many_sockets() {
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = std::max(files.rlim_cur, std::min(files.rlim_max, rlim_t{3} * kMostConnections));
  setrlimit(RLIMIT_NOFILE, &files);
}

}  // namespace

struct Server::State {
  MHD_Result begin(MHD_Connection* connection, Exchange& exchange) {
    Request& request = exchange.request;
    request.query = values_of(connection, MHD_GET_ARGUMENT_KIND);
    request.headers = values_of(connection, MHD_HEADER_KIND);
    request.cookies = values_of(connection, MHD_COOKIE_KIND);
    Admission& admission = exchange.admission = admit(request);
    const uint64_t length = std::strtoull(request.headers["content-length"].c_str(), nullptr, 10);
    if (!admission.refusal && length > admission.most_bytes)
      admission.refusal = too_large(admission.most_bytes);
    const bool has_body = length > 0 || request.headers.contains("transfer-encoding");
    if (!admission.refusal || !has_body) return MHD_YES;
    lingering.add(
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd);
    return send(connection, exchange.response.emplace(admission.refuse(*admission.refusal)));
  }

  /// No reply can be sent while a body arrives, so one that goes on far past its limit is cut off.
  MHD_Result receive(Exchange& exchange, std::string_view bytes) const {
    Admission& admission = exchange.admission;
    if (admission.refusal) {
      exchange.dropped_bytes += bytes.size();
      return exchange.dropped_bytes > kMostDroppedBytes ? MHD_NO : MHD_YES;
    }
    if (!exchange.body.add(bytes, spool)) admission.refusal = no_room();
    if (exchange.body.size() > admission.most_bytes)
      admission.refusal = too_large(admission.most_bytes);
    return MHD_YES;
  }

  MHD_Result finish(MHD_Connection* connection, Exchange& exchange) {
    Admission& admission = exchange.admission;
    try {
      if (!admission.refusal) exchange.request.body = exchange.body.finish(spool);
    } catch (const CannotRun&) {
      admission.refusal = no_room();
    }
    if (admission.refusal)
      return send(connection, exchange.response.emplace(admission.refuse(*admission.refusal)));
    exchange.request.arrived = std::time(nullptr);
    const std::lock_guard held(lanes_lock);
    if (lanes.empty()) return MHD_NO;
    MHD_suspend_connection(connection);
    lanes.at(admission.lane).add([connection, &exchange] {
      exchange.response = exchange.admission.answer(exchange.request);
      MHD_resume_connection(connection);
    });
    return MHD_YES;
  }

  static MHD_Result step(void* self, MHD_Connection* connection, const char* path,
                         const char* method, const char* /*version*/, const char* bytes,
                         size_t* size, void** kept) try {
    State& state = *static_cast<State*>(self);
    if (!*kept) {
      *kept = new Exchange{{method, path}};
      return state.begin(connection, *static_cast<Exchange*>(*kept));
    }
    Exchange& exchange = *static_cast<Exchange*>(*kept);
    if (*size > 0) return state.receive(exchange, {bytes, std::exchange(*size, 0)});
    return exchange.response ? send(connection, *exchange.response)
                             : state.finish(connection, exchange);
  } catch (...) {
    return MHD_NO;
  }

  static void forget(void* /*self*/, MHD_Connection* /*connection*/, void** kept,
                     MHD_RequestTerminationCode /*why*/) {
    delete static_cast<Exchange*>(std::exchange(*kept, nullptr));
  }

  fs::path spool;
  std::function<Admission(const Request&)> admit;
  std::string origin;
  std::mutex lanes_lock;
  std::deque<Pool> lanes;
  Lingering lingering;
  MHD_Daemon* daemon = nullptr;
};

Server::Server(const std::string& address, fs::path spool,
               const std::vector<size_t>& threads_by_lane,
               std::function<Admission(const Request&)> admit)
    : state_(new State{std::move(spool), std::move(admit)}) {
  allow_many_sockets();
  const Descriptor listener = listen_on(address, state_->origin);
  for (const size_t threads : threads_by_lane) state_->lanes.emplace_back(threads);
  state_->daemon = MHD_start_daemon(
      MHD_USE_EPOLL_INTERNAL_THREAD | MHD_ALLOW_SUSPEND_RESUME, 0, nullptr, nullptr, State::step,
      state_.get(), MHD_OPTION_LISTEN_SOCKET, fcntl(listener.get(), F_DUPFD_CLOEXEC, 3),
      MHD_OPTION_CONNECTION_LIMIT, kMostConnections, MHD_OPTION_CONNECTION_TIMEOUT, kIdleSeconds,
      MHD_OPTION_NOTIFY_COMPLETED, State::forget, nullptr, MHD_OPTION_END);
  if (!state_->daemon) throw CannotRun("the HTTP server does not start.");
}

/// The daemon may stop only when no connection is suspended, so the lanes finish first.
Server::~Server() {
  {
    const std::lock_guard held(state_->lanes_lock);
    state_->lanes.clear();
  }
  std::this_thread::sleep_for(std::chrono::milliseconds(100));
  MHD_stop_daemon(state_->daemon);
}

const std::string& Server::origin() const { return state_->origin; }

}  // namespace warpmark::http
