#include "matlab/interpreter/join.h"

#include <algorithm>

#include "array/trace.h"
#include "matlab/operators/subscripts.h"
#include "matlab/values/checks.h"
#include "matlab/values/narrowing.h"
#include "matlab/values/scalars.h"
#include "matlab/values/variants.h"

namespace weft::matlab {
using detail::Region;
using detail::Trace;
using detail::Variable;
using Form = Layout::Form;

/// A scalar that a layout may or may not need.
class Join::Register {
 public:
  void declare(const Array& initial) { variable_ = std::make_unique<Variable>(initial); }
  [[nodiscard]] bool exists() const { return variable_ != nullptr; }
  [[nodiscard]] NodePtr read() const { return variable_->read(); }
  void write(const Array& value) const {
    if (exists()) variable_->write(value);
  }

 private:
  std::unique_ptr<Variable> variable_;
};

/// The variables for one layout.
class Join::Carrier {
 public:
  Carrier(Session& session, const Layout& layout, const Value& entry, bool arrives,
          std::vector<const Variable*>& taken)
      : session_(&session) {
    if (layout.maybe_unset && layout.form != Form::unseen) is_set_.declare(fixed_truth(false));
    if (layout.form == Form::array) declare_array(layout, layout.own_case(entry), arrives, taken);
    if (layout.form == Form::variant) tag_.declare(constant(0, tag_type));
    for (std::size_t k = 0; k < layout.parts.size(); ++k)
      parts_.emplace_back(session, layout.parts[k], layout.part_of(entry, k), arrives, taken);
  }

  void store(const Layout& layout, const Value& value, Source source) {
    if (layout.form == Form::conflict) return;
    const MaybeUnset* maybe_unset = value.maybe_unset();
    is_set_.write(maybe_unset != nullptr ? Array(maybe_unset->is_set) : fixed_truth(value.is_defined()));
    const Value& content = maybe_unset != nullptr ? maybe_unset->value : value;
    if (!content.is_defined()) return;
    if (layout.form == Form::variant) return store_cases(layout, content, source);
    if (layout.form == Form::array) return store_array(layout, content);
    for (std::size_t k = 0; k < parts_.size(); ++k)
      parts_[k].store(layout.parts[k], layout.part_of(content, k), source);
  }

  [[nodiscard]] Value read(const Layout& layout, unsigned sources) {
    Value value = read_content(layout, sources);
    if (!layout.maybe_unset || !value.is_defined() || layout.form == Form::conflict) return value;
    return Value(MaybeUnset{value, is_set_.read()});
  }

  [[nodiscard]] bool outgrows_entry() const {
    return std::ranges::find(case_sources_, from_entry) != case_sources_.end() ||
           std::ranges::any_of(parts_, &Carrier::outgrows_entry);
  }

 private:
  void declare_array(const Layout& layout, const Value& entry, bool arrives,
                     std::vector<const Variable*>& taken) {
    if (layout.shape.empty()) return;
    if (layout.maybe_empty) is_empty_.declare(fixed_truth(false));
    if (layout.may_stay_complex) stays_complex_.declare(fixed_truth(false));
    const bool filled = entry.is_array() && !is_0x0(entry) && !entry.numeric().maybe_empty;
    if (layout.is_in_registers()) {
      const bool starts = filled && is_known(entry.shape()) && same(entry.shape(), layout.shape) &&
                          (arrives || (entry.type() == layout.type && is_listed(entry)));
      cells_.resize(static_cast<std::size_t>(count_of(layout.shape).known()));
      for (std::int64_t k = 0; Register & cell : cells_) {
        cell.declare(starts ? convert(entry.element(k++), layout.type) : constant(0, layout.type));
      }
      if (starts) held_ = entry;
      return;
    }
    // Taking over the local array that already holds the value lets it be updated in place throughout.
    const LocalStorage* home = session_->storage_of(entry);
    if (home != nullptr && entry.type() == layout.type && home->rank == layout.shape.size() &&
        fits(layout, entry, *home) && std::ranges::find(taken, home->variable.get()) == taken.end()) {
      memory_ = home->variable;
      resizable_ = home->resizable;
    } else {
      resizable_ = layout.resizable;
      memory_ = std::make_shared<Variable>(filled && arrives ? in_memory(layout, entry.array(), entry.shape())
                                                             : all_zeros(layout.type, layout.shape),
                                           resizable_);
      if (filled && arrives) held_ = entry;
    }
    taken.push_back(memory_.get());
  }

  static bool fits(const Layout& layout, const Value& entry, const LocalStorage& home) {
    for (std::size_t axis = 0; axis < layout.shape.size(); ++axis) {
      if ((home.resizable >> axis & 1U) != 0) continue;
      if ((layout.resizable >> axis & 1U) != 0 || !same(layout.shape[axis], extent_of(entry.shape(), axis)))
        return false;
    }
    return true;
  }

