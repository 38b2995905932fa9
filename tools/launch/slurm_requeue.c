/* The commands of a Slurm script, which take a run across requeues and time limits to its end. */
#include "slurm_script.h"

#include "files/overwrite_guard.h"
#include <stdlib.h>

/* The shell runs a trap only between commands, so the launcher goes in the background. Slurm sends
 * the warning at once if the time limit is shorter than the notice. TERM is passed on as USR1,
 * since srun and Open MPI answer TERM by killing the ranks. */
static const char RUN[] =
    "# Slurm warns with USR1 before the time limit, and ends a job with TERM. A program that has\n"
    "# only just been started gets some seconds to begin its steps.\n"
    "warned= ended= launcher= began=$(date +%s)\n"
    "warn() {\n"
    "    early=$((began + 10 - $(date +%s)))\n"
    "    [ -z \"$SLURM_JOB_ID\" ] || [ $early -le 0 ] || sleep $early\n"
    "    until can_save; do\n"
    "        [ -z \"$ended\" ] && kill -0 $launcher 2>/dev/null || { warned=; return; }\n"
    "        sleep 1\n"
    "    done\n"
    "    kill -USR1 $launcher\n"
    "}\n"
    "trap 'warned=1 woken=1; [ -z \"$launcher\" ] || warn' USR1\n"
    "trap 'ended=1 woken=1; [ -z \"$launcher\" ] || kill -USR1 $launcher 2>/dev/null' TERM\n"
    "run() {\n"
    "    [ -z \"$ended\" ] || exit 143\n"
    "    launch \"$@\" &\n"
    "    launcher=$!\n"
    "    [ -z \"$warned\" ] || warn\n"
    "    while woken=; wait $launcher; status=$?; [ \"$woken\" ] && [ $status -gt 128 ]; do :; "
    "done\n"
    "    launcher=\n";

static const char UNHIDE[] = "    # This launcher reports 0 for a program that a signal ends.\n"
                             "    [ $status != 0 ] || [ -z \"$warned$ended\" ] || status=138\n";

#define STEP                                                                                       \
    "step() { [ -e \"$checkpoint\" ] && \"$muntin\" step -- \"$checkpoint\" || echo 0; }\n"        \
    "before=$(step)\n"

static const char RESUME[] = STEP "run %s\n"
                                  "[ $status != 0 ] || exit 0\n";

static const char FIRST_AS_GIVEN[] =
    "# --overwrite and --restart hold until this job has saved a checkpoint of its own.\n"
    "stamp=$checkpoint.muntin-job\n"
    "[ \"$(cat -- \"$stamp\" 2>/dev/null)\" = \"$job\" ] || echo \"$job\" >\"$stamp\" || exit 1\n"
    "saved() { [ \"$checkpoint\" -nt \"$stamp\" ]; }\n"
    "step() { saved && \"$muntin\" step -- \"$checkpoint\" || echo 0; }\n"
    "before=$(step)\n"
    "if saved; then\n"
    "    run --checkpoint=\"$checkpoint\" --overwrite=false --resume=false "
    "--restart=\"$checkpoint\"\n"
    "else\n"
    "    run --checkpoint=\"$checkpoint\"\n"
    "fi\n"
    "[ $status != 0 ] || { rm -f -- \"$stamp\"; exit 0; }\n";

static const char OWN_CHECKPOINT[] =
    "checkpoint=$PWD/muntin-job-$job.h5\n"
    "# Only a program that opens a run heeds this, and locks it. Any other is not warned.\n"
    "export MUNTIN_CHECKPOINT=\"$checkpoint\"\n"
    "rm -f -- \"$checkpoint.lock\"\n"
    "can_save() { [ -e \"$checkpoint.lock\" ]; }\n";

/* scontrol requeues a cancelled job too, so the job's state is looked at first. */
static const char GO_ON[] =
    "\n# Only the time limit is a reason to go on, and only if the run has come further.\n"
    "[ \"$SLURM_JOB_ID\" ] || exit $status\n"
    "case $(squeue --noheader --jobs \"$SLURM_JOB_ID\" --format '%%T %%r') in\n"
    "*TimeLimit) ;;\n"
    "RUNNING* | '') [ $status = 75 ] && [ -z \"$ended\" ]%s || exit $status ;;\n"
    "*) exit $status ;;\n"
    "esac\n"
    "if [ \"$(step)\" -le \"$before\" ]; then\n"
    "    echo \"$0: the run saved no new step, so it is not queued again; ask for more time\" >&2\n"
    "    exit 1\n"
    "fi\n"
    "scontrol requeue \"$SLURM_JOB_ID\" && exit 75\n"
    "echo \"$0: a new job goes on with the run\" >&2\n"
    "limit=$(squeue --noheader --jobs \"$SLURM_JOB_ID\" --format %%l)\n"
    "sbatch --dependency=\"afterany:$SLURM_JOB_ID\" ${limit:+\"--time=$limit\"} \\\n"
    "    ${SLURM_JOB_PARTITION:+\"--partition=$SLURM_JOB_PARTITION\"} \\\n"
    "    ${SLURM_JOB_ACCOUNT:+\"--account=$SLURM_JOB_ACCOUNT\"} "
    "${SLURM_JOB_QOS:+\"--qos=$SLURM_JOB_QOS\"} \\\n"
    "    \"$0\" \"$job\" || exit 1\n"
    "exit 75\n";

static const char *launch_function(mtn_context *ctx, const tool_command *command) {
    const int end = command->options_end, after = command->word_count - end;
    return mtn_format(ctx, "launch() {\n    exec %s \"$@\"%s%s\n}\n\n%s%s}\n\n",
                      mtn_shell_quote(ctx, end, command->words), after ? " " : "",
                      mtn_shell_quote(ctx, after, command->words + end), RUN,
                      command->hides_signals ? UNHIDE : "");
}

/* Each of these defines step() and `before`, runs the program, and exits if the run is done. */
static const char *one_start(const tool_job *job, const char *checkpoint) {
    mtn_context *ctx = job->ctx;
    const char *restart = tool_given(job, "restart");
    if (!checkpoint || (restart && mtn_same_file(restart, checkpoint)))
        return mtn_format(ctx, RESUME, "");
    if (restart || tool_given(job, "overwrite"))
        return FIRST_AS_GIVEN;
    return mtn_format(ctx, RESUME, "--resume");
}

const char *tool_batch_body(const tool_job *job, const tool_command *command) {
    mtn_context *ctx = job->ctx;
    char own[PATH_MAX];
    const char *muntin = realpath("/proc/self/exe", own) ? own : "muntin";
    const char *checkpoint = tool_given(job, "checkpoint");
    return mtn_format(
        ctx,
        "%s# A job that takes over from another is given the number of the first.\n"
        "job=${1:-${SLURM_JOB_ID:-$$}}\nmuntin=%s\n%s%s%s",
        launch_function(ctx, command), tool_quote(ctx, muntin),
        checkpoint
            ? mtn_format(ctx, "checkpoint=%s\ncan_save() { true; }\n", tool_quote(ctx, checkpoint))
            : OWN_CHECKPOINT,
        one_start(job, checkpoint),
        mtn_format(ctx, GO_ON, tool_given(job, "wall-time") ? "" : " && [ \"$warned\" ]"));
}
