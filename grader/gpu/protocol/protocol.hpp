#pragma once

#include <sys/uio.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

/// The stand-in CUDA runtime in a student's process sends these messages to the virtual GPU.
namespace warpmark::protocol {

/// Both processes inherit the socket and the shared memory file under these descriptors.
inline constexpr int kSocket = 200;
inline constexpr int kSharedFile = 201;

/// Device addresses start here and are never mapped in the student's process.
inline constexpr uint64_t kDeviceBase = 0x2000'0000'0000;
/// A pinned or managed address minus this base is its offset in the shared memory file.
inline constexpr uint64_t kSharedBase = 0x4000'0000'0000;
inline constexpr uint64_t kSharedBytes = 0x1000'0000'0000;
inline bool is_shared(uint64_t address) { return address - kSharedBase < kSharedBytes; }
inline constexpr uint64_t kPageBytes = 4096;

/// The values match cudaError_t.
enum Error : int32_t {
  kSuccess = 0,
  kInvalidValue = 1,
  kOutOfMemory = 2,
  kNotInitialised = 3,
  kInvalidConfiguration = 9,
  kInvalidPitch = 12,
  kInvalidSymbol = 13,
  kInvalidDirection = 21,
  kTooManyChildren = 69,
  kInvalidFunction = 98,
  kInvalidHandle = 400,
  kNotReady = 600,
  kIllegalAddress = 700,
  kOutOfResources = 701,
  kAssertion = 710,
  kAlreadyRegistered = 712,
  kNotRegistered = 713,
  kMisaligned = 716,
  kLaunchFailure = 719,
  kCooperativeTooLarge = 720,
  kInvalidClusterSize = 912,
};

enum class Memory : uint64_t { Pageable, Pinned, Device, Managed };
/// The values match cudaMemcpyKind.
enum class Direction : uint64_t { HostToHost, HostToDevice, DeviceToHost, DeviceToDevice, Any };
/// Says whether, and in which direction, pageable bytes follow the reply to a copy.
enum class Streaming : uint64_t { None, ToDevice, ToHost, LeftToHost };

enum class Touch : uint64_t { Read, Write, Free };
/// An allocation or free blocks, follows stream order, or is hidden from the program.
enum class Timing : uint64_t { Blocking, InStream, Internal };

enum class Mark : uint64_t { SectionBegins, SectionEnds, ProgramEnds };

/// Each comment has the format: arguments [request payload] -> values [reply payload].
enum class Verb : uint32_t {
  LoadImage,   // [PTX texts, each ended by NUL] -> image
  FindKernel,  // image [name] -> kernel [KernelFacts, Parameter...]
  FindSymbol,  // image [name] -> address, bytes
  Describe,    // -> [DeviceFacts]
  Occupancy,   // kernel, threads, dynamic shared bytes -> blocks an SM
  Allocate,    // Memory, bytes, Timing, stream, row bytes, pitch, registered memory that it stands
               // for -> address
  Free,        // Memory, address, Timing, stream -> bytes if mapped
  Pin,         // address, bytes
  Unpin,       // address
  Classify,    // address -> Memory
  FreeMemory,  // -> free bytes, all bytes
  LimitHeap,   // bytes that kernels may allocate
  Copy,        // target, source, row bytes, Direction, stream, asynchronous, start and bytes of the
               // target's and the source's block from malloc [Box] -> Streaming
  Fill,        // target, value, row bytes, stream, bytes of the value [Box]
  Prefetch,    // address, bytes, to the device, stream
  Launch,      // kernel, grid xyz, block xyz, dynamic shared bytes, stream, cooperative,
               // most dynamic shared bytes, cluster xyz, most blocks of a cluster [parameters]
  CreateStream,       // non-blocking -> stream
  DestroyStream,      // stream
  CreateEvent,        // timed -> event
  DestroyEvent,       // event
  RecordEvent,        // event, stream
  StreamWaitsFor,     // stream, event
  StartGraph,         // stream
  BeginHostFunction,  // stream
  EndHostFunction,    // stream
  WaitForDevice,
  WaitForStream,  // stream, only ask
  WaitForEvent,   // event, only ask
  ReadEvents,     // first, second -> nanoseconds
  Reset,          // -> [Guard... of the shared memory that is gone]
  ReadClock,      // resolution in nanoseconds, leave out sleep -> nanoseconds
  Sleep,          // nanoseconds, or the time to wake at; whether the latter
  Mark,           // Mark, the process's CPU nanoseconds outside requests
  Crash,          // signal, address
  Touch,          // address, bytes, Touch, by a host function -> whether to guard the page again
  Failed,         // error, whether it is an overrun [the function's name, NUL, the reason if known]
  LimitChildren,  // launches that kernels may have pending
  CreateObject,   // [Texture] -> handle
  DestroyObject,  // handle
  Library,        // the stream in Launch's place [Routine, and the bytes of a Delivery] -> result
  BeginRange,     // [name] -> range
  EndRange,       // range
  Refuse,         // [the name of something the stand-in lacks]
};

/// Holds return addresses within the executable, innermost first, terminated by 0.
using Stack = std::array<uint64_t, 32>;

using Arguments = std::array<uint64_t, 15>;

struct Request {
  Verb verb{};
  uint32_t payload_bytes = 0;
  Arguments arguments{};
  /// This is the CPU time that the thread has used since its last request.
  uint64_t host_nanoseconds = 0;
  uint64_t in_graph = 0;
  Stack stack{};
};

/// Queued work uses these pages. The host must report writes, and reads too unless `readable`.
struct Guard {
  uint64_t begin = 0;
  uint64_t end = 0;
  uint64_t readable = 0;

