/* Logs the probes of a transient run, and keeps its derived fields up to date. */
#include "history.h"

#include <stdio.h>
#include <string.h>

/* A name goes in quotes if CSV needs them, and after a prefix, so that no spreadsheet takes it for
 * a formula. */
static char *append_column(char *end, const char *prefix, const char *name) {
    const char *quote = strpbrk(name, ",\"") ? "\"" : "";
    end += sprintf(end, ",%s%s_", quote, prefix);
    for (; *name; name++) {
        if (*name == '"')
            *end++ = '"';
        *end++ = (char)(*name == '\n' || *name == '\r' ? ' ' : *name);
    }
    return end + sprintf(end, "%s", quote);
}

static mtn_log *open_log(const fem_history *history) {
    mtn_context *ctx = history->model->domain->ctx;
    const fem_case *study = history->model->study;
    const char *prefix = study->physics->unknown;
    size_t room = sizeof "time";
    for (int p = 0; p < study->probe_count; p++)
        room += sizeof ",\"_\"" + strlen(prefix) + 2 * strlen(study->probes[p].node->key);
    char *columns = mtn_alloc(ctx, 1, room);
    if (!columns)
        return NULL;
    char *end = columns + sprintf(columns, "time");
    for (int p = 0; p < study->probe_count; p++)
        end = append_column(end, prefix, study->probes[p].node->key);
    mtn_log *log = mtn_run_log(history->run, history->log_path, columns);
    mtn_free(ctx, columns);
    return log;
}

void fem_history_open(fem_history *history, mtn_run *run) {
    const fem_model *model = history->model;
    history->run = run;
    mtn_run_track_derived(run, history->results->flux);
    history->row = mtn_alloc(model->domain->ctx, model->study->probe_count + 1, sizeof(double));
    history->log = history->log_path ? open_log(history) : NULL;
}

void fem_history_note(const fem_history *history) {
    if (!history->log || !mtn_ok(history->model->domain->ctx))
        return;
    history->row[0] = mtn_run_time(history->run);
    mtn_probes_evaluate(history->probes, history->model->solution, history->row + 1);
    mtn_log_row(history->log, history->model->study->probe_count + 1, history->row);
}

void fem_history_update(const fem_history *history) {
    fem_case_set_time(history->model->study, mtn_run_time(history->run));
    fem_results_update(history->model, history->results);
}
