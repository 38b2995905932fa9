/* muntin scale: times a job on more and more cores, and reports how it scales. */
#include "scale.h"

#include "commands.h"
#include "files/atomic_write.h"
#include "launch/study.h"
#include "options/parse.h"
#include "process.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { MOST_REPEATS = 100 };
static const double SHORTEST_TRUSTED = 0.05; /* seconds */

typedef struct {
    tool_job job;
    scale_study study;
    scale_point points[STUDY_MOST_LAYOUTS];
    double seconds[STUDY_MOST_LAYOUTS][MOST_REPEATS];
    int repeats;
    const char *grown; /* the option's name, or NULL */
    double dimension;  /* 0 until known */
    int grown_word;    /* the word, added to the program's, that sets it */
    const char *digest;
    bool digests_differ;
} scaling;

static int by_cores(const void *first, const void *second) {
    const study_layout *a = first, *b = second;
    const int difference = a->ranks * a->threads - b->ranks * b->threads;
    return difference ? difference : a->threads - b->threads;
}

static void place_points(scaling *work, study_layouts layouts) {
    const int cores = tool_room(&work->job, 1);
    if (layouts.count == 0) {
        for (int ranks = 1; ranks < cores; ranks *= 2)
            layouts.items[layouts.count++] = (study_layout){ranks, .threads = 1};
        layouts.items[layouts.count++] = (study_layout){cores, .threads = 1};
    }
    qsort(layouts.items, (size_t)layouts.count, sizeof *layouts.items, by_cores);
    const double fewest = layouts.items[0].ranks * layouts.items[0].threads;
    for (int k = 0; k < layouts.count; k++) {
        const study_layout layout = layouts.items[k];
        work->points[k] = (scale_point){layout.ranks, layout.threads,
                                        layout.ranks * layout.threads / fewest, .work_ratio = 1};
    }
    work->study.points = work->points;
    work->study.count = layouts.count;
    if (work->points[layouts.count - 1].core_ratio * fewest > cores)
        mtn_warn(work->job.ctx,
                 "there are only %d cores, so larger layouts show sharing and not scaling", cores);
}

static void find_grown_option(scaling *work) {
    tool_job *job = &work->job;
    const char *value = tool_given(job, work->grown);
    if (!value || scale_grow(value, 0, 1).work_ratio == 0) {
        mtn_option_refuse(job->ctx, "grow",
                          "give the program --%s with a positive value to start from, such as 1000 "
                          "or 640x480",
                          work->grown);
        return;
    }
    /* The last mention wins, over an earlier one and over --config. */
    const int end = tool_options_end(job);
    char **words = mtn_alloc(job->ctx, job->word_count + 2, sizeof *words);
    if (!words)
        return;
    for (int at = 0; at < job->word_count; at++)
        words[at + (at >= end)] = job->words[at];
    job->words = words;
    job->word_count++;
    work->grown_word = end;
    work->points[0].value = value;
}

/* One number for --size is the side of a grid, whose axes the first run has reported. */
static void grow_points(scaling *work, const json_t *first_summary) {
    mtn_context *ctx = work->job.ctx;
    const char *base = work->points[0].value;
    if (work->dimension == 0) {
        int64_t sizes[3];
        const int64_t count = mtn_parse_sizes(base, 3, sizes);
        const int64_t axes = json_integer_value(json_object_get(first_summary, "process_axes"));
        const bool side = count == 1 && mtn_same_word(work->grown, "size");
        work->dimension = (double)mtn_max(side ? axes : count, 1);
        mtn_note(ctx, "taking the work to go as --%s to the power %g; if not, give --dimension",
                 work->grown, work->dimension);
    }
    for (scale_point *point = work->points + 1; point < work->points + work->study.count; point++) {
        const scale_grown grown = scale_grow(base, work->dimension, point->core_ratio);
        if (grown.work_ratio == 0)
            mtn_option_refuse(ctx, "grow", "%s would grow too large; check --dimension", base);
        point->work_ratio = grown.work_ratio;
        point->value = mtn_format(ctx, "%s", grown.text);
    }
}

static void time_once(scaling *work, int position, int repeat) {
    mtn_context *ctx = work->job.ctx;
    const scale_point *point = &work->points[position];
    const study_layout layout = {point->ranks, .threads = point->threads};
    if (work->grown)
        work->job.words[work->grown_word] = mtn_format(ctx, "--%s=%s", work->grown, point->value);
    mtn_note(ctx, "round %d of %d: %s", repeat + 1, work->repeats, study_name(ctx, layout));
    json_auto_t *summary = study_run(&work->job, layout, "");
    work->seconds[position][repeat] =
        fmax(json_number_value(json_object_get(summary, "seconds")), 1e-9);
    const char *digest = json_string_value(json_object_get(summary, "digest"));
    if (digest && !work->digest)
        work->digest = mtn_format(ctx, "%s", digest);
    else if (digest)
        work->digests_differ |= strcmp(digest, work->digest) != 0;
    if (summary && work->grown && position == 0 && repeat == 0)
        grow_points(work, summary);
}

