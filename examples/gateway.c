/* Checks a tool call's arguments from C99, and fills in their defaults.
 *   cc -std=c99 gateway.c $(pkg-config --cflags --libs assay-c) */
#include <assay/c_api.h>
#include <stdio.h>
#include <string.h>

static const char tool[] =
    "{\"required\": [\"city\"], \"properties\": {\"days\": {\"maximum\": 14, \"default\": 3}}}";
static const char arguments[] = "{\"city\":\"Oslo\"}";
static const char call[] = "{\"params\": {\"arguments\": {\"city\": \"Oslo\", \"days\": 30}}}";

int main(void) {
  assay_report* problems;
  assay_schema* schema = assay_compile(tool, strlen(tool), "{\"profile\": \"mcp\"}", &problems);
  if (schema == NULL) {
    fprintf(stderr, "%s\n", assay_report_message(problems));
    assay_report_free(problems);
    return 1;
  }

  if (assay_check(schema, arguments, strlen(arguments)) == ASSAY_VALID) {
    assay_report* filled = assay_fill(schema, arguments, strlen(arguments));
    if (assay_report_outcome(filled) == ASSAY_VALID) puts(assay_report_filled(filled));
    assay_report_free(filled);
  }

  assay_report* report = assay_explain_at(schema, call, strlen(call), "/params/arguments", "{}");
  for (size_t index = 0; index < assay_report_error_count(report); ++index) {
    printf("%s: %s\n", assay_report_error(report, index, ASSAY_LOCATION, NULL),
           assay_report_error(report, index, ASSAY_MESSAGE, NULL));
  }
  assay_report_free(report);
  assay_schema_free(schema);
  return 0;
}
