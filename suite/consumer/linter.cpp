#include <assay/lint.h>

int main() {
  const assay::LintReport report = assay::lint(R"({"type": "string", "default": 0})");
  return report.findings.size() == 1 && report.findings[0].rule == "invalid-default" ? 0 : 1;
}
