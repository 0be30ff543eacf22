#include "authoring/compat.h"

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <set>
#include <unordered_set>
#include <utility>

#include "api/compiled.h"
#include "assay/json.h"
#include "authoring/doubts.h"
#include "authoring/shrink.h"
#include "json/equality.h"
#include "json/tape.h"
#include "report/secrets.h"

namespace assay::authoring {
namespace {

constexpr std::uint64_t steps_for_a_witness = 400'000;
constexpr std::uint64_t steps_for_shrinking = 2'000'000;
constexpr int blind_tries = 40;

// Notes the members of a document that a schema has something to say about.
class MemberWatcher : public walk::Observer {
 public:
  // Either all that passing subschemas say, or else what `properties` declares in any.
  MemberWatcher(Model& model, NodeId entry, bool declared_only)
      : Observer(model.walk(), walk::Extent::everything),
        model_(model),
        entry_(entry),
        declared_only_(declared_only) {
    if (declared_only) {
      watched = 0;
    } else {
      watched = bit(Op::required) | bit(Op::dependent_required) | bit(Op::dependent_schemas) |
                bit(Op::property_dependencies) | bit(Op::constant) | bit(Op::enumeration);
    }
  }

  bool subschema(walk::Frame& frame) override {
    if (frame.parent == nullptr) frame.node = entry_;
    if (frame.on_child() && frame.instance.step.to == walk::Step::To::member) {
      const Op op = frame.parent->keyword->op;
      const bool says_something = op == Op::pattern_properties || !model_.keywords(frame.node).empty();
      if (op == Op::properties || (!declared_only_ && says_something))
        members.push_back(frame.instance.value.address());
    }
    const std::size_t before = members.size();
    const bool valid = walk_.evaluate(frame, this);
    if (!valid && !declared_only_) members.resize(before);
    return valid;
  }

  bool keyword(walk::Frame& frame) override {
    const Op op = frame.keyword->op;
    const auto note = [&](std::string_view name) {
      if (frame.instance.kind != Kind::object) return;
      if (const Member* member = walk_.members_of(frame.instance).find(name, walk_.budget()))
        members.push_back(member->value.address());
    };
    for (const Edge& edge : frame.keyword->edges) {
      note(edge.name);
      if (op == Op::dependent_required) note(edge.second_name);
    }
    const bool valid = walk_.evaluate_keyword(frame);
    if (valid && (op == Op::constant || op == Op::enumeration)) {
      json::TapeView(frame.instance.value).all_within([&](json::TapeView part) {
        members.push_back(part.address());
        return true;
      });
    }
    return valid;
  }

  std::vector<const void*> members;

 private:
  Model& model_;
  NodeId entry_;
  bool declared_only_;
};

// Calls `visit` with each value of a document that is no array or object, and with its JSON text.
template <class Visit>
void each_scalar_of(const json::Document& document, Visit visit) {
  json::TapeView(document.root()).all_within([&](json::TapeView part) {
    if (part.kind() != Kind::array && part.kind() != Kind::object)
      visit(part, json::write(part, json::Keep::all));
    return true;
  });
}

}  // namespace

class CompatCheck::Work {
 public:
  Work(const Schema& old_schema, const Schema& new_schema, const CompatOptions& options)
      : old_(old_schema), new_(new_schema), options_(options), model_({old_schema, new_schema}) {}

  Outcome try_sample(std::string_view text) {
    const Outcome before = old_.check(text);
    const Outcome after = before == Outcome::valid ? new_.check(text) : before;
    if (before != Outcome::valid || after != Outcome::invalid) return after;
    const json::Document document(text, limits().document_depth);
    model_.budget().run(text.size(), [&] {
      consider(Tree::of(document.root()), true);
      return true;
    });
    return before;
  }

  Compatibility finish() {
    Compatibility answer;
    std::vector<Doubt> doubts;
    // A sample can break at a new property that the proof has excused.
    if (prove(doubts) && breaks_.empty()) return {Compatibility::Verdict::compatible};
    model_.run([&] {
      within(model_.allowance(), [&] { seek_witnesses(doubts); });
      return true;
    });
    answer.breaks = breaks_;
    std::ranges::stable_sort(answer.breaks, {}, &Break::is_new_property);
    answer.truncated = is_full();
    if (!answer.breaks.empty()) {
      answer.verdict = Compatibility::Verdict::breaking;
      return answer;
    }
    answer.limit = limit_;
    std::set<const Keyword*> listed;
    for (const Doubt& doubt : doubts) {
      if (listed.size() < limits().errors && listed.insert(doubt.place.keyword).second)
        answer.unsettled.push_back(model_.place_of(doubt.place));
    }
    if (doubts.empty()) {
      const Rule obscure = model_.obscure_part();
      answer.unsettled = {model_.place_of(obscure.node != no_node ? obscure : Rule{model_.entry(1)})};
    }
    return answer;
  }

