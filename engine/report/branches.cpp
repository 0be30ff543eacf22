// The branch of a failed `anyOf` or `oneOf` that the author meant: by type, then by tag, then by depth.
//
// Each test strikes out branches. If it would strike out all of them, that is itself the error:
//
//   {"component": "Buton"}    expected "Text" or "Button", got "Buton"; did you mean "Button"?
#include <algorithm>
#include <optional>
#include <utility>

#include "json/number.h"
#include "report/advice.h"

namespace assay::report {

class Advisor::Choice {
 public:
  Choice(Advisor& advisor, const Frame& frame)
      : advisor_(advisor), budget_(advisor.budget_), frame_(frame), union_(advisor.union_of(*frame.keyword)) {
    if (frame.instance.kind == json::Kind::object) members_ = &advisor.walk_.members_of(frame.instance);
    budget_.spend(union_.branches.size());
    left_.reserve(union_.branches.size());
    for (const Outline* outline : union_.branches)
      left_.push_back({frame.keyword->edges[left_.size()].node, outline});
  }

  Advice make(const FirstFault& first_fault) {
    if (open()) by_type();
    if (members_ != nullptr) {
      if (open()) by_discriminator();
      for (const std::string_view tag : union_.tags) {
        if (open()) by_tag(tag);
      }
    }
    if (open()) by_depth(first_fault);
    advice_.branch = left_[0].node;
    return std::move(advice_);
  }

 private:
  struct Candidate {
    NodeId node;
    const Outline* outline;
    bool lacks_tag = false;                        // it needs a tag that the object does not have
    std::optional<std::string_view> missing = {};  // one of the required properties that are missing
    Fault fault = {};
    // Twice the depth of its fault, then how well the names fit.
    std::pair<std::uint32_t, std::ptrdiff_t> rank = {};
  };

  bool open() const { return advice_.reason == Reason::unknown && left_.size() > 1; }

  // Strikes out the candidates that fail a test, unless all of them do.
  template <class Test>
  bool keep(Test test) {
    if (std::none_of(left_.begin(), left_.end(), test)) return false;
    std::erase_if(left_, [&](const Candidate& candidate) { return !test(candidate); });
    return true;
  }

  void by_type() {
    json::Kinds kind = json::bit(frame_.instance.kind);
    if ((kind & json::number_kinds) != 0 &&
        json::is_integer(json::number_of(frame_.instance.value), json::Integers::by_value, &budget_)) {
      kind = json::number_kinds;
    }
    if (by_value()) return;
    if (keep([&](const Candidate& candidate) { return (candidate.outline->kinds & kind) != 0; })) {
      if (open()) by_value();
      return;
    }
    advice_.reason = Reason::type;
    for (const Candidate& candidate : left_) advice_.kinds |= candidate.outline->kinds;
  }

  // A union of constants is an enum.
  bool by_value() {
    const auto is_missed = [&](const Candidate& candidate) {
      const Values& values = candidate.outline->values;
      return values && !advisor_.is_among(frame_.instance.value, *values);
    };
    if (!std::all_of(left_.begin(), left_.end(), is_missed)) return false;
    advice_.reason = Reason::value;
    for (const Candidate& candidate : left_) advice_.values.push_back(candidate.outline->values.get());
    return true;
  }

  // OpenAPI's `discriminator` names the tag. Its value may also name the branch's reference, through
  // `mapping` or as the last segment.
  void by_discriminator() {
    const auto notes = advisor_.graph_.nodes[frame_.node].notes;
    const auto note =
        std::find_if(notes.begin(), notes.end(), [](auto& n) { return n.name == "discriminator"; });
    if (note == notes.end()) return;
    const Value name = note->value.find("propertyName").value_or(note->value);
    if (name.type() != Type::string) return;
    by_tag(name.string());

    const Member* tag = members_->find(name.string(), budget_);
    if (!open() || tag == nullptr || tag->value.type() != Type::string) return;
    const Value mapping = note->value.find("mapping").value_or(Value{});
    const Value target = mapping.find(tag->value.string()).value_or(tag->value);
    if (target.type() != Type::string) return;
    keep([&](const Candidate& candidate) { return refers_to(candidate.node, target.string()); });
  }

  bool refers_to(NodeId branch, std::string_view target) const {
    const Keyword* reference = advisor_.analysis_.find_keyword(branch, Op::ref);
    if (reference == nullptr) return false;
    const std::string_view written = reference->value.string();
    return written == target || written.substr(written.rfind('/') + 1) == target;
  }