/* Each round visits every layout, so that a slow spell of the machine touches them all alike. */
static void measure(scaling *work) {
    scale_study *study = &work->study;
    for (int repeat = 0; repeat < work->repeats; repeat++)
        for (int k = 0; k < study->count && mtn_ok(work->job.ctx); k++)
            time_once(work, k, repeat);
    for (int k = 0; k < study->count; k++) {
        double *seconds = work->seconds[k];
        qsort(seconds, (size_t)work->repeats, sizeof *seconds, mtn_compare_doubles);
        work->points[k].seconds =
            (seconds[(work->repeats - 1) / 2] + seconds[work->repeats / 2]) / 2;
        work->points[k].fastest = seconds[0];
        work->points[k].slowest = seconds[work->repeats - 1];
    }
    study->serial_fraction =
        (study->kind == SCALE_WEAK ? scale_fit_weak : scale_fit_strong)(study->count, work->points);
}

static void warn_of_doubts(const scaling *work) {
    mtn_context *ctx = work->job.ctx;
    const double s = work->study.serial_fraction;
    if (isnan(s))
        mtn_warn(ctx, "a serial fraction needs runs on two different numbers of cores");
    else if (work->points[0].seconds < SHORTEST_TRUSTED)
        mtn_warn(ctx, "the job takes only %.2g s, so its times are mostly noise; give it more work",
                 work->points[0].seconds);
    else if (s < 0 || s > 1)
        mtn_note(ctx, "a serial fraction %s",
                 s < 0 ? "below 0 means better than ideal scaling: more cache, or noise"
                       : "above 1 means that more cores get less done");
    if (work->digests_differ && !work->grown)
        mtn_warn(ctx, "the result is not the same in all runs; muntin verify looks into it");
}

static json_t *real_or_null(double value) {
    return isfinite(value) ? json_real(value) : json_null();
}

static double gustafson_at(const scale_study *study, const scale_point *point) {
    return isnan(study->serial_fraction)
               ? 1
               : scale_gustafson(study->serial_fraction, point->core_ratio);
}

static void report_json(const scaling *work, const char *plot) {
    const scale_study *study = &work->study;
    mtn_job *job = work->job.ctx->job;
    json_t *runs = json_array();
    for (const scale_point *point = study->points; point < study->points + study->count; point++) {
        const double speedup = scale_speedup(study, point, point->seconds);
        json_array_append_new(runs, json_pack("{si si sf sf sf sf sf sf ss*}", "ranks",
                                              point->ranks, "threads", point->threads, "seconds",
                                              point->seconds, "speedup", speedup, "efficiency",
                                              speedup / point->core_ratio, "gustafson",
                                              gustafson_at(study, point), "fastest", point->fastest,
                                              "slowest", point->slowest, "value", point->value));
    }
    mtn_summary_put(job, "runs", runs);
    mtn_summary_put(job, "serial_fraction", real_or_null(study->serial_fraction));
    mtn_summary_put(job, "dimension", real_or_null(work->grown ? work->dimension : NAN));
    mtn_summary_put(job, "plot", plot ? mtn_json_name(plot) : json_null());
}

static void print_table(const scaling *work) {
    const scale_study *study = &work->study;
    printf("ranks threads   seconds  spread  speed-up  efficiency  Gustafson%s%s\n",
           work->grown ? "  --" : "", work->grown ? work->grown : "");
    for (const scale_point *point = study->points; point < study->points + study->count; point++) {
        const double speedup = scale_speedup(study, point, point->seconds);
        printf("%5d %7d %9.4g %6.0f%% %9.2f %10.0f%% %10.2f%s%s\n", point->ranks, point->threads,
               point->seconds, 100 * (point->slowest - point->fastest) / point->seconds, speedup,
               100 * speedup / point->core_ratio, gustafson_at(study, point),
               work->grown ? "  " : "", work->grown ? point->value : "");
    }
    if (!isnan(study->serial_fraction))
        printf("\nserial fraction s = %.3g, from T/T₀ = %s\n", study->serial_fraction,
               work->grown ? "1 + (r − 1)s" : "s + (1 − s)/r");
}

