// Part 5. broadcast.hpp says when each function is called.
#include "broadcast.hpp"

class CausalBroadcast : public Process {
 public:
  CausalBroadcast(int self, int count, Host& host) : self_(self), count_(count), host_(host) {}

  void broadcast(uint64_t payload) override {}

  void receive(int from, const Packet& packet) override {}

  void tick() override {}

 private:
  int self_;
  int count_;
  Host& host_;
};

std::unique_ptr<Process> make_process(int self, int count, Host& host) {
  return std::make_unique<CausalBroadcast>(self, count, host);
}
