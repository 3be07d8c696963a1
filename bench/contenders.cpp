#include "contenders.h"

#include <fmt/format.h>

#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <stdexcept>

namespace weft::bench {
namespace {

std::filesystem::path programs() { return std::filesystem::read_symlink("/proc/self/exe").parent_path(); }
std::filesystem::path octave_package() { return programs().parent_path() / "octave"; }

std::string octave_command(std::string_view code) {
  return fmt::format(R"(octave-cli --quiet --no-history --path "{}" --path "{}/matlab" --eval "{}")",
                     octave_package().string(), WEFT_BENCH_SOURCES, code);
}

std::string command_for(const Trial& trial) {
  const std::string sizes = fmt::format("{}", fmt::join(trial.sizes, " "));
  if (trial.contender == Contender::octave) {
    return trial.environment + " " +
           octave_command(fmt::format("time_workload('{}', [{}])", trial.workload, sizes));
  }
  if (trial.contender == Contender::numba || trial.contender == Contender::jax) {
    return fmt::format(R"({} python3 -B "{}/python/{}_peer.py" {} {})", trial.environment, WEFT_BENCH_SOURCES,
                       trial.contender == Contender::numba ? "numba" : "jax", trial.workload, sizes);
  }
  const char* name = trial.contender == Contender::weft ? "weft" : "loops";
  return fmt::format(R"({} "{}/weft-bench-{}" {} {})", trial.environment, programs().string(), name,
                     trial.workload, sizes);
}

}  // namespace

Figures run(const Trial& trial) {
  const std::string command = command_for(trial);
  std::FILE* output = popen(command.c_str(), "r");
  Figures f;
  const bool read =
      output != nullptr && std::fscanf(output, "%lf %lf %lf %lf %lf", &f.seconds, &f.checksum,
                                       &f.compile_seconds, &f.peak_bytes, &f.temporary_bytes) == 5;
  if (output == nullptr || pclose(output) != 0 || !read) throw std::runtime_error(command + " failed");
  return f;
}

void print_spellings(std::string_view workload, std::int64_t size) {
  const std::string command = octave_command(fmt::format("time_spellings('{}', {})", workload, size));
  std::fflush(stdout);
  if (std::system(command.c_str()) != 0) throw std::runtime_error(command + " failed");
}

std::vector<Figures> race(const std::vector<Trial>& trials, int rounds) {
  std::vector<Figures> best(trials.size());
  for (int round = 0; round < rounds; ++round) {
    for (std::size_t k = 0; k < trials.size(); ++k) {
      const Figures figures = run(trials[k]);
      if (round == 0 || figures.seconds < best[k].seconds) best[k] = figures;
    }
  }
  for (std::size_t k = 1; k < trials.size(); ++k) {
    if (trials[k].workload != trials[0].workload || trials[k].sizes.back() != trials[0].sizes.back())
      continue;
    // The peers fuse multiplications with additions, which moves a few of mandelbrot's escape times.
    if (std::abs(best[k].checksum / best[0].checksum - 1) < 1e-5) continue;
    throw std::runtime_error(fmt::format("{} gives {}, but {} gives {}", command_for(trials[0]),
                                         best[0].checksum, command_for(trials[k]), best[k].checksum));
  }
  return best;
}

}  // namespace weft::bench
