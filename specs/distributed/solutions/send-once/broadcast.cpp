// Trusts the network in every way.
#include "broadcast.hpp"

struct Trusting : Process {
  Trusting(int processes, Host& given) : count(processes), host(given) {}

  void broadcast(uint64_t payload) override {
    for (int to = 0; to < count; ++to) host.send(to, {payload});
  }
  void receive(int from, const Packet& packet) override { host.deliver(from, packet[0]); }
  void tick() override {}

  int count;
  Host& host;
};

std::unique_ptr<Process> make_process(int /*self*/, int count, Host& host) {
  return std::make_unique<Trusting>(count, host);
}
