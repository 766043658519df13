// Many delivery orders are right, so a history is judged by itself and not against the reference's.
#include <fmt/format.h>

#include "marking/checks/broadcast_history.hpp"
#include "marking/checks/registry.hpp"

namespace warpmark::checks::delivery_kind {
namespace {

using spec::Shape;

class Delivery {
 public:
  explicit Delivery(const Setup& setup) : bindings_(setup.assignment.bindings) {
    if (setup.part.program->plan.harness.empty())
      setup.node.fail("this check needs a `harness` in its program. Add one.");
    const std::string order = setup.node.text_or("order", "causal");
    order_ = order == "causal" ? DeliveryOrder::Causal
             : order == "fifo" ? DeliveryOrder::Fifo
                               : DeliveryOrder::Any;
    if (const spec::Node* quiet = setup.node.find("quiet_for"))
      quiet_for_ = spec::Expression(*quiet).evaluate_as(models::kNumber, bindings_);
    if (const spec::Node* limit = setup.node.find("packets")) {
      counted_case_ = Setup{setup.assignment, setup.part, *limit}.case_name();
      most_packets_.emplace((*limit)["most"]);
      most_packets_for(setup.part.program->cases.front().draw(0));
    }
  }

  std::vector<std::string> codes() const {
    std::vector<std::string> codes{"no-broadcast", "never-delivered", "delivered-twice",
                                   "never-sent",   "wrong-origin",    "flood",
                                   "never-quiet"};
    if (order_ != DeliveryOrder::Any) codes.emplace_back("out-of-order");
    if (most_packets_) codes.emplace_back("too-many-packets");
    return codes;
  }

  void operator()(const std::vector<Trial>& trials, std::vector<Observation>& observations) const {
    std::vector<Observation> found;
    bool has_arrived = false;
    for (const Trial& trial : trials) {
      const std::optional<BroadcastHistory> history = broadcast_history_of(trial.run);
      if (history) {
        has_arrived |= history->has_remote_delivery();
        judge(trial, *history, found);
      } else if (trial.run.outcome.succeeded()) {
        found.push_back(
            {&trial, "never-delivered",
             fmt::format("In {}, the program ended before the simulation did.", trial.describe())});
      }
    }
    if (has_arrived || found.empty()) {
      observations.insert(observations.end(), found.begin(), found.end());
    } else {
      observations.push_back(
          {found.front().trial, "no-broadcast",
           "In no case did a process deliver another's message. " + found.front().message});
    }
  }

 private:
  double most_packets_for(const spec::Arguments& arguments) const {
    return most_packets_->evaluate_as(models::kNumber, spec::with_arguments(bindings_, arguments));
  }

  void judge(const Trial& trial, const BroadcastHistory& history,
             std::vector<Observation>& observations) const {
    std::vector<DeliveryFault> faults = faults_in(history, order_);
    // A stuck protocol may keep retrying, so its excess packets count as a consequence.
    std::string stuck;
    for (const DeliveryFault& fault : faults) {
      if (fault.code == "never-delivered" || fault.code == "flood" || fault.code == "never-quiet")
        stuck = fault.code;
    }
    if (!history.was_flooded && quiet_for_ && history.packets > 0 &&
        history.last_sent + *quiet_for_ > history.end) {
      faults.push_back({"never-quiet",
                        fmt::format("P{} was still sending to P{} at tick {}, when the run ended",
                                    history.last_sender, history.last_receiver, history.last_sent),
                        fmt::format("silence in the last {} ticks", *quiet_for_),
                        fmt::format("{} packets in all", history.packets), stuck});
      stuck = "never-quiet";
    }
    if (most_packets_ && trial.test_case.name == counted_case_ &&
        history.packets > most_packets_for(trial.arguments)) {
      faults.push_back({"too-many-packets", "more packets were sent than are allowed",
                        fmt::format("at most {}", most_packets_for(trial.arguments)),
                        fmt::format("{}", history.packets), stuck});
    }
    for (const DeliveryFault& fault : faults) {
      Observation& observation = observations.emplace_back(
          Observation{&trial,
                      fault.code,
                      fmt::format("In {}, {}.", trial.describe(), fault.what),
                      {},
                      fault.expected,
                      fault.observed});
      if (fault.follows_from.empty()) continue;
      observation.kind = Observation::Advice;
      observation.follows_from = {fault.follows_from};
    }
  }

  spec::Bindings bindings_;
  DeliveryOrder order_ = DeliveryOrder::Causal;
  std::optional<double> quiet_for_;
  std::string counted_case_;
  std::optional<spec::Expression> most_packets_;
};

ProgramCheck make(const Setup& setup) {
  const Delivery delivery(setup);
  return {delivery.codes(), delivery};
}

const Registration kKind(
    {.name = "delivery",
     .description = "In the history that the harness reports, every process delivers every "
                    "broadcast once, and in order.",
     .settings =
         {{"order", spec::one_of({"causal", "fifo", "any"}),
           "Messages must be delivered in this order. The default is `causal`."},
          {"quiet_for", Shape::Expression,
           "No packet may be sent in this many ticks at the end of a run."},
          {"packets",
           spec::map_of(
               {{"case", Shape::Text, "Packets are counted in this case.", spec::kRequired},
                {"most", Shape::Expression,
                 "At most this many packets may be sent. The limit may use the case's arguments.",
                 spec::kRequired}}),
           "This setting limits the number of packets that are sent in one case."}},
     .on_runs = make});

}  // namespace
}  // namespace warpmark::checks::delivery_kind
