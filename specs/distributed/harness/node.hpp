// Each of the student's processes is a process of the system, so that they share nothing but
// packets.
#pragma once

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "broadcast.hpp"

/// What goes to a node or comes back.
struct Record {
  enum Kind : uint64_t { kBroadcast, kPacket, kDelivery, kTick };
  Kind kind = kTick;
  /// The other process, or the origin.
  int64_t process = 0;
  Packet words;
};

class Line {
 public:
  static constexpr uint64_t kMostWords = 1 << 16;

  Line(int in, int out) : in_(fdopen(in, "r")), out_(fdopen(out, "w")) {
    if (!in_ || !out_) std::abort();
  }

  void write(const Record& record) {
    const uint64_t head[] = {record.kind, static_cast<uint64_t>(record.process),
                             record.words.size()};
    std::fwrite(head, sizeof head, 1, out_);
    if (head[2] > 0) std::fwrite(record.words.data(), sizeof(uint64_t), head[2], out_);
    if (record.kind == Record::kTick) std::fflush(out_);
  }

  bool read(Record& record) {
    uint64_t head[3];
    if (std::fread(head, sizeof head, 1, in_) != 1 || head[2] > kMostWords) return false;
    record = {static_cast<Record::Kind>(head[0]), static_cast<int64_t>(head[1]), Packet(head[2])};
    return head[2] == 0 ||
           std::fread(record.words.data(), sizeof(uint64_t), head[2], in_) == head[2];
  }

 private:
  std::FILE* in_;
  std::FILE* out_;
};

/// The side on which the student's code runs.
class NodeHost : public Host {
 public:
  NodeHost(Line line, int count) : line_(line), count_(count) {}

  void send(int to, const Packet& packet) override {
    if (to < 0 || to >= count_ || packet.size() > Line::kMostWords) {
      std::fprintf(stderr, "send: a packet of %zu words to process %d of %d.\n", packet.size(), to,
                   count_);
      std::abort();
    }
    line_.write({Record::kPacket, to, packet});
  }

  void deliver(int origin, uint64_t payload) override {
    line_.write({Record::kDelivery, origin, {payload}});
  }

  [[noreturn]] void serve(int self) {
    const std::unique_ptr<Process> process = make_process(self, count_, *this);
    // All of a tick is read before anything is written, or both pipes could fill.
    std::vector<Record> work;
    for (Record record; line_.read(record);) {
      if (record.kind != Record::kTick) {
        work.push_back(record);
        continue;
      }
      for (const Record& item : work) {
        if (item.kind == Record::kBroadcast) process->broadcast(item.words[0]);
        if (item.kind == Record::kPacket)
          process->receive(static_cast<int>(item.process), item.words);
      }
      work.clear();
      process->tick();
      std::fflush(stdout);
      line_.write({});
    }
    _exit(0);
  }

 private:
  Line line_;
  const int count_;
};

/// The simulation's side.
class Node {
 public:
  static Node start(int self, int count) {
    int down[2];
    int up[2];
    if (pipe(down) != 0 || pipe(up) != 0) std::abort();
    const pid_t id = fork();
    if (id < 0) std::abort();
    close(id == 0 ? down[1] : down[0]);
    close(id == 0 ? up[0] : up[1]);
    if (id == 0) NodeHost({down[0], up[1]}, count).serve(self);
    return {id, {up[0], down[1]}};
  }

  void write(const Record& record) { line_.write(record); }

  /// If the node has ended, the whole program ends in the same way.
  Record read() {
    Record record;
    if (line_.read(record)) return record;
    int status = 0;
    waitpid(id_, &status, 0);
    if (WIFSIGNALED(status)) std::raise(WTERMSIG(status));
    std::fputs("A process called exit.\n", stderr);
    std::exit(1);
  }

  void stop() const {
    kill(id_, SIGKILL);
    waitpid(id_, nullptr, 0);
  }

 private:
  Node(pid_t id, Line line) : id_(id), line_(line) {}

  pid_t id_;
  Line line_;
};