 private:
  const Limits& limits() { return model_.budget().limits(); }
  bool is_full() { return breaks_.size() >= std::max<std::size_t>(limits().errors, 1); }

  // Says whether the work came to its end, and notes the limit that stops it otherwise.
  template <class Part>
  bool within(std::uint64_t steps, Part part) {
    const auto noting_limit = [&] {
      try {
        part();
        return true;
      } catch (const LimitReached& limit) {
        limit_ = limit.limit;
        return false;
      }
    };
    return model_.budget().attempt(steps, noting_limit).value_or(false);
  }

  // If it cannot, it gives the doubts.
  bool prove(std::vector<Doubt>& doubts) {
    if (model_.obscure_part().node != no_node) return false;
    return model_.run([&] {
      bool is_proved = false;
      doubts.clear();
      // Without twins there is still a proof, though a weaker one.
      within(model_.allowance() / 4, [&] { model_.find_twins(); });
      within(model_.allowance() / 2, [&] {
        Prover prover(model_);
        const Effort effort{.excuses_new_properties = options_.allow_new_properties};
        const NodeId old_entry = model_.entry(0);
        is_proved = prover.follows(Constraints(model_, {&old_entry, 1}), model_.entry(1), effort);
        if (!is_proved) find_doubts(model_, prover, effort, doubts);
      });
      return is_proved;
    });
  }