  void by_tag(std::string_view name) {
    static const Outline::Property undeclared;
    const auto property = [&](const Candidate& candidate) -> const Outline::Property& {
      const Outline::Property* declared = candidate.outline->find(name);
      return declared == nullptr ? undeclared : *declared;
    };
    const Member* tag = members_->find(name, budget_);
    const auto matches = [&](const Candidate& candidate) {
      const Values& values = property(candidate).values;
      return values && advisor_.is_among(tag->value, *values);
    };
    if (tag != nullptr && keep(matches)) return;
    if (!lacked_.empty()) return;

    for (Candidate& candidate : left_) {
      const Outline::Property& wanted = property(candidate);
      candidate.lacks_tag = wanted.values && (tag != nullptr || wanted.required);
      if (candidate.lacks_tag) lacked_.push_back(wanted.values.get());
    }
    lacked_name_ = name;
    if (lacked_.size() == left_.size()) blame_tag();
  }

  void blame_tag() {
    advice_.values = lacked_;
    advice_.member = members_->find(lacked_name_, budget_);
    advice_.reason = advice_.member != nullptr ? Reason::value : Reason::missing_tag;
    if (advice_.member == nullptr) advice_.missing = {lacked_name_};
  }

  // A branch that fails far down has accepted much on the way. One that does not even fit the object's names
  // fails here, whatever else is wrong with it.
  void rank(Candidate& candidate) {
    const Outline& outline = *candidate.outline;
    std::size_t known = 0;
    std::size_t misfits = candidate.lacks_tag && members_->find(lacked_name_, budget_) != nullptr ? 1 : 0;
    if (members_ != nullptr) {
      for (const auto& [name, property] : outline.properties) {
        const bool present = members_->find(name, budget_) != nullptr;
        if (present) ++known;
        if (present || !property.required) continue;
        ++misfits;
        candidate.missing = name;
      }
      if (outline.closed && !outline.has_patterns) misfits += members_->all().size() - known;
    }
    // A child that lacks or has a wrong member was accepted further than one whose value is wrong.
    const Fault& fault = candidate.fault;
    const bool inside = fault.depth > frame_.instance.depth &&
                        (fault.refused.to == walk::Step::To::member || fault.keyword->op == Op::required);
    candidate.rank = {misfits == 0 ? 2 * fault.depth + (inside ? 1 : 0) : 2 * frame_.instance.depth,
                      static_cast<std::ptrdiff_t>(known) - static_cast<std::ptrdiff_t>(misfits)};
  }

  void by_depth(const FirstFault& first_fault) {
    for (Candidate& candidate : left_) {
      candidate.fault = first_fault(candidate.node);
      rank(candidate);
    }
    const auto best =
        std::max_element(left_.begin(), left_.end(), [](auto& a, auto& b) { return a.rank < b.rank; })->rank;
    keep([&](const Candidate& candidate) { return candidate.rank == best; });
    if (left_[0].lacks_tag && lacked_.size() > 1) blame_tag();
    if (open()) break_tie();
  }

  // Branches that tie on the value itself could each be mended, so each gets its say.
  void break_tie() {
    const auto is_misspelt = [&](const Candidate& candidate) {
      return candidate.missing && advisor_.find_misspelling(frame_, *candidate.missing) != nullptr;
    };
    if (keep(is_misspelt)) return;

    std::vector<std::string_view> missing;
    std::vector<Fault> faults;
    for (const Candidate& candidate : left_) {
      if (candidate.missing) missing.push_back(*candidate.missing);
      const Fault& fault = candidate.fault;
      if (!schema::is_union(fault.keyword->op) && fault.depth == frame_.instance.depth)
        faults.push_back(fault);
    }
    if (missing.size() == left_.size()) {
      if (std::all_of(missing.begin(), missing.end(), [&](auto name) { return name == missing[0]; })) return;
      advice_.reason = Reason::missing_alternative;
      advice_.missing = std::move(missing);
    } else if (faults.size() == left_.size()) {
      advice_.reason = Reason::no_alternative;
      advice_.faults = std::move(faults);
    } else {  // a list of values says more than a union within the union
      keep([](const Candidate& candidate) { return candidate.outline->values != nullptr; });
    }
  }

  Advisor& advisor_;
  Budget& budget_;
  const Frame& frame_;
  const Union& union_;
  walk::Members* members_ = nullptr;  // of an object
  std::vector<Candidate> left_;
  std::string_view lacked_name_;  // the first tag that some candidates lack,
  ValueLists lacked_;             // and the values that they want
  Advice advice_;
};

Advice Advisor::choose_branch(const Frame& frame, const FirstFault& first_fault) {
  if (const NodeId sole = narrow(frame).sole; sole != schema::no_node) return {.branch = sole};
  return Choice(*this, frame).make(first_fault);
}

}  // namespace assay::report