/* A plot replaces a file only if the user has named it. */
static const char *plot_path(const scaling *work, const char *given) {
    if (given)
        return mtn_same_word(given, "none") ? NULL : given;
    mtn_context *ctx = work->job.ctx;
    const char *kind = work->grown ? "weak" : "strong";
    const char *path = mtn_format(ctx, "%s-%s.svg", work->study.program, kind);
    struct stat found;
    for (int number = 2; path && lstat(path, &found) == 0; number++)
        path = mtn_format(ctx, "%s-%s-%d.svg", work->study.program, kind, number);
    return path;
}

static void save_plot(const scaling *work, const char *path) {
    mtn_context *ctx = work->job.ctx;
    char *text = NULL;
    size_t size = 0;
    FILE *svg = open_memstream(&text, &size);
    if (svg)
        scale_plot(ctx, svg, &work->study);
    if (!svg || fclose(svg) != 0)
        mtn_fail(ctx, MTN_FAILED, "there is no memory left to draw %s", path);
    mtn_staged *staged = mtn_stage(ctx, path);
    mtn_staged_append(staged, text, (int64_t)size);
    if (mtn_staged_commit(staged))
        mtn_note(ctx, "wrote %s", path);
    free(text);
}

static void scale(scaling *work, study_layouts layouts, const char *plot) {
    mtn_context *ctx = work->job.ctx;
    const char *path = plot_path(work, plot);
    if (work->job.profile.path)
        mtn_protect_control(ctx, work->job.profile.path);
    if (path) { /* a bad path is found before the runs, and not after them */
        mtn_try_output(ctx, path, "the plot", 0);
        mtn_check_suffix(ctx, path, "the plot", ".svg");
    }
    study_require_free_layout(&work->job);
    place_points(work, layouts);
    if (work->grown)
        find_grown_option(work);
    measure(work);
    if (!mtn_ok(ctx))
        return;
    warn_of_doubts(work);
    path = plot_path(work, plot);
    if (ctx->job->options.json)
        report_json(work, path);
    else if (!mtn_quiet(ctx))
        print_table(work);
    fflush(stdout);
    if (path)
        save_plot(work, path);
}

/* In `--grow --size` the second word is a value, though it looks like an option of ours. */
static void undress_grown_option(int argc, char **argv) {
    for (int at = 2; at < argc && strcmp(argv[at], "--") != 0; at++)
        if (strcmp(argv[at - 1], "--grow") == 0)
            argv[at] += strspn(argv[at], "-");
}

int tool_scale(int argc, char **argv) {
    undress_grown_option(argc, argv);
    mtn_context *ctx = mtn_start_alone(
        argc, argv,
        &(mtn_program_desc)MTN_PROGRAM(.purpose =
                                           "Times a job on more and more cores: muntin scale "
                                           "--strong|--weak [options] -- PROGRAM ..."));
    const bool strong = mtn_option_flag(ctx, "strong", "keep the problem as it is");
    const bool weak = mtn_option_flag(ctx, "weak", "grow the problem with the cores");
    const char *grown = mtn_option_text(ctx, "grow", NULL, "the program's option that grows");
    const double dimension =
        mtn_option_real(ctx, "dimension", 0,
                        "work goes as this power of that option; by default a grid's axes, or 1");
    const study_layouts layouts = study_option_layouts(
        ctx, "such as 1,2,2x4 (RANKSxTHREADS); by default ranks double up to all cores");
    const int64_t repeats = mtn_option_int(ctx, "repeats", 3, "runs of each; the median counts");
    const char *plot =
        mtn_option_file(ctx, "plot", NULL, "the SVG, by default PROGRAM-strong.svg or so; or none");
    if (repeats < 1 || repeats > MOST_REPEATS)
        mtn_option_refuse(ctx, "repeats", "must be from 1 to %d", MOST_REPEATS);
    if (dimension < 0 || (dimension > 0 && !weak))
        mtn_option_refuse(ctx, "dimension", "must be above 0, and goes with --weak");
    const tool_job job = tool_job_open(ctx, argc, argv);
    if (strong == weak)
        mtn_fail(ctx, MTN_BAD_INPUT,
                 "give one of --strong (a fixed problem) and --weak (it grows)");
    else if (weak != (grown != NULL))
        mtn_fail(ctx, MTN_BAD_INPUT, "--weak and --grow go together, as in --weak --grow size");
    scaling *work = mtn_alloc(ctx, 1, sizeof *work);
    if (!work)
        return mtn_finish(ctx);
    work->job = job;
    work->study = (scale_study){weak ? SCALE_WEAK : SCALE_STRONG, .program = job.name};
    work->repeats = (int)repeats;
    work->grown = grown ? grown + strspn(grown, "-") : NULL;
    work->dimension = dimension;
    scale(work, layouts, plot);
    return mtn_finish(ctx);
}
