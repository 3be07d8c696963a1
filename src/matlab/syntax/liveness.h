// Liveness analysis: which names a function has, and where their values may still be read.
#pragma once
#include <algorithm>
#include <bitset>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "matlab/syntax/syntax.h"

namespace weft::matlab {

/// Only live variables are carried across branches and loops. So a temporary costs nothing there, and may
/// have another class or size on each path.
class Liveness {
 public:
  /// A set of names, by number. All names from number 255 on share the last bit, which is never cleared.
  class Names {
   public:
    [[nodiscard]] bool has(std::size_t number) const { return bits_[std::min(number, last)]; }
    void add(std::size_t number) { bits_.set(std::min(number, last)); }
    void remove(std::size_t number) { bits_[std::min(number, last)] = number >= last && bits_[last]; }
    [[nodiscard]] static Names all() {
      Names names;
      names.bits_.set();
      return names;
    }
    Names& operator|=(const Names& other) {
      bits_ |= other.bits_;
      return *this;
    }

   private:
    static constexpr std::size_t last = 255;
    std::bitset<last + 1> bits_;
  };

  /// What is live at the points where a branching statement's paths meet, and after an assignment.
  struct LiveSets {
    Names after{};
    /// For a loop: what is live between iterations or after the loop, and what is live where `continue` goes.
    Names carried{};
    Names continued{};
  };

  [[nodiscard]] static const Liveness& of(const Function& function);
  explicit Liveness(const Function& function);

  /// Every name that is mentioned, of variables and functions alike. Parameters come first.
  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
  [[nodiscard]] std::optional<std::size_t> find(std::string_view name) const;
  [[nodiscard]] const LiveSets& at(const Statement& statement) const { return statements_.at(&statement); }
  [[nodiscard]] const Names& results() const { return results_; }
  /// What the function may read before it assigns it.
  [[nodiscard]] const Names& entry() const { return entry_; }
  /// Whether a name is read in more than one place.
  [[nodiscard]] bool is_reused(std::size_t number) const { return reads_[number] > 1; }
  /// The function's file, as a string that is never freed.
  [[nodiscard]] const char* file() const { return file_; }

 private:
  struct Targets {
    Names broken;
    Names continued;
  };

  std::size_t number_of(const std::string& name);
  void read(const Expr& expr, Names& live);
  void write(const Expr& target, Names& live);
  [[nodiscard]] Names before(const Block& block, Names live, const Targets& targets);
  [[nodiscard]] Names before(const Statement& statement, const Names& after, const Targets& targets);
  [[nodiscard]] Names before_loop(const Statement& loop, const Names& after);

  std::vector<std::string> names_;
  std::map<std::string, std::size_t, std::less<>> numbers_;
  std::vector<int> reads_;
  /// What an iteration of each loop reads before it writes it.
  std::unordered_map<const Statement*, Names> loop_inputs_;
  std::unordered_map<const Statement*, LiveSets> statements_;
  Names results_;
  Names entry_;
  const char* file_;
  /// Loops are visited more than once, but their reads count once.
  bool counting_ = true;
};

}  // namespace weft::matlab
