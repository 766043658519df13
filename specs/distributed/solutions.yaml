format: 1
solutions:
  - name: a receipt is not counted
    part: "4"
    finds: [wrong-receive]
    edits: [{file: vector_clock.cpp, replace: "  tick(clock, self);\n", with: ""}]
  - name: clocks in the order of a dictionary
    part: "4"
    finds: [wrong-compare]
    edits:
      - file: vector_clock.cpp
        replace: return Order::Concurrent;
        with: "return a < b ? Order::Before : Order::After;"
  - name: a receipt with signed entries
    part: "4"
    finds: [wrong-receive]
    edits: [{file: vector_clock.cpp, replace: "stamp[i] > clock[i]", with: "int64_t(stamp[i]) > int64_t(clock[i])"}]
  - name: equal versions drop each other
    part: "4"
    finds: [wrong-latest]
    edits:
      - file: vector_clock.cpp
        replace: == Order::Before;
        with: == Order::Before || (&other != &versions[i] && other == versions[i]);

  - {name: reliable links and a sequencer, part: "5", finds: [], folder: solutions/links}
  - name: sent once and delivered at once
    part: "5"
    finds: [out-of-order, delivered-twice, never-delivered]
    folder: solutions/send-once
  - name: only each sender's order
    part: "5"
    finds: [out-of-order]
    edits: [{file: broadcast.cpp, replace: "i != letter.other && stamp[i] > delivered_[i]", with: "false"}]
  - name: its own messages are left out
    part: "5"
    finds: [never-delivered]
    edits: [{file: broadcast.cpp, replace: "    host_.deliver(self_, payload);\n", with: ""}]
  - name: gives up after five tries
    part: "5"
    finds: [never-delivered]
    edits: [{file: broadcast.cpp, replace: "% kPatience == 0", with: "% kPatience == 0 && letter.age <= 5 * kPatience"}]
  - name: repeats are not acknowledged
    part: "5"
    finds: [never-quiet]
    edits:
      - file: broadcast.cpp
        replace: "    host_.send(from, {kAck"
        with: "    if (number > delivered_[from]) host_.send(from, {kAck"
  - name: sends again in every tick
    part: "5"
    finds: [too-many-packets]
    edits: [{file: broadcast.cpp, replace: kPatience = 22, with: kPatience = 1}]
  - name: sends to a process that does not exist
    part: "5"
    finds: [crashed]
    edits: [{file: broadcast.cpp, replace: to < count_, with: to <= count_}]
