// Whether every document that an old schema accepts is still accepted by a new one.
//
//   CompatCheck check(old_schema, new_schema);
//   check.try_sample(real_document);   // any number of times
//   const Compatibility answer = check.finish();
//
// It first tries to prove that. Where the proof fails, it follows the failure down to the keywords that are
// in doubt, and for each asks the sampler for a document that passes the old schema and breaks that keyword.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "assay/assay.h"
#include "authoring/place.h"

namespace assay::authoring {

struct CompatOptions {
  // Take it that no document has a property which the old schema leaves open and does not mention. Samples
  // are still held to the new schema as they are.
  bool allow_new_properties = false;
  // Treat every value of a sample as a secret.
  bool hide_values = false;
};

// One cause of incompatibility.
struct Break {
  std::string witness;           // a small document that the old schema accepts and the new one rejects
  Error error;                   // the new schema's
  SchemaPlace place;             // of that error's keyword
  bool is_new_property = false;  // the witness needs a property that only the new schema declares
  bool holds_secrets = false;    // it is what is left of a sample, and should not be shown
};

struct Compatibility {
  enum class Verdict : std::uint8_t { compatible, breaking, unknown };

  Verdict verdict = Verdict::unknown;
  std::vector<Break> breaks = {};           // new properties come last; at most `Limits::errors`
  bool truncated = false;                   // that limit was reached
  std::vector<SchemaPlace> unsettled = {};  // if it is unknown: in the new schema, where the proof failed
  std::string limit = {};                   // if it is unknown: the member of `Limits` that stopped the work
};

std::string_view to_string(Compatibility::Verdict verdict);

// The limits are those of the old schema. The answer depends on nothing but the schemas and the samples.
class CompatCheck {
 public:
  // Throws LimitReached.
  CompatCheck(const Schema& old_schema, const Schema& new_schema, const CompatOptions& options = {});
  CompatCheck(const CompatCheck&) = delete;
  CompatCheck& operator=(const CompatCheck&) = delete;
  ~CompatCheck();

  // Takes JSON text. Gives the old schema's outcome or, if that is valid and the new schema's is undecided,
  // that.
  Outcome try_sample(std::string_view document);
  Compatibility finish();

 private:
  class Work;
  std::unique_ptr<Work> work_;
};

}  // namespace assay::authoring
