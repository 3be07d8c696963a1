// Times the workloads on the current device beside the same work in OpenMP, Numba and JAX. The tables are
// those of docs/performance.md.
#include <fmt/core.h>
#include <weft/weft.h>

#include <cmath>
#include <filesystem>
#include <fstream>
#include <thread>

#include "chart.h"
#include "contenders.h"
#include "workloads.h"

namespace weft::bench {
namespace {

using enum Contender;
using Workloads = std::vector<Workload>;
constexpr double mebibyte = 1 << 20;

struct Choices {
  /// Empty for each part's usual ones.
  Workloads workloads;
  std::filesystem::path chart;
  /// An empty folder.
  std::filesystem::path scratch;

  [[nodiscard]] Workloads among(std::initializer_list<std::span<const Workload>> usual) const {
    if (!workloads.empty()) return workloads;
    Workloads all;
    for (const auto table : usual) all.insert(all.end(), table.begin(), table.end());
    return all;
  }
};

Workloads named(std::initializer_list<std::string_view> names) {
  Workloads found;
  for (const std::string_view name : names) found.push_back(*find_workload(name));
  return found;
}

void print_heading(std::string_view title, const std::vector<std::string_view>& columns) {
  fmt::print("\n{}\n\n| Workload         |", title);
  for (const std::string_view column : columns) fmt::print(" {:>10} |", column);
  fmt::print("\n|---|");
  for (std::size_t k = 0; k < columns.size(); ++k) fmt::print("--:|");
  fmt::print("\n");
}

void print_row(std::string_view name, const std::vector<std::string>& cells) {
  fmt::print("| {:<16} |", name);
  for (const std::string& cell : cells) fmt::print(" {:>10} |", cell);
  fmt::print("\n");
  std::fflush(stdout);
}

std::string tenths(double x) { return fmt::format("{:.1f}", x); }
std::string milliseconds(const Figures& figures) { return tenths(1e3 * figures.seconds); }
std::string gain(const Figures& ours, const Figures& other) {
  return fmt::format("{:.2f}x", other.seconds / ours.seconds);
}

/// The size with about `factor` times the work.
std::int64_t scaled_size(const Workload& workload, double factor) {
  return std::llround(static_cast<double>(workload.size) * std::pow(factor, 1.0 / workload.dimensions));
}

struct Peer {
  std::string_view name;
  Contender contender;
};

/// Prints a table. The gain is that of plain MATLAB over the fastest peer.
Panel compare_with(const std::vector<Peer>& peers, const Workloads& table, std::string_view title) {
  std::vector<std::string_view> columns{"C++", "Octave"};
  for (const Peer& peer : peers) columns.push_back(peer.name);
  columns.emplace_back("Gain");
  print_heading(fmt::format("{}: milliseconds, and Octave's gain", title), columns);

  Panel panel{.title = title, .bars = {}};
  for (const Workload& w : table) {
    std::vector<Trial> trials{{weft, w.name, {w.size}}, {octave, w.name, {w.size}}};
    for (const Peer& peer : peers) trials.push_back({peer.contender, w.name, {w.size}});
    const auto f = race(trials);
    const auto theirs = std::span(f).last(peers.size());
    const auto best = std::ranges::min_element(theirs, {}, &Figures::seconds);
    const bool in_library = std::ranges::count(library_workloads(), w.name, &Workload::name) > 0;
    panel.bars.push_back(
        {w.name, in_library ? "LAPACK" : peers[best - theirs.begin()].name, f[1].seconds, best->seconds});

    std::vector<std::string> cells(f.size());
    std::ranges::transform(f, cells.begin(), milliseconds);
    cells.push_back(gain(f[1], *best));
    print_row(w.name, cells);
  }
  std::vector<std::string> cells(columns.size());
  cells.back() = fmt::format("{:.2f}x", panel.mean_gain());
  print_row("Geometric mean", cells);
  return panel;
}

void compare_with_peers(const Choices& choices) {
  const Workloads in_python = Choices().among({workloads(), library_workloads()});
  Workloads first;
  Workloads further;
  for (const Workload& w : choices.among({in_python, further_workloads()}))
    (std::ranges::count(in_python, w.name, &Workload::name) > 0 ? first : further).push_back(w);

  std::vector<Panel> panels;
  if (!first.empty()) {
    panels.push_back(compare_with({{"OpenMP", loops}, {"Numba", numba}, {"JAX", jax}}, first,
                                  "Against the fastest of OpenMP, Numba and JAX"));
  }
  if (!further.empty()) panels.push_back(compare_with({{"OpenMP", loops}}, further, "Against OpenMP alone"));
  if (choices.chart.empty()) return;
  std::ofstream file(choices.chart);
  file << draw_chart(
      panels, fmt::format("{} cores of {}.", std::thread::hardware_concurrency(), Device::current().name()));
  if (!file.flush()) throw std::runtime_error("cannot write " + choices.chart.string());
}

void compare_at_other_sizes(const Choices& choices) {
  print_heading("Milliseconds at an odd size that follows another in the same process",
                {"Size", "C++", "Octave", "OpenMP", "Gain"});
  for (const Workload& w : choices.among({workloads(), further_workloads(), other_precisions()})) {
    const std::int64_t size = w.size + 3;
    const std::vector sizes{scaled_size(w, 0.1), size};
    const auto f = race({{weft, w.name, sizes}, {octave, w.name, sizes}, {loops, w.name, {size}}});
    print_row(w.name, {std::to_string(size), milliseconds(f[0]), milliseconds(f[1]), milliseconds(f[2]),
                       gain(f[1], f[2])});
  }
}

void compare_with_copy(const Choices& /*choices*/) {
  // The bytes read and written for each unit of work.
  constexpr auto traffic = std::to_array<std::pair<std::string_view, double>>(
      {{"saturate", 8}, {"triad", 24}, {"sqdist", 16}, {"columns", 8}, {"rows", 8}});
  constexpr std::int64_t copied = 1 << 24;
  print_heading("Gigabytes a second, beside memcpy on every thread", {"Weft", "Copy", "Share", "Temporary"});
  for (const auto& [name, bytes] : traffic) {
    const Workload& w = *find_workload(name);
    const auto f = race({{weft, name, {w.size}}, {loops, "copy", {copied}}});
    const double moved = bytes * std::pow(w.size, w.dimensions);
    const double ours = moved / f[0].seconds;
    const double copy = 16 * copied / f[1].seconds;
    print_row(name, {tenths(ours / 1e9), tenths(copy / 1e9), fmt::format("{:.0f}%", 100 * ours / copy),
                     tenths(100 * f[0].temporary_bytes / moved) + "%"});
  }
}

void compare_threads(const Choices& choices) {
  print_heading("Milliseconds on one thread and on two", {"One", "Two", "Gain"});
  for (const Workload& w : choices.among({named({"pairs", "nlmeans", "mandelbrot", "lorenz", "options",
                                                 "manhattan", "bilateral", "nearest", "search"})})) {
    const auto f =
        race({{weft, w.name, {w.size}, "WEFT_THREADS=1"}, {weft, w.name, {w.size}, "WEFT_THREADS=2"}});
    print_row(w.name, {milliseconds(f[0]), milliseconds(f[1]), gain(f[1], f[0])});
  }
}

void time_first_calls(const Choices& choices) {
  print_heading("Milliseconds that a first call spends on getting its code", {"Compiled", "From disk"});
  for (const Workload& w : choices.among({workloads(), further_workloads()})) {
    const Trial trial{
        weft, w.name, {w.size}, fmt::format(R"(WEFT_CACHE_DIR="{}")", (choices.scratch / w.name).string())};
    const Figures compiled = run(trial);
    print_row(w.name, {tenths(1e3 * compiled.compile_seconds), tenths(1e3 * run(trial).compile_seconds)});
  }
  constexpr int repeats = 10000;
  const Array a = from_host(std::vector<double>(100, 0.5));
  const double seconds = best_seconds_for([&] {
    for (int k = 0; k < repeats; ++k) eval(a + a);
    a.device().wait();
  });
  fmt::print("\nAdding two arrays of 100 elements takes {:.2f} microseconds.\n", 1e6 * seconds / repeats);
}

void measure_growth(const Choices& choices) {
  print_heading("From half the usual work to five times it: the growth, and the MiB that the calls add",
                {"Work", "Time", "MiB before", "MiB after"});
  for (const Workload& w : choices.among({workloads(), further_workloads()})) {
    // Both are too large for the processor's caches, where the usual size is.
    const std::int64_t small = scaled_size(w, 0.5);
    const std::int64_t large = scaled_size(w, 5);
    const auto f = race({{weft, w.name, {small}}, {weft, w.name, {large}}}, 1);
    const double work = std::pow(static_cast<double>(large) / static_cast<double>(small), w.dimensions);
    print_row(w.name, {tenths(work) + "x", tenths(f[1].seconds / f[0].seconds) + "x",
                       tenths(f[0].peak_bytes / mebibyte), tenths(f[1].peak_bytes / mebibyte)});
  }
}

void compare_spellings(const Choices& choices) {
  print_heading("Milliseconds of other spellings, and their ratio to the workload's",
                {"Spelling", "Octave", "Ratio"});
  for (const Workload& w :
       choices.among({workloads(), library_workloads(), further_workloads(), streaming_workloads()}))
    print_spellings(w.name, w.size);
}

struct Part {
  std::string_view name;
  void (*run)(const Choices&);
};
constexpr auto parts = std::to_array<Part>({{"loops", compare_with_peers},
                                            {"sizes", compare_at_other_sizes},
                                            {"memory", compare_with_copy},
                                            {"threads", compare_threads},
                                            {"calls", time_first_calls},
                                            {"growth", measure_growth},
                                            {"spelling", compare_spellings}});

int print_usage() {
  fmt::print(stderr, "Usage: weft-bench [PARTS...] [WORKLOADS...] [CHART.svg]\nParts:");
  for (const Part& part : parts) fmt::print(stderr, " {}", part.name);
  fmt::print(stderr, "\nWorkloads:");
  for (const Workload& workload : Choices().among({workloads(), library_workloads(), further_workloads(),
                                                   other_precisions(), streaming_workloads()}))
    fmt::print(stderr, " {}", workload.name);
  fmt::print(stderr, "\n");
  return 2;
}

int run_parts(std::span<char*> words, const std::filesystem::path& scratch) {
  Choices choices{.workloads = {}, .chart = {}, .scratch = scratch};
  std::vector<Part> chosen;
  for (const std::string_view word : words) {
    if (const auto* const part = std::ranges::find(parts, word, &Part::name); part != parts.end()) {
      chosen.push_back(*part);
    } else if (const Workload* workload = find_workload(word)) {
      choices.workloads.push_back(*workload);
    } else if (word.ends_with(".svg")) {
      choices.chart = word;
    } else {
      return print_usage();
    }
  }
  if (chosen.empty()) chosen.assign(parts.begin(), words.empty() ? parts.end() : parts.begin() + 1);
  fmt::print("Device {}: {}\n", Device::current().id(), Device::current().name());
  for (const Part& part : chosen) part.run(choices);
  return 0;
}

}  // namespace
}  // namespace weft::bench

int main(int argc, char** argv) {
  std::string scratch = std::filesystem::temp_directory_path() / "weft-bench-XXXXXX";
  if (mkdtemp(scratch.data()) == nullptr) return 1;
  setenv("WEFT_CACHE_DIR", (scratch + "/all").c_str(), 1);
  int status = 1;
  try {
    status = weft::bench::run_parts({argv + 1, argv + argc}, scratch);
  } catch (const std::exception& error) {
    fmt::print(stderr, "weft-bench: {}\n", error.what());
  }
  std::filesystem::remove_all(scratch);
  return status;
}