  void seek_witnesses(const std::vector<Doubt>& doubts) {
    Sampler sampler(model_);
    Random random(1);
    std::uint64_t usual_steps = steps_for_a_witness;
    int cut_short = 0;  // the tries in a row that ran out of steps
    const auto try_route = [&](std::span<const Aim> route, int round) {
      model_.budget().spend(1'000);  // which ends the search once the whole budget is spent
      std::optional<Tree> document;
      const Request request{model_.entry(0), route, nullptr, round % 3 == 2 ? std::size_t{10} : 0,
                            round == 0};
      const std::uint64_t steps =
          round == 1 ? std::max(usual_steps, model_.allowance() / (2 + doubts.size())) : usual_steps;
      const bool has_ended = within(steps, [&] { document = sampler.sample(random, request); });
      // Then it may be that even the smallest document of the old schema takes more.
      cut_short = has_ended ? 0 : cut_short + 1;
      if (cut_short > 16 && usual_steps < model_.allowance() / 16) usual_steps *= 2;
      if (document) consider(*document, false);
      return document.has_value();
    };
    // Every doubt gets its first try before any gets a second, and one answer is enough to stop trying hard.
    std::vector<const Doubt*> left;
    left.reserve(doubts.size());
    for (const Doubt& doubt : doubts) left.push_back(&doubt);
    for (int round = 0; round < (breaks_.empty() ? 8 : 2); ++round)
      std::erase_if(left, [&](const Doubt* doubt) {
        return is_full() || (try_route(doubt->route, round) && !breaks_.empty());
      });
    const std::array<Aim, 1> anywhere = {{{.failing = {model_.entry(1)}}}};
    for (int round = 0; round < blind_tries && breaks_.empty(); ++round) try_route(anywhere, round);
  }

  // Errors with one cause have one keyword, and one property if the schemas have named it.
  std::string cause_of(const Error& error) {
    if (old_names_.empty() && error.reason == Reason::unexpected_property) {
      for (NodeId node = 0; model_.is_of_first(node); ++node) {
        const Keyword* properties = model_.find(node, Op::properties);
        for (const Edge& edge : properties == nullptr ? std::span<const Edge>() : properties->edges)
          old_names_.insert(edge.name);
      }
    }
    const bool is_any_name =
        error.reason == Reason::unexpected_property && !old_names_.contains(error.property);
    return error.absoluteKeywordLocation + ' ' + (is_any_name ? "" : error.property);
  }

  bool is_witness(const std::string& text) const {
    return old_.check(text) == Outcome::valid && new_.check(text) == Outcome::invalid;
  }

  bool has_new_property(const std::string& text) {
    const json::Document written(text, limits().document_depth);
    const json::Document document(json::write(written.root(), json::Keep::last), limits().document_depth);
    MemberWatcher described(model_, model_.entry(0), false);
    MemberWatcher declared(model_, model_.entry(1), true);
    model_.walk().run(document.root(), &described);
    model_.walk().run(document.root(), &declared);
    const std::unordered_set<const void*> known(described.members.begin(), described.members.end());
    return std::ranges::any_of(declared.members, [&](const void* member) { return !known.contains(member); });
  }

  // Leaves only what the cause needs, as far as a share of the budget goes.
  void shrink_witness(const Tree& document, const std::string& cause, Break& found) {
    // These tell their steps, which a large schema makes many even for a small document.
    Validator old_validator(old_);
    Validator new_validator(new_);
    within(steps_for_shrinking + 200 * found.witness.size(), [&] {
      shrink_document(document, [&](const Tree& smaller) {
        std::string text = smaller.to_json();
        model_.budget().spend(200 + 2 * text.size());
        const bool breaks =
            old_validator.check(text) == Outcome::valid && new_validator.check(text) == Outcome::invalid;
        model_.budget().spend(old_validator.steps() + new_validator.steps());
        if (!breaks) return false;
        const Report report = new_validator.explain(text);
        model_.budget().spend(2'000 + new_validator.steps());
        const auto same =
            std::ranges::find(report.errors, cause, [this](const Error& error) { return cause_of(error); });
        if (same == report.errors.end()) return false;
        found.witness = std::move(text);
        found.error = *same;
        found.holds_secrets = found.holds_secrets && report.holds_secrets;
        return true;
      });
    });
  }

  // The values of a sample that either schema makes secret. They are known by their text, since shrinking may
  // move one to a place that is not secret.
  std::set<std::string> secrets_of(const std::string& sample) {
    const json::Document document(sample, limits().document_depth);
    std::set<std::string> texts;
    for (const Schema* schema : {&old_, &new_}) {
      walk::Walk walk(compiled_of(*schema).graph, model_.budget());
      report::Secrets secrets(walk);
      secrets.find(document.root(), false);
      each_scalar_of(document, [&](Value value, std::string text) {
        if (secrets.touch(value)) texts.insert(std::move(text));
      });
    }
    return texts;
  }

  // For what is left of a sample.
  void hide_secrets(Break& found, const std::set<std::string>& secrets) {
    bool hides = options_.hide_values;
    each_scalar_of(json::Document(found.witness, limits().document_depth),
                   [&](Value, const std::string& text) { hides = hides || secrets.contains(text); });
    if (!hides) return;
    found.holds_secrets = true;
    const Report hidden = new_.explain(found.witness, {.hide_values = true});
    const auto same = std::ranges::find(hidden.errors, cause_of(found.error),
                                        [this](const Error& other) { return cause_of(other); });
    found.error = same != hidden.errors.end() ? *same : hidden.errors.at(0);
  }

  // Keeps a witness for each cause that the document is the first to show.
  void consider(const Tree& document, bool is_sample) {
    const std::string text = document.to_json();
    if (!is_witness(text)) return;
    const Report report = new_.explain(text);
    std::optional<std::set<std::string>> secrets;  // found only if the sample shows a new cause
    for (const Error& error : report.errors) {
      const std::string cause = cause_of(error);
      const auto known = causes_.find(cause);
      if (is_full() || (known != causes_.end() && (is_sample || !known->second))) continue;
      const bool may_be_excused = options_.allow_new_properties && !is_sample;
      // If the budget does not last to tell, it must not raise an alarm that the option would have stopped.
      if (is_sample && !secrets) secrets = secrets_of(text);
      Break found{text, error, model_.place_of(1, error.absoluteKeywordLocation), may_be_excused,
                  is_sample && report.holds_secrets};
      shrink_witness(document, cause, found);
      within(model_.allowance(), [&] { found.is_new_property = has_new_property(found.witness); });
      if (found.is_new_property && (may_be_excused || known != causes_.end())) continue;
      if (secrets) hide_secrets(found, *secrets);
      causes_[cause] = found.is_new_property;
      breaks_.push_back(std::move(found));
    }
  }

  Schema old_, new_;
  CompatOptions options_;
  Model model_;
  std::vector<Break> breaks_;
  std::map<std::string, bool> causes_;  // and whether each has been seen only with a new property
  std::set<std::string_view> old_names_;
  std::string limit_;
};

std::string_view to_string(Compatibility::Verdict verdict) {
  constexpr std::array names = {"compatible", "breaking", "unknown"};
  return names[static_cast<std::size_t>(verdict)];
}

CompatCheck::CompatCheck(const Schema& old_schema, const Schema& new_schema, const CompatOptions& options)
    : work_(std::make_unique<Work>(old_schema, new_schema, options)) {}
CompatCheck::~CompatCheck() = default;

Outcome CompatCheck::try_sample(std::string_view document) { return work_->try_sample(document); }
Compatibility CompatCheck::finish() { return work_->finish(); }

}  // namespace assay::authoring
