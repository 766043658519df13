// A seeded network that drops, repeats and reorders packets. It prints who broadcast and delivered
// what, and reports the same for the check `delivery`. It does not know which orders are right.
#include <warpmark/harness.hpp>

#include "node.hpp"

namespace {

/// Broadcasts are made before this tick, and an outage begins in the middle of them.
constexpr size_t kBusyTicks = 150;
constexpr size_t kQuietTicks = 300;
/// How much later than usual a repeat may arrive.
constexpr size_t kMostEcho = 60;
constexpr size_t kMostPackets = 400'000;
constexpr size_t kMostWords = 40'000'000;

class Simulation {
 public:
  explicit Simulation(warpmark::Harness& harness)
      : harness_(harness),
        processes_(harness.argument("processes")),
        delay_(harness.argument("delay")),
        loss_(harness.argument("loss")),
        repeats_(harness.argument("repeats")),
        outage_(harness.argument("outage")),
        healed_(harness.argument("healed")),
        deadline_(harness.argument("deadline")),
        cut_off_(harness.random() % processes_),
        inboxes_((deadline_ + delay_ + kMostEcho + 1) * processes_) {
    for (size_t i = 0; i < processes_; ++i)
      nodes_.push_back(Node::start(static_cast<int>(i), static_cast<int>(processes_)));
    // Drawn first, so that the applications do the same whatever the processes send.
    const size_t broadcasts = harness.argument("broadcasts");
    for (size_t i = 0; i < broadcasts; ++i) {
      // Payloads need all their bits, and differ in the lowest.
      const uint64_t payload = (harness.random() << 20) + i;
      const size_t tick = harness.random() % kBusyTicks;
      inbox(tick, i % processes_).push_back({Record::kBroadcast, 0, {payload}});
    }
  }

  void run() {
    for (now_ = 0; now_ < deadline_ && !is_flooded() && !is_over(); ++now_) {
      for (size_t process = 0; process < processes_ && !is_flooded(); ++process) step(process);
    }
    for (const Node& node : nodes_) node.stop();
    const size_t summary[] = {processes_,   now_,           packets_,    last_sent_,
                              last_sender_, last_receiver_, is_flooded()};
    harness_.report("events", events_.data(), events_.size());
    harness_.report("summary", summary, std::size(summary));
  }

 private:
  std::vector<Record>& inbox(size_t tick, size_t process) {
    return inboxes_[tick * processes_ + process];
  }

  bool happens(size_t percent) { return harness_.random() % 100 < percent; }
  size_t delay() { return harness_.between<size_t>(1, delay_); }

  bool is_flooded() const {
    return packets_ > kMostPackets || words_ > kMostWords ||
           deliveries_ > 20 * (done_.size() + processes_);
  }

  bool is_over() const {
    return now_ > kBusyTicks + kQuietTicks && now_ > last_sent_ + kQuietTicks &&
           different_deliveries_ == done_.size();
  }

  void step(size_t process) {
    const std::vector<Record> arrived = std::move(inbox(now_, process));
    // Broadcasts come first in a tick, so the history has them before its deliveries.
    for (const Record& record : arrived) {
      if (record.kind == Record::kBroadcast) note_broadcast(process, record.words[0]);
      nodes_[process].write(record);
    }
    nodes_[process].write({});
    while (!is_flooded()) {
      const Record record = nodes_[process].read();
      if (record.kind == Record::kTick) return;
      if (record.kind == Record::kPacket) carry(process, record);
      if (record.kind == Record::kDelivery) note_delivery(process, record);
    }
  }

  void carry(size_t from, const Record& sent) {
    const auto to = static_cast<size_t>(sent.process);
    ++packets_;
    words_ += sent.words.size();
    last_sent_ = now_;
    last_sender_ = from;
    last_receiver_ = to;
    const bool is_out = now_ >= kBusyTicks / 2 && now_ < kBusyTicks / 2 + outage_;
    if (is_out && (from == cut_off_) != (to == cut_off_)) return;
    if (now_ < healed_ && happens(loss_)) return;
    const Record packet{Record::kPacket, static_cast<int64_t>(from), sent.words};
    inbox(now_ + delay(), to).push_back(packet);
    if (now_ < healed_ && happens(repeats_))
      inbox(now_ + delay() + harness_.between<size_t>(0, kMostEcho), to).push_back(packet);
  }

  void note(bool is_delivery, size_t process, size_t message, int64_t origin) {
    for (const size_t number : {now_, size_t{is_delivery}, process, message})
      events_.push_back(static_cast<int64_t>(number));
    events_.push_back(origin);
    std::printf("%4zu  P%zu %s m%zu\n", now_, process, is_delivery ? "delivers" : "broadcasts",
                message);
    std::fflush(stdout);
  }

  void note_broadcast(size_t process, uint64_t payload) {
    payloads_.push_back(payload);
    done_.resize(payloads_.size() * processes_);
    note(false, process, payloads_.size(), static_cast<int64_t>(process));
  }

  void note_delivery(size_t process, const Record& record) {
    size_t message = payloads_.size();
    while (message > 0 && payloads_[message - 1] != record.words.at(0)) --message;
    ++deliveries_;
    if (message > 0 && done_[(message - 1) * processes_ + process]++ == 0) ++different_deliveries_;
    note(true, process, message, record.process);
  }

  warpmark::Harness& harness_;
  const size_t processes_;
  /// The longest, in ticks.
  const size_t delay_;
  /// In percent of the packets, until the network is healed.
  const size_t loss_;
  const size_t repeats_;
  const size_t outage_;
  const size_t healed_;
  const size_t deadline_;
  const size_t cut_off_;
  std::vector<Node> nodes_;
  std::vector<std::vector<Record>> inboxes_;
  std::vector<uint64_t> payloads_;
  /// How often each process has delivered each message.
  std::vector<uint64_t> done_;
  std::vector<int64_t> events_;
  size_t now_ = 0;
  size_t packets_ = 0;
  size_t words_ = 0;
  size_t deliveries_ = 0;
  size_t different_deliveries_ = 0;
  size_t last_sent_ = 0;
  size_t last_sender_ = 0;
  size_t last_receiver_ = 0;
};

}  // namespace

int main(int argc, char** argv) {
  // A node that has crashed is noticed when it is read from.
  std::signal(SIGPIPE, SIG_IGN);
  warpmark::Harness harness(argc, argv);
  Simulation(harness).run();
}
