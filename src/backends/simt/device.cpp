#include "backends/simt/device.h"

#include <cstdlib>
#include <fstream>

#include "backends/simt/program.h"
#include "backends/simt/source.h"
#include "support/error.h"
#include "support/log.h"

namespace weft::simt {
namespace {

Source source_for(const ir::Kernel& kernel, const Target& target) {
  Source source = generate(kernel, target.limits, target.argument_bytes);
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
  return schedule::prepare_for_grid(std::move(kernel), target_.limits);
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

}  // namespace weft::simt