  bool operator==(const Guard&) const = default;
};

/// A reply is followed by its payload, the kernels' stdout and stderr text, and the guards. Later
/// guards override earlier ones.
struct Reply {
  int32_t error = kSuccess;
  uint32_t payload_bytes = 0;
  uint32_t output_bytes = 0;
  uint32_t error_output_bytes = 0;
  /// A negative count leaves the guards unchanged.
  int64_t guards = -1;
  std::array<uint64_t, 4> values{};
};

struct Parameter {
  uint32_t offset = 0;
  uint32_t bytes = 0;
};

/// Describes the rows of a copy or fill. A request without a Box has a single row.
struct Box {
  /// Both strides are in bytes.
  struct Pitch {
    uint64_t row = 0;
    uint64_t slice = 0;
  };
  uint64_t height = 1;
  uint64_t depth = 1;
  Pitch target;
  Pitch source;

  uint64_t rows() const { return height * depth; }
  uint64_t offset_of(uint64_t row, Pitch pitch) const {
    return row % height * pitch.row + row / height * pitch.slice;
  }
  std::string packed() const;
  static Box unpacked(std::string_view payload);
};

struct KernelFacts {
  uint64_t parameter_bytes = 0;
  uint64_t max_threads = 0;
  uint64_t shared_bytes = 0;
  uint64_t registers = 0;
  /// CUB launches nothing unless this is the architecture that the program was built for.
  uint64_t architecture = 0;
};

struct DeviceFacts {
  std::array<char, 64> name{};
  uint64_t memory_bytes = 0;
  int major = 0;
  int minor = 0;
  int sms = 0;
  int clock_khz = 0;
  int memory_clock_khz = 0;
  int bus_bits = 0;
  int l2_bytes = 0;
  int threads_per_sm = 0;
  int blocks_per_sm = 0;
  int shared_bytes_per_sm = 0;
  int singles_per_double = 0;
};

/// Every supported architecture has these limits.
inline constexpr int kMostThreadsPerBlock = 1024;
inline constexpr int kMostBlockDepth = 64;
inline constexpr int kMostGridWidth = 0x7FFFFFFF;
inline constexpr int kMostGridHeight = 65535;
inline constexpr int kSharedBytesPerBlock = 49152;
inline constexpr int kReservedSharedBytes = 1024;
/// A kernel has to ask for clusters beyond the portable size.
inline constexpr int kPortableCluster = 8;
inline constexpr int kLargestCluster = 16;
inline constexpr int kUsualPendingLaunches = 2048;
inline constexpr int kRegistersPerSm = 65536;
/// This count applies when the compiler reported none; it never limits occupancy.
inline constexpr int kAssumedRegisters = 32;

/// These return the number of bytes moved, which is less than `size` only after an error or EOF.
size_t send_all(int socket, const void* data, size_t size);
size_t receive_all(int socket, void* data, size_t size);
using Pieces = std::vector<iovec>;
size_t send_all(int socket, Pieces pieces);
size_t receive_all(int socket, Pieces pieces);

}  // namespace warpmark::protocol
