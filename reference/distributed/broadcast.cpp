#include "broadcast.hpp"

namespace {

// A message is {kMessage, payload, stamp...}, and its acknowledgement {kAcknowledgement, number}.
// A stamp counts each process's broadcasts, so its sender's entry is the message's number.
constexpr uint64_t kMessage = 0;
constexpr uint64_t kAcknowledgement = 1;
constexpr size_t kStamp = 2;
// Just over the longest round trip.
constexpr int kPatience = 22;

class CausalBroadcast : public Process {
 public:
  CausalBroadcast(int self, int count, Host& host)
      : self_(self), count_(count), host_(host), delivered_(count) {}

  void broadcast(uint64_t payload) override {
    ++delivered_[self_];
    host_.deliver(self_, payload);
    Packet packet{kMessage, payload};
    for (const uint64_t entry : delivered_) packet.push_back(entry);
    for (int to = 0; to < count_; ++to) {
      if (to == self_) continue;
      host_.send(to, packet);
      unacknowledged_.push_back({to, packet});
    }
  }

  void receive(int from, const Packet& packet) override {
    if (packet[0] == kAcknowledgement) {
      std::erase_if(unacknowledged_, [&](const Letter& letter) {
        return letter.other == from && letter.packet[kStamp + self_] == packet[1];
      });
      return;
    }
    const uint64_t number = packet[kStamp + from];
    host_.send(from, {kAcknowledgement, number});
    waiting_.push_back({from, packet});
    while (deliver_one()) continue;
    std::erase_if(waiting_, [&](const Letter& letter) {
      return letter.packet[kStamp + letter.other] <= delivered_[letter.other];
    });
  }

  void tick() override {
    for (Letter& letter : unacknowledged_) {
      if (++letter.age % kPatience == 0) host_.send(letter.other, letter.packet);
    }
  }

 private:
  struct Letter {
    int other;
    Packet packet;
    int age = 0;
  };

  bool is_due(const Letter& letter) const {
    const uint64_t* stamp = &letter.packet[kStamp];
    for (int i = 0; i < count_; ++i) {
      if (i != letter.other && stamp[i] > delivered_[i]) return false;
    }
    return stamp[letter.other] == delivered_[letter.other] + 1;
  }

  bool deliver_one() {
    for (const Letter& letter : waiting_) {
      if (!is_due(letter)) continue;
      ++delivered_[letter.other];
      host_.deliver(letter.other, letter.packet[1]);
      return true;
    }
    return false;
  }

  const int self_;
  const int count_;
  Host& host_;
  std::vector<uint64_t> delivered_;
  std::vector<Letter> unacknowledged_;
  std::vector<Letter> waiting_;
};

}  // namespace

std::unique_ptr<Process> make_process(int self, int count, Host& host) {
  return std::make_unique<CausalBroadcast>(self, count, host);
}
