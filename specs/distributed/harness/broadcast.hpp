// Part 5. Marking uses its own copy of this file.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

/// What its words mean is up to you.
using Packet = std::vector<uint64_t>;

/// What a process can do. Neither call calls back into the process.
class Host {
 public:
  virtual ~Host() = default;
  /// The packet may be lost, arrive several times, or be overtaken. It is never changed.
  virtual void send(int to, const Packet& packet) = 0;
  /// Hands a message to this process's application. `origin` is the process that broadcast it.
  virtual void deliver(int origin, uint64_t payload) = 0;
};

/// What happens to a process.
class Process {
 public:
  virtual ~Process() = default;
  /// The application wants every process, this one too, to deliver the payload.
  virtual void broadcast(uint64_t payload) = 0;
  virtual void receive(int from, const Packet& packet) = 0;
  /// One tick of time has passed.
  virtual void tick() = 0;
};

/// Makes process `self` of `count`, which are numbered from 0. The host outlives it.
std::unique_ptr<Process> make_process(int self, int count, Host& host);
