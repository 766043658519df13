// Right in another style: reliable links with one packet under way and an ever longer timeout, and
// above them process 0, which puts all messages into one order. The state is global.
#include <deque>

#include "broadcast.hpp"

struct Link {
  std::deque<Packet> queue;
  uint64_t acknowledged = 0;
  uint64_t expected = 1;
  int timeout = 25;
  int wait = 0;
};

static std::vector<Link> links;

struct Sequenced : Process {
  explicit Sequenced(int id, Host& given) : self(id), host(given) {}

  void broadcast(uint64_t payload) override { links[0].queue.push_back({0, self, payload}); }

  void receive(int from, const Packet& packet) override {
    Link& link = links[from];
    if (packet.size() == 1) {
      if (packet[0] != link.acknowledged + 1) return;
      link.queue.pop_front();
      ++link.acknowledged;
      link.timeout = 25;
      link.wait = 0;
      return;
    }
    host.send(from, {packet[3]});
    if (packet[3] != link.expected) return;
    ++link.expected;
    if (packet[0] == 1) return host.deliver(static_cast<int>(packet[1]), packet[2]);
    for (Link& each : links) each.queue.push_back({1, packet[1], packet[2]});
  }

  void tick() override {
    for (size_t to = 0; to < links.size(); ++to) {
      Link& link = links[to];
      if (link.queue.empty() || link.wait-- > 0) continue;
      Packet packet = link.queue.front();
      packet.push_back(link.acknowledged + 1);
      host.send(static_cast<int>(to), packet);
      link.wait = link.timeout;
      link.timeout *= 2;
    }
  }

  uint64_t self;
  Host& host;
};

std::unique_ptr<Process> make_process(int self, int count, Host& host) {
  links.resize(count);
  return std::make_unique<Sequenced>(self, host);
}
