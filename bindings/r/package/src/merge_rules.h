// R's rules for the values that meet after a traced branch or loop. weft/frontend/control.h has the
// mechanism.
//
// Numbers merge if they have as many dimensions, and get the modes of every path. Lists merge member by
// member if they have one length and the same attributes. NULL merges with anything, as the other case of a
// variant. All else must be identical on every path.
#pragma once
#include "vectors.h"
#include "weft/frontend/rules.h"

namespace weft::r {

class MergeRules final : public frontend::Rules {
 public:
  MergeRules();

  /// From and to a list of variables, in which R/regions.R marks those that are unset or conditional.
  [[nodiscard]] frontend::Values from_list(SEXP list) const;
  [[nodiscard]] SEXP to_list(const frontend::Values& values) const;

 private:
  using Handle = frontend::Value;

  [[nodiscard]] bool is_copy(const Handle& a, const Handle& b) const override;
  [[nodiscard]] bool is_same_constant(const Handle& a, const Handle& b) const override;
  [[nodiscard]] std::uint64_t region_of(const Handle& value) const override;
  [[nodiscard]] bool carries_eagerly(const Handle& value, bool in_loop, bool maybe_unset) const override;
  [[nodiscard]] bool accepts(const Handle& model, const Handle& value) const override;

  [[nodiscard]] frontend::ArrayInfo inspect(const Handle& model, const Handle& value) const override;
  [[nodiscard]] frontend::ArrayFormat format(const Handle& model, frontend::Traits traits) const override;
  [[nodiscard]] Array elements(const Handle& value, DType type) const override;
  [[nodiscard]] Array element(const Handle& value, std::int64_t position, DType type) const override;
  [[nodiscard]] Array tag(const Handle& value) const override;
  [[nodiscard]] Handle make_array(const Handle& model, const frontend::MergedArray& merged) const override;

  [[nodiscard]] std::size_t part_count(const Handle& model) const override;
  [[nodiscard]] Handle part(const Handle& model, const Handle& record, std::size_t k) const override;
  [[nodiscard]] Handle make_record(const Handle& model, const frontend::Values& parts) const override;

  [[nodiscard]] frontend::Variant cases_of(const Handle& variant) const override;
  [[nodiscard]] int case_number(const Handle& value, std::size_t position) const override;
  [[nodiscard]] std::optional<Handle> refuse_case(const frontend::Values& models,
                                                  const Handle& value) const override;
  [[nodiscard]] Handle make_variant(const frontend::Variant& variant) const override;

  [[nodiscard]] Handle handle_for(SEXP x) const;
  [[nodiscard]] SEXP variable_for(const Handle& value) const;
  /// The attributes that an array keeps through a merge, as a named list, or NULL if there are none.
  [[nodiscard]] SEXP labels_of(SEXP x) const;
  /// Protects an object from the garbage collector for as long as the rules live, and returns it.
  SEXP keep(SEXP x) const;

  Preserved kept_;
};

}  // namespace weft::r
