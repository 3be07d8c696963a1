#include "runtime/compile.h"

#include <algorithm>

#include "platform/abandonable.h"
#include "runtime/context.h"
#include "runtime/disk_cache.h"
#include "support/error.h"
#include "support/log.h"

namespace weft::runtime {
namespace {

/// A longer kernel would take a compiler minutes, and gigabytes.
constexpr std::size_t max_compiled_instructions = std::size_t{1} << 17;
/// A shorter one is compiled before a user could wish to stop it.
constexpr std::size_t brief_instructions = 256;

/// Runs one stage of a compilation. It may be left to finish alone, so it has its own copy of the kernel.
template <class Result, class Stage>
Result unless_cancelled(Context& context, ir::Kernel kernel, Cancellation cancellation, Stage stage) {
  Backend& backend = context.backend();
  if (kernel.size() < brief_instructions) return (backend.*stage)(std::move(kernel));
  const auto result = std::make_shared<Result>();
  auto work = [&backend, stage, result, own = std::move(kernel)]() mutable {
    *result = (backend.*stage)(std::move(own));
  };
  if (!platform::run_abandonable(std::move(work), [&] { return cancellation.requested(); }))
    fail(Code::cancelled, "the computation on {} was cancelled", context.id());
  return std::move(*result);
}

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

void load_program(Context& context, const ir::Kernel& kernel, Cancellation cancellation, Compiled& compiled) {
  Backend& backend = context.backend();
  const auto build = [&] {
    return unless_cancelled<std::string>(context, kernel, cancellation, &Backend::compile);
  };
  const std::string compiler = backend.compiler_identity();
  if (compiler.empty()) {
    compiled.program = backend.load(kernel, build());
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
  const std::string binary = build();
  compiled.program = backend.load(kernel, binary);
  write_cached(key, binary);
}

}  // namespace

Compiled compile(Context& context, ir::Kernel kernel, Cancellation cancellation) {
  if (logging("ir")) log_line("ir", "before the passes, " + to_string(kernel));
  verify(kernel);
  const auto prepared =
      unless_cancelled<passes::Prepared>(context, std::move(kernel), cancellation, &Backend::prepare);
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
  load_program(context, prepared.kernel, cancellation, compiled);
  return compiled;
}

Compiled compile_with_tables(Context& context, ir::Kernel kernel, Cancellation cancellation) {
  std::optional<passes::Tabulated> split = passes::tabulate_axes(kernel, context.backend().most_buffers());
  if (!split) return compile(context, std::move(kernel), cancellation);
  Compiled compiled = compile(context, std::move(split->kernel), cancellation);
  for (const ir::Kernel& filler : split->fillers)
    compiled.fillers.push_back({filler, {filler, filler.domain}});
  compiled.tables = std::move(split->tables);
  return compiled;
}

}  // namespace weft::runtime
