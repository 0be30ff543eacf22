// Finds the values that no report may show: those under `writeOnly: true` or `format: password`.
//
// An invalid document is the very one in which the usual rules for annotations fail, so this errs toward
// hiding. A value is secret if any subschema that could apply to it says so, in a branch that passes or not.
// So is a member that has the name of a secret property, or a misspelling of it, but is out of place:
//
//   {"pasword": "hunter2"}      [{"password": "hunter2"}]      "password:hunter2"
//
// And so is any copy of a secret. A slip can also put a secret into a name, which is then hidden too:
//
//   {password:hunter2}          {password: abc,hunter2}
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "json/tape.h"
#include "report/outline.h"
#include "support/hash.h"
#include "walk/walk.h"

namespace assay::report {

// Whether a document of this schema can hold a secret.
bool has_secrets(const schema::Graph& graph);

class Secrets {
 public:
  explicit Secrets(walk::Walk& walk);

  bool in_schema() const { return in_schema_; }

  // Starts on a document. With `hide_all`, every value is secret.
  void find(Value document, bool hide_all);
  bool in_document() const { return !found_.empty(); }
  // Whether the value is a secret, holds one or is part of one.
  bool touch(Value value) const;
  bool hides_names() const { return !stand_ins_.empty(); }
  bool hides_name(std::string_view name) const { return stand_ins_.find(name) != nullptr; }
  // The name of a member of the document, or what stands in for it.
  std::string_view shown(std::string_view name) const;

 private:
  using Nodes = std::vector<NodeId>;
  using Applicator = std::pair<NodeId, const Keyword*>;
  using Spans = std::vector<std::pair<const void*, const void*>>;  // starts and ends on the tape

  void add_copies(json::TapeView root);
  bool mentions_secret(std::string_view text);
  void search(json::TapeView value, const Nodes& nodes);
  std::vector<Applicator> applicators_of(const Nodes& nodes);
  Nodes for_child(const std::vector<Applicator>& applicators, const walk::Step& step);
  bool is_secret_name(std::string_view name);
  std::optional<std::string> stand_in_for(std::string_view name, json::TapeView value, bool follows_secret);

  walk::Walk& walk_;
  const schema::Graph& graph_;
  schema::NodeMemo<bool> seen_;
  std::vector<bool> is_secret_;  // by node: it, or one that it applies in place, says so
  std::vector<bool> leads_to_secret_;
  bool in_schema_;
  bool hides_all_ = false;
  std::vector<std::string_view> secret_names_;
  Table<std::string_view, bool> is_plain_somewhere_;  // for each name that the schema declares
  Table<std::string_view, std::string> stand_ins_;    // by the name that is hidden
  Spans found_;                                       // in order
};

}  // namespace assay::report
