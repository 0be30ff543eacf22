// What may explain a disagreement: the ways in which ajv departs from the specification, and for any other
// validator the behaviour that the specification leaves open. docs/suite-reference.md describes each.
#pragma once

#include <functional>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "authoring/tree.h"
#include "differential/testimony.h"

namespace assay::suite {

// One keyword, applied to one value.
struct Step {
  std::string keyword;
  const authoring::Tree* schema;  // that holds the keyword; not to be relied on in another document
  std::string schema_path;        // the path that validation took to that schema
  const authoring::Tree* instance;
  bool valid;
  const authoring::Tree* target = nullptr;  // the last subschema that it applied

  const authoring::Tree& argument() const { return schema->at(keyword); }
  bool on(Type type) const { return instance->type == type; }
};

// What is known about one disagreement: above all, which keywords the plain walk applied to which values.
class Evidence {
 public:
  using Keywords = std::initializer_list<std::string_view>;
  using StepTest = std::function<bool(const Step&)>;

  // `verbose_output` is the plain walk's.
  Evidence(const Case& of_case, std::string_view data, std::string_view verbose_output,
           Testimony::Verdict theirs);
  Evidence(const Evidence&) = delete;
  Evidence& operator=(const Evidence&) = delete;

  // Whether one of the keywords was applied in a step that passes the test.
  bool applied(Keywords keywords, const StepTest& test = nullptr) const;
  // The same, to the same value as `step`, by its schema or by a subschema of that.
  bool applied_beside(const Step& step, Keywords keywords, const StepTest& test = nullptr) const;

  // The first step that passes the test; null if there is none.
  const Step* first_step(const StepTest& test) const;

  const Case& test_case;
  const authoring::Tree schema;
  const authoring::Tree document;
  const Testimony::Verdict verdict;  // the other validator's

 private:
  void read_subschema(const authoring::Tree& unit);
  const authoring::Tree& subschema_at(std::string_view uri) const;

  std::vector<Step> steps_;
};

struct Divergence {
  std::string_view name;
  std::string_view section;  // of the specification that decides it

  // A minimal example. This entry must be the one that explains it.
  Dialect dialect;
  std::string_view schema;
  std::string_view data;
  bool valid;

  // Asked only where the other validator has disagreed with assay.
  bool (*covers)(const Evidence&);

  std::optional<Formats> formats = std::nullopt;  // for the example
};

std::span<const Divergence> ajv_divergences();

// Those of ajv for a validator that calls itself so, and the optional behaviours for any other.
std::span<const Divergence> divergences_of(std::string_view implementation);
bool is_ajv(std::string_view implementation);

Case example_of(const Divergence& divergence);

}  // namespace assay::suite