  static Array in_memory(const Layout& layout, const Array& value, Extents shape) {
    shape.resize(layout.shape.size(), Extent::fixed(1));
    return convert(detail::with_shape(value, shape), layout.type);
  }

  static void only_where(const Array& condition, const std::function<void()>& code) {
    if (literal_truth(condition) == true) return code();
    Trace& trace = Trace::active();
    Region test(trace, Region::Kind::branch, trace.begin_if(trace.only_element(condition.node()).re));
    code();
    test.close();
  }

  void store_array(const Layout& layout, const Value& value) {
    const auto& maybe_empty = value.numeric().maybe_empty;
    is_empty_.write(maybe_empty ? Array(maybe_empty->when) : fixed_truth(is_0x0(value)));
    stays_complex_.write(stays_complex(value));
    const LocalStorage* home = session_->storage_of(value);
    if (value.is(held_) || (home != nullptr && home->variable == memory_)) return;
    const auto clear = [&] {
      if (memory_ && layout.resizable != 0) memory_->resize(layout.shape);
    };
    if (is_0x0(value)) return clear();
    if (!maybe_empty) return store_elements(layout, value.numeric().shape, value);
    Trace& trace = Trace::active();
    Region test(trace, Region::Kind::branch, trace.begin_if(trace.only_element(maybe_empty->when).re));
    clear();
    test.otherwise();
    store_elements(layout, maybe_empty->otherwise, value);
    test.close();
  }

  void store_elements(const Layout& layout, const Extents& shape, const Value& value) {
    if (memory_) return memory_->write(in_memory(layout, value.array(), shape));
    for (std::int64_t k = 0; const Register& cell : cells_)
      cell.write(convert(value.element(k++), layout.type));
  }

  /// The part of a variant's layout that mirrors the others, if any. See Variant::is_mirrored.
  static std::optional<std::size_t> mirror_of(const Layout& layout) {
    std::optional<std::size_t> mirror;
    for (std::size_t k = 0; k < layout.parts.size(); ++k) {
      const Layout& part = layout.parts[k];
      const bool carried = part.form == Form::array;
      if (!is_scalar_throughout(part.model) || !can_mirror(carried ? part.type : part.model.type()) ||
          (carried && (part.maybe_empty || part.resizable != 0))) {
        return {};
      }
      if (carried && part.type == f32) mirror = k;
    }
    return mirror;
  }

  void store_cases(const Layout& layout, const Value& value, Source source) {
    const std::vector<Case> cases = cases_of(value);
    std::vector<std::size_t> parts;
    std::vector<int> numbers;
    for (const Case& each : cases) {
      parts.push_back(layout.part_number(each.value));
      numbers.push_back(default_tag(each.value, parts.back()));
    }
    tag_.write(renumbered(value, numbers));
    case_sources_.resize(layout.parts.size());
    const std::optional<std::size_t> mirror = mirror_of(layout);
    if (mirror) parts_[*mirror].store(layout.parts[*mirror], as_single(value), source);
    for (std::size_t k = 0; k < cases.size(); ++k) {
      const Layout& part = layout.parts[parts[k]];
      case_sources_[parts[k]] |= source;
      if (part.form == Form::constant || parts[k] == mirror) continue;
      // Writing a scalar that is not wanted is quicker than testing for it.
      const bool always = is_scalar_throughout(cases[k].value) && part.is_in_registers() &&
                          std::ranges::count(parts, parts[k]) == 1;
      only_where(always ? fixed_truth(true) : holds(value, cases[k]),
                 [&] { parts_[parts[k]].store(part, cases[k].value, source); });
    }
  }

  Value read_content(const Layout& layout, unsigned sources) {
    if (layout.form == Form::array) return read_array(layout);
    if (layout.form == Form::variant) return read_cases(layout, sources);
    if (layout.form == Form::handle) {
      Handle handle = layout.model.function();
      for (std::size_t k = 0; k < parts_.size(); ++k)
        handle.captures[k].value = parts_[k].read(layout.parts[k], sources);
      return Value::handle(std::move(handle));
    }
    if (layout.form != Form::container) return layout.model;
    Container container = layout.model.container();
    for (std::size_t k = 0; k < parts_.size(); ++k)
      container.items[k] = parts_[k].read(layout.parts[k], sources);
    return Value(std::move(container));
  }

