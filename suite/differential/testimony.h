// What another validator says about a document, in a form that holds no text of the schema or the document.
#pragma once

#include <cstddef>
#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "driver/bowtie_client.h"
#include "driver/cases.h"

namespace assay::suite {

// Where a keyword failed, as an index into `locations_in`, and the keyword.
using Failure = std::pair<std::size_t, std::string>;

// The JSON Pointer of each value in a document, in the order in which they are written.
std::vector<std::string> locations_in(std::string_view document);

struct Testimony {
  enum class Verdict : std::uint8_t {
    valid,
    invalid,
    refused,  // it would not compile the schema
    crashed,  // it failed on this document
    skipped,
  };
  Verdict verdict = Verdict::skipped;
  std::set<Failure> failures = {};  // empty if it does not say why
};

std::string_view to_string(Testimony::Verdict verdict);

// One for each test.
std::vector<Testimony> hear(BowtieClient& client, const Case& test_case);

}  // namespace assay::suite
