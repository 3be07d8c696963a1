#include "backends/simt/source.h"

#include <algorithm>

#include "backends/simt/atomics.h"
#include "backends/simt/emitter.h"
#include "backends/simt/exact_cases.h"
#include "ir/sum_order.h"

namespace weft::simt {
namespace {

constexpr std::string_view stop_definition =
    R"(FUNCTION void stop(GLOBAL u64* record, u64 count, u32 place, u32 outgrown, u64 check, u64 a, u64 b, u64 c) {
  ATOMIC_MIN_32((GLOBAL u32*)record, place);
  if (count != 1) return;
  ((GLOBAL u32*)record)[1] = outgrown;
  record[1] = check;
  record[2] = a;
  record[3] = b;
  record[4] = c;
}
)";

}  // namespace

Source generate(const ir::Kernel& kernel, const schedule::GridLimits& limits, std::int64_t argument_bytes) {
  Source source;
  std::set<std::string> definitions;
  for (const ir::Inst& inst : kernel.insts) {
    source.features.doubles |= inst.type == f64;
    if (inst.op != ir::Op::atomic) continue;
    source.features.wide_atomics |= size_of(inst.type) == 8;
    definitions.insert(atomic_definition(inst.combine, inst.type));
  }

  std::string entries;
  for (schedule::Grid& grid : schedule::plan_grids(kernel, limits)) {
    Emitter emitter(kernel, grid);
    const std::string body = emitter.run();
    const std::string_view kind = grid.most_terms > ir::sequential_terms ? "long_" : "";
    std::string name = fmt::format("weft_{}{}", kind, name_of(grid.mapping));
    Signature signature = make_signature(emitter.used(), argument_bytes);
    entries += fmt::format("\nKERNEL {}{}{}}}\n", name,
                           declare(signature, kernel, grid.mapping == schedule::Mapping::runs), body);
    source.entries.push_back({std::move(name), std::move(grid), std::move(signature)});
  }

  if (source.entries.front().signature.has(Slot::Kind::record)) definitions.emplace(stop_definition);
  for (const std::string& definition : definitions) source.code += "\n" + definition;
  source.code += routine_definitions(kernel) + entries;
  return source;
}

}  // namespace weft::simt