  Value read_array(const Layout& layout) {
    if (layout.shape.empty()) {
      const Value empty = Value::host(layout.type, {0, 0}, nullptr, Origin::fixed);
      return like(layout.model, empty);
    }
    std::vector<NodePtr> elements(cells_.size());
    std::ranges::transform(cells_, elements.begin(), &Register::read);
    Value value = memory_ ? session_->read_local(memory_, resizable_)
                          : Value::list(layout.type, layout.shape, std::move(elements));
    if (is_empty_.exists()) {
      Numeric numeric{.type = layout.type,
                      .shape = value.shape(),
                      .node = value.array().node(),
                      .maybe_empty = MaybeEmpty{is_empty_.read(), value.shape()},
                      .storage = value.numeric().storage};
      if (layout.resizable == 0) {
        Extent& extent = numeric.shape[value.is_scalar() ? 1 : vector_axis(numeric.shape).value_or(0)];
        extent = choose(Array(is_empty_.read()), Extent::fixed(0), extent);
        numeric.storage.reset();
      }
      value = Value(std::move(numeric));
    }
    if (stays_complex_.exists()) value = complex_where(Array(stays_complex_.read()), value);
    value = like(layout.model, value);
    held_ = memory_ ? Value() : value;
    return value;
  }

  Value read_cases(const Layout& layout, unsigned sources) {
    case_sources_.resize(layout.parts.size());
    const auto is_read = [&](std::size_t k) {
      return ((case_sources_[k] | from_earlier_trace) & sources) != 0;
    };
    std::vector<Case> cases;
    for (std::size_t k = 0; k < layout.parts.size(); ++k) {
      if (!is_read(k)) continue;
      const Layout& part = layout.parts[k];
      cases.push_back({default_tag(part.model, k),
                       part.form == Form::constant ? part.model : parts_[k].read(part, sources)});
    }
    if (cases.empty()) return {};
    Value value = variant_of(Array(tag_.read()), std::move(cases));
    const std::optional<std::size_t> mirror = mirror_of(layout);
    if (value.variant() == nullptr || !mirror || !is_read(*mirror)) return value;
    return Value(Variant{value.variant()->tag, value.variant()->cases, true});
  }

  Session* session_;
  Register is_set_;
  Register is_empty_;
  Register stays_complex_;
  Register tag_;
  std::vector<Register> cells_;
  std::shared_ptr<Variable> memory_;
  std::uint32_t resizable_ = 0;
  /// A variant's layout may gain constant cases during a trace, and those have none.
  std::vector<Carrier> parts_;
  /// For each case of a variant, the sources that have had it.
  std::vector<unsigned> case_sources_;
  /// A value that need not be stored, since the variables have it already.
  Value held_;
};

Join::Join(Session& session, std::vector<Layout>& layouts, const Values& entry, bool is_loop)
    : session_(session),
      layouts_(layouts),
      outer_(detail::current_region()),
      mark_(session.writes.size()),
      is_loop_(is_loop) {
  for (std::size_t k = 0; k < entry.size(); ++k) {
    if (is_loop) layouts_[k].absorb(entry[k], outer_);
    carriers_.emplace_back(session, layouts_[k], entry[k], is_loop, written_);
  }
  if (!is_loop) return;
  for (std::size_t k = 0; k < entry.size(); ++k) carriers_[k].store(layouts_[k], entry[k], from_entry);
}

Join::~Join() {
  if (!finished_) rewind();
}

void Join::arrive(const Values& values) {
  reached_ = true;
  for (std::size_t k = 0; k < values.size(); ++k) {
    // A loop's body must be traced with a new case, even if that needs no variables.
    const std::size_t cases = is_loop_ ? layouts_[k].case_count() : 0;
    if (layouts_[k].absorb(values[k], outer_) || (is_loop_ && layouts_[k].case_count() != cases))
      settled_ = false;
  }
  if (!settled_) return;
  for (std::size_t k = 0; k < values.size(); ++k) carriers_[k].store(layouts_[k], values[k], from_path);
  std::copy_if(session_.writes.begin() + static_cast<std::ptrdiff_t>(mark_), session_.writes.end(),
               std::back_inserter(written_), [](const Variable* variable) { return variable != nullptr; });
}

void Join::rewind() { session_.writes.resize(mark_); }

Values Join::enter_loop() {
  session_.writes.push_back(nullptr);
  return read(from_entry | from_path | from_earlier_trace);
}

bool Join::outgrows_entry() const { return std::ranges::any_of(carriers_, &Carrier::outgrows_entry); }

Values Join::finish(bool has_run) {
  finished_ = true;
  rewind();
  std::ranges::sort(written_);
  std::ranges::unique_copy(written_, std::back_inserter(session_.writes));
  return read(has_run ? from_path : from_path | from_entry);
}

Values Join::read(unsigned sources) {
  Values values;
  for (std::size_t k = 0; k < carriers_.size(); ++k)
    values.push_back(carriers_[k].read(layouts_[k], sources));
  return values;
}

}  // namespace weft::matlab
