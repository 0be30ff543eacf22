// The branch of a failed `anyOf` or `oneOf` that the author meant: by type, then by tag, then by depth.
//
// Each test strikes out branches. If it would strike out all of them, that is itself the error:
//
//   {"component": "Buton"}    expected "Text" or "Button", got "Buton"; did you mean "Button"?
#include <algorithm>
#include <optional>
#include <utility>

#include "explain/advisor.h"
#include "json/number.h"

namespace assay::explain {

class Advisor::Choice {
 public:
  Choice(Advisor& advisor, const Frame& frame, Members* members, Budget& budget)
      : advisor_(advisor),
        frame_(frame),
        keyword_(*frame.keyword),
        union_(advisor.union_of(keyword_, budget)),
        members_(members),
        budget_(budget) {
    budget.spend(union_.branches.size());
    left_.reserve(union_.branches.size());
    for (const Union::Branch& branch : union_.branches) left_.push_back({branch.node, branch.outline});
  }

  Advice make(const FirstFault& first_fault) {
    if (left_.size() > 1) by_type();
    if (members_ != nullptr) {
      if (open()) by_discriminator();
      for (const std::string_view tag : union_.tags) {
        if (open()) by_tag(tag);
      }
    }
    if (open()) by_depth(first_fault);
    if (complaint_) return {schema::no_node, std::move(*complaint_)};
    return {left_[0].node};
  }

 private:
  using Lists = std::vector<const std::vector<Value>*>;

  struct Candidate {
    schema::NodeId node;
    const Outline* outline;
    bool lacks_tag = false;                        // it needs a tag that the object does not have
    std::optional<std::string_view> missing = {};  // one of the required properties that are missing
    Fault fault = {};
    // Twice the depth of its fault, then how well the names fit.
    std::pair<std::uint32_t, std::ptrdiff_t> rank = {};
  };

  bool open() const { return !complaint_ && left_.size() > 1; }

  // Strikes out the candidates that fail a test, unless all of them do.
  template <class Test>
  bool keep(Test test) {
    if (std::none_of(left_.begin(), left_.end(), test)) return false;
    std::erase_if(left_, [&](const Candidate& candidate) { return !test(candidate); });
    return true;
  }

  // Only the start of a list is shown, so repeats are not looked for further on.
  std::vector<Value> joined(const Lists& lists) {
    constexpr std::size_t shown = 100;
    std::vector<Value> all;
    for (const std::vector<Value>* list : lists) {
      budget_.spend(list->size());
      for (const Value& value : *list) {
        if (all.size() >= shown || !advisor_.is_among(value, all, budget_)) all.push_back(value);
      }
    }
    return all;
  }

  void by_type() {
    const Value value = frame_.instance.value;
    json::Kinds kind = json::bit(frame_.instance.kind);
    if (value.type() == Type::number &&
        json::is_integer(json::number_of(value), json::Integers::by_value, &budget_))
      kind = json::number_kinds;

    if (by_value()) return;
    if (keep([&](const Candidate& candidate) { return (candidate.outline->kinds & kind) != 0; })) {
      if (open()) by_value();
      return;
    }
    json::Kinds kinds = 0;
    for (const Candidate& candidate : left_) kinds |= candidate.outline->kinds;
    complaint_ = {keyword_.name, type_mismatch, expected_types(kinds, value)};
  }

  // A union of constants is an enum.
  bool by_value() {
    const Value value = frame_.instance.value;
    Lists lists;
    for (const Candidate& candidate : left_) {
      const Values& values = candidate.outline->values;
      if (!values || advisor_.is_among(value, *values, budget_)) return false;
      lists.push_back(&*values);
    }
    complaint_ = {keyword_.name, type_mismatch, expected_values(joined(lists), value, budget_)};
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

  bool refers_to(schema::NodeId branch, std::string_view target) const {
    for (const schema::Keyword& keyword : advisor_.graph_.nodes[branch].keywords) {
      if (keyword.op != schema::Op::ref) continue;
      const std::string_view written = keyword.value.string();
      return written == target || written.substr(written.rfind('/') + 1) == target;
    }
    return false;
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
      return values && advisor_.is_among(tag->value, *values, budget_);
    };
    if (tag != nullptr && keep(matches)) return;
    if (!lacked_.empty()) return;

    for (Candidate& candidate : left_) {
      candidate.lacks_tag = property(candidate).values && (tag != nullptr || property(candidate).required);
      if (candidate.lacks_tag) lacked_.push_back(&*property(candidate).values);
    }
    lacked_name_ = name;
    if (lacked_.size() == left_.size()) complain_of_tag();
  }

  void complain_of_tag() {
    const std::vector<Value> values = joined(lacked_);
    if (const Member* tag = members_->find(lacked_name_, budget_)) {
      complaint_ = {keyword_.name, type_mismatch, expected_values(values, tag->value, budget_), tag->name};
      return;
    }
    complaint_ = {keyword_.name, missing_field,
                  "missing required property " + show_name(lacked_name_) + ", which must be "};
    append_values(complaint_->message, values, values.size());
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
                        (fault.refused.to == Step::To::member || fault.keyword->op == schema::Op::required);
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
    if (left_[0].lacks_tag && lacked_.size() > 1) complain_of_tag();
    if (open()) break_tie();
  }

  // Branches that tie on the value itself could each be mended, so each gets its say.
  void break_tie() {
    const auto is_misspelt = [&](const Candidate& candidate) {
      return candidate.missing &&
             advisor_.find_misspelling(frame_, *candidate.missing, *members_, budget_) != nullptr;
    };
    if (keep(is_misspelt)) return;

    json::Writer missing_names;
    missing_names.open('[');
    std::vector<Fault> faults;
    for (const Candidate& candidate : left_) {
      if (candidate.missing) missing_names.string(*candidate.missing);
      const schema::Op op = candidate.fault.keyword->op;
      const bool is_plain = op != schema::Op::any_of && op != schema::Op::one_of;
      if (is_plain && candidate.fault.depth == frame_.instance.depth) faults.push_back(candidate.fault);
    }
    const json::Document names(missing_names.close(']').take());
    if (names.root().size() == left_.size()) {
      std::vector<Value> missing;
      for (const Value name : names.root().items()) missing.push_back(name);
      missing = joined({&missing});
      if (missing.size() == 1) return;
      complaint_ = {keyword_.name, missing_field, "missing a required property: "};
      append_values(complaint_->message, missing, missing.size());
    } else if (faults.size() == left_.size()) {
      complaint_ = describe_alternatives(keyword_, faults, frame_.instance.value, budget_);
    } else {  // a list of values says more than a union within the union
      keep([](const Candidate& candidate) { return candidate.outline->values.has_value(); });
    }
  }

  Advisor& advisor_;
  const Frame& frame_;
  const schema::Keyword& keyword_;
  const Union& union_;
  Members* members_;
  Budget& budget_;
  std::vector<Candidate> left_;
  std::string_view lacked_name_;  // the first tag that some candidates lack,
  Lists lacked_;                  // and the values that they want
  std::optional<Complaint> complaint_;
};

Advice Advisor::choose_branch(const Frame& frame, Members* members, const FirstFault& first_fault,
                              Budget& budget) {
  return Choice{*this, frame, members, budget}.make(first_fault);
}

}  // namespace assay::explain
