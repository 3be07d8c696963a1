#include "runtime/compile.h"

#include <algorithm>

#include "runtime/context.h"
#include "runtime/disk_cache.h"
#include "support/error.h"
#include "support/log.h"

namespace weft::runtime {
namespace {

/// Compile time grows faster than a kernel's length, and a compiler cannot be interrupted.
constexpr std::size_t max_compiled_instructions = std::size_t{1} << 17;

std::vector<std::uint32_t> buffers_to_restore(const ir::Kernel& kernel) {
  std::vector<std::uint32_t> buffers;
  if (std::ranges::count(kernel.insts, ir::Op::local, &ir::Inst::op) == 0) return buffers;
  for (const ir::Inst& inst : kernel.insts) {
    const bool reads = inst.op == ir::Op::atomic || inst.op == ir::Op::load;
    if (reads && kernel.buffers[inst.imm].written && std::ranges::count(buffers, inst.imm) == 0) {
      buffers.push_back(static_cast<std::uint32_t>(inst.imm));
    }
  }
  return buffers;
}

Key disk_key(const Context& context, const ir::Kernel& kernel, const std::string& compiler) {
  static constexpr char in_library = 0;
  return key_of(to_hex(key_of(kernel)) + to_hex(build_of(&in_library)) + to_hex(build_of(context.plugin())) +
                compiler);
}

void load_program(Context& context, const ir::Kernel& kernel, Compiled& compiled) {
  Backend& backend = context.backend();
  const std::string compiler = backend.compiler_identity();
  if (compiler.empty()) {
    compiled.program = backend.load(kernel, backend.compile(kernel));
    return;
  }
  const Key key = disk_key(context, kernel, compiler);
  if (const std::optional<std::string> cached = read_cached(key)) {
    try {
      compiled.program = backend.load(kernel, *cached);
      compiled.from_disk = true;
      return;
    } catch (const Error& error) {
      log_line("cache", fmt::format("a cached kernel does not load, and will be rebuilt: {}", error.what()));
    }
  }
  const std::string binary = backend.compile(kernel);
  compiled.program = backend.load(kernel, binary);
  write_cached(key, binary);
}

}  // namespace

Compiled compile(Context& context, ir::Kernel kernel) {
  if (logging("ir")) log_line("ir", "before the passes, " + to_string(kernel));
  verify(kernel);
  const passes::Prepared prepared = context.backend().prepare(std::move(kernel));
  if (logging("ir")) log_line("ir", "after the passes, " + to_string(prepared.kernel));
  verify(prepared.kernel);
  if (prepared.kernel.size() > max_compiled_instructions) {
    fail(Code::unsupported,
         "the function is too long for one kernel: it has {} instructions, and the limit is {}; use loops "
         "that the kernel runs in "
         "place of those that are written out in full, or split the function",
         prepared.kernel.size(), max_compiled_instructions);
  }

  std::vector<ir::Value> wanted = prepared.kernel.domain;
  for (const passes::Repack& repack : prepared.repacks) wanted.push_back(repack.stride);
  if (prepared.kernel.padding != ir::no_value) wanted.push_back(prepared.kernel.padding);
  Compiled compiled{.program = nullptr,
                    .rank = prepared.kernel.domain.size(),
                    .params = prepared.kernel.params.size(),
                    .buffers = prepared.kernel.buffers.size(),
                    .repacks = prepared.repacks,
                    .host_values = {prepared.kernel, wanted},
                    .restored = buffers_to_restore(prepared.kernel)};
  load_program(context, prepared.kernel, compiled);
  return compiled;
}

}  // namespace weft::runtime
