// What the cuda and opencl back ends share. Each adds only its calls to allocate, copy, compile, launch and
// wait.
#pragma once
#include <mutex>

#include "backends/simt/dialect.h"
#include "runtime/backend.h"
#include "schedule/gpu/grid.h"

namespace weft::simt {

struct Target {
  Dialect dialect = Dialect::opencl;
  std::string name;
  bool gpu = false;
  Features features;
  schedule::GridLimits limits;
  std::int64_t argument_bytes = 0;
  std::int64_t memory = 0;
  /// How many operations on singles take as long as one on doubles.
  double double_cost = 1;
  /// It may drive a display, and then ends a kernel that runs for seconds.
  bool watchdog = false;
};

/// All that generated code depends on.
[[nodiscard]] std::string to_string(const Target& target);

/// The size to allocate, since narrow atomics touch whole words.
constexpr std::size_t padded(std::size_t bytes) { return bytes + (0 - bytes) % 4; }

/// A compiled source, loaded on its device.
class Module {
 public:
  Module() = default;
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;
  virtual ~Module() = default;

  [[nodiscard]] virtual std::int64_t largest_group(std::size_t entry) = 0;
  /// Queues a 1-D launch. Each argument is a number, or the bits of a Memory.
  virtual void run(std::size_t entry, std::span<std::uint64_t> arguments, std::int64_t groups,
                   std::int64_t group_size) = 0;
};

/// Memory that launches need besides their buffers. It is kept for the next launch.
struct Workspace {
  struct Block {
    runtime::Memory memory = nullptr;
    std::size_t bytes = 0;
  };
  /// Held by a launch that uses any of the blocks.
  std::mutex mutex;
  Block record;
  Block scratch;
  Block spill;
  /// Whether the record on the device says that nothing has stopped.
  bool record_is_clear = false;
};

class Device : public runtime::Backend {
 public:
  explicit Device(Target target) : target_(std::move(target)) {}

  [[nodiscard]] const Target& target() const { return target_; }
  [[nodiscard]] Workspace& workspace() { return workspace_; }

  /// Compiles source in the target's dialect to a binary.
  [[nodiscard]] virtual std::string build(const std::string& source) = 0;
  /// The module's entries are numbered as they are named here.
  [[nodiscard]] virtual std::unique_ptr<Module> open(std::string_view binary,
                                                     std::span<const std::string> entries) = 0;

  [[nodiscard]] std::string name() const final { return target_.name; }
  [[nodiscard]] bool is_gpu() const final { return target_.gpu; }
  [[nodiscard]] bool has_doubles() const final { return target_.features.doubles; }
  [[nodiscard]] bool shares_host_memory() const final { return false; }
  [[nodiscard]] passes::Prepared prepare(ir::Kernel kernel) final;
  [[nodiscard]] std::string compile(const ir::Kernel& kernel) final;
  [[nodiscard]] std::unique_ptr<runtime::Program> load(const ir::Kernel& kernel,
                                                       std::string_view binary) final;
  [[nodiscard]] runtime::Description describe(const runtime::Query& query) final;
  [[nodiscard]] std::size_t most_buffers() const final;

 private:
  Target target_;
  Workspace workspace_;
};

}  // namespace weft::simt
