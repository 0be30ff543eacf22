/* assay from C, and from any language that can call C. docs/c.md has an example.
 *
 * Text goes in as UTF-8 with its size in bytes. Text that comes out ends with a NUL and lives as long as the
 * report that it came from. No exception leaves these functions. Threads may share a schema or a report. */
#ifndef ASSAY_C_API_H
#define ASSAY_C_API_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef struct assay_schema assay_schema;
typedef struct assay_report assay_report;

/* Let a document through only on ASSAY_VALID. */
typedef enum assay_outcome {
  ASSAY_VALID,
  ASSAY_INVALID,
  ASSAY_MALFORMED, /* it is not JSON */
  ASSAY_UNDECIDED  /* a limit stopped the work, or memory ran out */
} assay_outcome;

typedef enum assay_field {
  ASSAY_MESSAGE,  /* one sentence */
  ASSAY_LOCATION, /* a JSON Pointer into the document; for a schema's problem, into the schema */
  ASSAY_KEYWORD,
  ASSAY_JSON /* all the facts, as a JSON object */
} assay_field;

const char* assay_version(void);

/* `options` is a JSON object that ends with a NUL, or NULL. Returns NULL if the schema is unusable or an
 * option is wrong. Then `*problems`, unless `problems` is NULL, gets a report whose errors say why; else it
 * gets NULL. */
assay_schema* assay_compile(const char* schema, size_t size, const char* options, assay_report** problems);
void assay_schema_free(assay_schema* schema);

/* The outcome alone, which is the fastest call. */
assay_outcome assay_check(const assay_schema* schema, const char* document, size_t size);
/* The outcome with its errors. */
assay_report* assay_explain(const assay_schema* schema, const char* document, size_t size);
/* The same for the part of the document at a JSON Pointer. Where there is none, the JSON text `if_absent`
 * stands for it; if that is NULL, the outcome is ASSAY_MALFORMED. */
assay_report* assay_explain_at(const assay_schema* schema, const char* document, size_t size,
                               const char* pointer, const char* if_absent);
/* Adds the defaults that the document lacks, and explains the result. */
assay_report* assay_fill(const assay_schema* schema, const char* document, size_t size);

/* A report is NULL if memory ran out. These functions take NULL as an undecided report with no errors. */
assay_outcome assay_report_outcome(const assay_report* report);
/* Why the outcome is malformed or undecided, or the schema unusable. Otherwise it is empty. */
const char* assay_report_message(const assay_report* report);
size_t assay_report_error_count(const assay_report* report);
/* NULL past the last error. A location can hold a NUL, so `*size`, unless `size` is NULL, gets the size. */
const char* assay_report_error(const assay_report* report, size_t index, assay_field field, size_t* size);
/* From assay_fill: the filled document, and the JSON Patch that fills it. NULL if there is none. */
const char* assay_report_filled(const assay_report* report);
const char* assay_report_patch(const assay_report* report);
void assay_report_free(assay_report* report);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
#endif
