// An MCP client checks the schemas of a server it does not trust, then the arguments of each call.
#include <assay/assay.h>

#include <iostream>
#include <map>
#include <string>

int main() {
  // Each tool's `inputSchema`, as `tools/list` gave it.
  const std::map<std::string, std::string> listed{
      {"forecast", R"({"type": "object", "required": ["city"],
                       "properties": {"city": {"type": "string"}, "days": {"type": "integer", "maximum": 14}}})"},
      {"search", R"({"type": "object", "properties": {"query": {"type": "string", "required": true}}})"},
  };

  // A tool with an unusable schema is left out; the others stay available.
  const assay::Options options = assay::Options::mcp();
  std::map<std::string, assay::Validator> tools;
  for (const auto& [name, input_schema] : listed) {
    try {
      tools.emplace(name, assay::Validator{assay::compile(input_schema, options)});
    } catch (const assay::UnusableSchema& unusable) {
      for (const assay::Problem& problem : unusable.problems()) {
        std::cout << name << " is unusable at " << problem.pointer << ": " << problem.message << '\n';
      }
    }
  }

  // Only `valid` lets a call through: `undecided` and `malformed` are not verdicts.
  assay::Validator& forecast = tools.at("forecast");
  const bool accepted = forecast.check(R"({"city": "Oslo", "days": 3})") == assay::Outcome::valid;

  const assay::Report report = forecast.explain(R"({"city": "Oslo", "days": 30})");
  for (const assay::Error& error : report.errors) {
    std::cout << error.instanceLocation << ": " << error.message << '\n';
  }

  return tools.size() == 1 && accepted && report.outcome == assay::Outcome::invalid ? 0 : 1;
}
