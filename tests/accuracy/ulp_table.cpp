// Prints the table of errors in docs/precision.md. Usage: ulp-table POINTS DEVICE[,DEVICE...] [FUNCTION...]
#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <sstream>
#include <string>

#include "accuracy/ulp.h"

namespace weft::test {
namespace {

void print_table(std::size_t points, const std::string& ids, std::span<char*> names) {
  std::vector<runtime::Context*> devices;
  std::istringstream list(ids);
  for (std::string id; std::getline(list, id, ',');) devices.push_back(&runtime::find_context(id));
  const std::vector<ir::Op> all = measured_functions();
  std::vector<ir::Op> functions = names.empty() ? all : std::vector<ir::Op>{};
  for (const std::string name : names) {
    const auto found = std::ranges::find(all, name, ir::name_of);
    if (found == all.end()) throw std::invalid_argument("there is no math function " + name);
    functions.push_back(*found);
  }
  const std::array errors{measure_errors(functions, f32, devices, points),
                          measure_errors(functions, f64, devices, points)};

  std::string rule = "|---|";
  fmt::print("| Function |");
  for (const runtime::Context* device : devices) {
    fmt::print(" `{0}` f32 | `{0}` f64 |", device->id());
    rule += "--:|--:|";
  }
  fmt::print("\n{}\n", rule);
  for (std::size_t f = 0; f < functions.size(); ++f) {
    fmt::print("| `{}` |", ir::name_of(functions[f]));
    for (std::size_t d = 0; d < devices.size(); ++d) {
      for (const auto& of_type : errors) {
        const Case& worst = of_type[f][d].worst;
        fmt::print(" {:.2f}", worst.ulps);
        // Whoever names a function wants to know where it is worst.
        if (!names.empty()) fmt::print(" at {}", worst.arguments[0]);
        if (!names.empty() && ir::scalar_op(functions[f]).arity == 2) fmt::print(", {}", worst.arguments[1]);
        if (const std::vector<Case>& wrong = of_type[f][d].infinite; !wrong.empty()) {
          fmt::print(", but {} at {}{}", wrong.back().result, wrong.back().arguments[0],
                     std::ranges::count(wrong, wrong[0].arguments[0],
                                        [](const Case& c) { return c.arguments[0]; }) < std::ssize(wrong)
                         ? " and others"
                         : "");
        }
        fmt::print(" |");
      }
    }
    fmt::print("\n");
  }
}

}  // namespace
}  // namespace weft::test

int main(int argc, char** argv) try {
  const std::span words(argv, static_cast<std::size_t>(argc));
  const std::int64_t points = words.size() < 3 ? 0 : std::strtoll(words[1], nullptr, 10);
  if (points <= 0) throw std::invalid_argument("usage: ulp-table POINTS DEVICE[,DEVICE...] [FUNCTION...]");
  weft::test::print_table(points, words[2], words.subspan(3));
} catch (const std::exception& error) {
  std::fprintf(stderr, "ulp-table: %s\n", error.what());
  return 1;
}
