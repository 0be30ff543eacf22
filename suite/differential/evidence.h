// What is known about one disagreement: above all, which keywords the plain walk applied to which values.
#pragma once

#include <functional>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "differential/testimony.h"
#include "generate/tree.h"

namespace assay::suite {

// One keyword, applied to one value.
struct Step {
  std::string keyword;
  const generate::Tree* schema;  // that holds the keyword; not to be relied on in another document
  std::string schema_path;       // the path that validation took to that schema
  const generate::Tree* instance;
  bool valid;

  const generate::Tree& argument() const { return schema->at(keyword); }
  bool on(Type type) const { return instance->type == type; }
};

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

  const Case& test_case;
  const generate::Tree schema;
  const generate::Tree document;
  const Testimony::Verdict verdict;  // the other validator's

 private:
  void read_subschema(const generate::Tree& unit);
  const generate::Tree& subschema_at(std::string_view uri) const;

  std::vector<Step> steps_;
};

}  // namespace assay::suite
