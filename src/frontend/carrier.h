// The kernel's variables that carry one of the program's variables to a merge.
#pragma once
#include <memory>
#include <vector>

#include "array/variable.h"
#include "frontend/layout.h"

namespace weft::detail::frontend {

/// Where the values at a merge come from, as bits.
using Origins = unsigned;
inline constexpr Origins from_entry = 1;
inline constexpr Origins from_path = 2;
inline constexpr Origins from_earlier_trace = 4;

/// Every call takes the layout that it was declared for. That may have gained constants since, but nothing
/// that needs variables.
class Carrier {
 public:
  /// Declares the variables, before the region opens. Where it can, it takes over the local array that holds
  /// `entry`, unless that is among the `taken` ones. It adds its local arrays to those.
  Carrier(const MergeSite& site, const WriteLog& writes, const Layout& layout, const Value& entry,
          std::vector<const Variable*>& taken);

  void store(const Layout& layout, const Value& value, Origins origin);
  /// A variant gets only the cases that have come from these origins.
  [[nodiscard]] Value read(const Layout& layout, Origins origins);

  /// Whether a variant has a case that only the entry has had.
  [[nodiscard]] bool outgrows_entry() const;

 private:
  using Register = std::unique_ptr<Variable>;

  void declare_array(const Layout& layout, const Value& entry, bool is_loop,
                     std::vector<const Variable*>& taken);
  void store_array(const Layout& layout, const Value& value);
  void store_elements(const Layout& layout, const Value& value, const Extents& shape);
  void store_cases(const Layout& layout, const Value& value, Origins origin);
  [[nodiscard]] Value read_content(const Layout& layout, Origins origins);
  [[nodiscard]] Value read_array(const Layout& layout);
  [[nodiscard]] Value read_cases(const Layout& layout, Origins origins);
  /// Null unless the array's local array still holds it.
  [[nodiscard]] const Backing* current_backing(const ArrayInfo& info) const;

  const Rules* rules_;
  const WriteLog* writes_;

  // Those that the layout does not need are null.
  Register is_set_;
  Register is_placeholder_;
  /// Of a variant, or the one that the language gives an array.
  Register tag_;
  std::vector<Register> scalars_;
  std::shared_ptr<Variable> local_;
  std::uint32_t resizable_ = 0;
  DType type_ = f64;
  /// An array that need not be stored, since the variables have it already.
  Value held_;

  std::vector<Carrier> parts_;
  /// For each case of a variant, where it has come from.
  std::vector<Origins> case_origins_;
};

}  // namespace weft::detail::frontend
