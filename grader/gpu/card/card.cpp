#include "gpu/card/card.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <chrono>
#include <span>
#include <thread>

#include "gpu/card/library.hpp"
#include "support/error.hpp"
#include "support/interrupt.hpp"
#include "support/text.hpp"

namespace warpmark::card {
namespace {

constexpr const char* kRemedy = "Leave out --device gpu to use the virtual GPU.";

/// These mirror CUdevice_attribute, since a machine without a toolkit lacks its header.
enum Attribute {
  kIntegrated = 18,
  kMemoryKilohertz = 36,
  kBusBits = 37,
  kL2Bytes = 38,
  kMajor = 75,
  kMinor = 76,
  kUsesHostPageTables = 100,
};

const Library& cuda() {
  static const Library library("libcuda.so.1");
  return library;
}

const Library& nvml() {
  static const Library library("libnvidia-ml.so.1");
  return library;
}

template <class... Answers>
bool ask(const Card& card, const char* function, Answers... answers) {
  static const bool is_ready = nvml().call("nvmlInit_v2") == 0;
  void* device = nullptr;
  return is_ready &&
         nvml().call("nvmlDeviceGetHandleByPciBusId_v2", card.bus_id.c_str(), &device) == 0 &&
         nvml().call(function, device, answers...) == 0;
}

std::string text_of(const char* function, int device) {
  std::array<char, 256> text{};
  cuda().call(function, text.data(), static_cast<int>(text.size()) - 1, device);
  return text.data();
}

std::string uuid_of(int device) {
  std::array<unsigned char, 16> bytes{};
  cuda().call("cuDeviceGetUuid", bytes.data(), device);
  std::string uuid = "GPU";
  size_t at = 0;
  for (const size_t length : {4, 2, 2, 2, 6}) {
    uuid += fmt::format("-{:02x}", fmt::join(std::span(bytes).subspan(at, length), ""));
    at += length;
  }
  return uuid;
}

double pcie_bandwidth(const Card& card) {
  // The values are bytes per second and lane, by PCIe generation, net of line coding.
  constexpr std::array kLane{0.25e9, 0.5e9, 0.985e9, 1.969e9, 3.938e9, 7.877e9};
  unsigned generation = 0;
  unsigned lanes = 0;
  ask(card, "nvmlDeviceGetMaxPcieLinkGeneration", &generation);
  ask(card, "nvmlDeviceGetMaxPcieLinkWidth", &lanes);
  return generation >= 1 && generation <= kLane.size() ? lanes * kLane.at(generation - 1) : 0;
}

std::vector<fs::path> nodes_of(const Card& card) {
  unsigned minor = 0;
  const bool knows_node = ask(card, "nvmlDeviceGetMinorNumber", &minor);
  std::vector<fs::path> nodes;
  for (const fs::directory_entry& entry : fs::directory_iterator("/dev")) {
    const std::string name = entry.path().filename();
    const bool is_card = name.starts_with("nvidia") && is_digit(name.back());
    // Under WSL, /dev/dxg replaces all the NVIDIA nodes.
    if (is_card
            ? !knows_node || name == fmt::format("nvidia{}", minor)
            : name == "nvidiactl" || name == "nvidia-uvm" || name == "nvidia-caps" || name == "dxg")
      nodes.push_back(entry.path());
  }
  return nodes;
}

int first_device() {
  int error = cuda().call("cuInit", 0U);
  if (error == Library::kMissing)
    throw CannotRun(fmt::format("this machine has no NVIDIA driver (libcuda.so.1). {}", kRemedy));
  int device = 0;
  if (error == 0) error = cuda().call("cuDeviceGet", &device, 0);
  if (error == 0) return device;
  const char* reason = nullptr;
  cuda().call("cuGetErrorString", error, &reason);
  throw CannotRun(fmt::format("the NVIDIA driver offers no GPU here ({}). {}",
                              reason ? reason : fmt::format("error {}", error), kRemedy));
}

Card describe(int device) {
  const auto attribute = [&](Attribute which) {
    int value = 0;
    cuda().call("cuDeviceGetAttribute", &value, static_cast<int>(which), device);
    return value;
  };
  Card card{.name = text_of("cuDeviceGetName", device),
            .uuid = uuid_of(device),
            .architecture = 10 * attribute(kMajor) + attribute(kMinor),
            .l2_bytes = static_cast<double>(attribute(kL2Bytes)),
            .dram_bandwidth = 2e3 * attribute(kMemoryKilohertz) * attribute(kBusBits) / 8,
            .bus_id = text_of("cuDeviceGetPCIBusId", device)};
  // A card that shares the host's memory or page tables does not copy over PCIe.
  if (attribute(kIntegrated) == 0 && attribute(kUsesHostPageTables) == 0)
    card.link_bandwidth = pcie_bandwidth(card);
  card.nodes = nodes_of(card);
  std::array<char, 96> version{};
  nvml().call("nvmlSystemGetDriverVersion", version.data(), unsigned{version.size() - 1});
  card.driver = version.data();
  Dl_info origin{};
  dladdr(cuda().find("cuInit"), &origin);
  card.library = fs::canonical(origin.dli_fname);
  return card;
}

}  // namespace

std::optional<int> Card::other_programs() const {
  // With a null buffer the call fails unless the list is empty, but still reports the count.
  unsigned count = 0;
  const bool is_empty =
      ask(*this, "nvmlDeviceGetComputeRunningProcesses_v3", &count, static_cast<void*>(nullptr));
  return is_empty || count > 0 ? std::optional(static_cast<int>(count)) : std::nullopt;
}

std::string Card::busy_reason() const {
  // NVML averages the load over up to a second, so an earlier run takes time to fade.
  constexpr int kLooks = 40;
  constexpr unsigned kMostIdlePercent = 20;
  std::string reason;
  for (int look = 0; look < kLooks; ++look) {
    std::array<unsigned, 2> load{};
    ask(*this, "nvmlDeviceGetUtilizationRates", load.data());
    const int others = other_programs().value_or(0);
    if (others == 0 && load[0] <= kMostIdlePercent) return "";
    reason = others > 0 ? fmt::format("it is in use by {}", counted(others, "other program"))
                        : fmt::format("other work keeps it {}% busy", load[0]);
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
    stop_if_interrupted();
  }
  return reason;
}

double Card::joules_used() const {
  unsigned long long millijoules = 0;
  ask(*this, "nvmlDeviceGetTotalEnergyConsumption", &millijoules);
  return static_cast<double>(millijoules) / 1e3;
}

const Card& find_card() {
  static const Card card = describe(first_device());
  return card;
}

void admit(sandbox::Job& job, const Card& card) {
  const fs::path folder = card.library.parent_path();
  if (!is_within(folder, "/usr")) job.mounts.push_back({folder, folder});
  std::string& search = job.environment["LD_LIBRARY_PATH"];
  search += (search.empty() ? "" : ":") + folder.string();
  job.devices = card.nodes;
  // A MIG slice has its own UUID, which is known only from the user's setting.
  const char* visible = std::getenv("CUDA_VISIBLE_DEVICES");
  const std::string first = visible ? split(visible, ',').front() : "";
  job.environment["CUDA_VISIBLE_DEVICES"] = first.starts_with("MIG-") ? first : card.uuid;
}

}  // namespace warpmark::card
