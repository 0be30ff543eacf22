// The defaults that a document lacks.
//
//   const assay::Filled filled = schema.fill(R"({"host": "a"})");
//   filled.text    {"host": "a", "port": 80}
//   filled.patch   [{"op":"add","path":"/port","value":80}]
#pragma once

#include <string>

#include "assay/report.h"

namespace assay {

// `text` and `patch` are empty if the document is malformed, or a limit stopped the search for defaults.
struct Filled {
  Report report;      // of the filled document, so a default that breaks the schema is among its errors
  std::string text;   // the filled document; of a text, every byte that was there stays
  std::string patch;  // a JSON Patch (RFC 6902) that only adds, and "[]" if nothing is lacking

  // Adds the defaults to the document that was filled, as any nlohmann::basic_json.
  template <class Json>
  void apply_to(Json& document) const {
    if (!patch.empty()) document.patch_inplace(Json::parse(patch));
  }
};

}  // namespace assay
