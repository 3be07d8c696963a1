#include "backends/simt/device.h"

#include <cstdlib>
#include <fstream>

#include "backends/simt/program.h"
#include "backends/simt/source.h"
#include "runtime/description.h"
#include "support/error.h"
#include "support/log.h"

namespace weft::simt {
namespace {

/// Clang, on which most OpenCL drivers are built, takes 256 levels of braces.
void check_depth(const Source& source, const Target& target) {
  constexpr int deepest = 256;
  int depth = 0;
  for (const char letter : source.code) {
    depth += static_cast<int>(letter == '{') - static_cast<int>(letter == '}');
    if (depth < deepest) continue;
    fail(Code::unsupported,
         "loops and branches are nested about {} deep or more, which {} cannot compile; replace a long chain "
         "of cases with a table",
         deepest, target.name);
  }
}

Source source_for(const ir::Kernel& kernel, const Target& target) {
  Source source = generate(kernel, target.limits, target.argument_bytes);
  check_depth(source, target);
  if (source.features.doubles && !target.features.doubles) {
    fail(Code::unsupported,
         "this computation uses double precision, which {} lacks (cl_khr_fp64); use single precision, or "
         "another device",
         target.name);
  }
  if (source.features.wide_atomics && !target.features.wide_atomics) {
    fail(Code::unsupported,
         "this computation scatters into an array of 64-bit values, which {} cannot do "
         "(cl_khr_int64_base_atomics); use a 32-bit type, or another device",
         target.name);
  }
  return source;
}

void keep_if_asked(const Source& source) {
  const char* folder = std::getenv("WEFT_SOURCE_DIR");
  if (folder == nullptr || *folder == '\0') return;
  for (const Dialect dialect : {Dialect::cuda, Dialect::opencl}) {
    const std::string path = fmt::format("{}/{:016x}.{}", folder, std::hash<std::string>{}(source.code),
                                         dialect == Dialect::cuda ? "cu" : "cl");
    if (!(std::ofstream(path) << source.text(dialect) << std::flush)) {
      fail(Code::invalid_argument, "cannot write {}; WEFT_SOURCE_DIR must name a writable folder", path);
    }
  }
}

}  // namespace

std::string to_string(const Target& target) {
  return fmt::format("{}; {} units, groups of {}, {} bytes shared, {} bytes of arguments", target.name,
                     target.limits.units, target.limits.group_size, target.limits.shared_bytes,
                     target.argument_bytes);
}

passes::Prepared Device::prepare(ir::Kernel kernel) {
  return schedule::prepare_for_grid(std::move(kernel), target_.limits, most_buffers());
}

std::string Device::compile(const ir::Kernel& kernel) {
  const std::string text = source_for(kernel, target_).text(target_.dialect);
  log_line("source", text);
  return build(text);
}

std::unique_ptr<runtime::Program> Device::load(const ir::Kernel& kernel, std::string_view binary) {
  Source source = source_for(kernel, target_);
  keep_if_asked(source);
  return make_program(*this, kernel, std::move(source.entries), binary);
}

runtime::Description Device::describe(const runtime::Query& query) {
  const Source source = source_for(query.kernel, target_);
  const schedule::Grid& grid = source.entries.at(query.entry).grid;
  runtime::Description description{
      .schedule = to_string(grid),
      .compiler = compiler_identity(),
      .code = query.wants_code ? source.text(target_.dialect) : "",
      .scattered = schedule::find_uncoalesced(query.kernel, grid, query.domain, query.scalars)};
  for (const analysis::LocalSize& local : schedule::place_locals(query.kernel)) {
    if (local.in_scratch) description.scratch.push_back(query.kernel[local.local].site);
  }
  return description;
}

std::size_t Device::most_buffers() const {
  return static_cast<std::size_t>(room_for_buffers(target_.argument_bytes));
}

}  // namespace weft::simt
