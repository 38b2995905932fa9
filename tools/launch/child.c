/* Runs a job as a child: in the open, or under a time limit with its output collected. */
#include "launch.h"

#include "inputs.h"
#include "signals/signals.h"
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { KEPT_ERROR_BYTES = 1 << 16 };
static const double GRACE_SECONDS = 2; /* for a launcher to end its ranks */
static const double ANSWER_SECONDS = 10;

static const char **with_json(mtn_context *ctx, const char *const *arguments) {
    int count = 0;
    while (arguments && arguments[count])
        count++;
    const char **words = mtn_alloc(ctx, count + 2, sizeof *words);
    for (int k = 0; words && k <= count; k++)
        words[k] = k < count ? arguments[k] : "--json";
    return words;
}

static pid_t fork_a_dependant(void) {
    signal(SIGCHLD, SIG_DFL); /* if it is ignored, the status is lost */
    const pid_t child = fork();
    if (child == 0)
        prctl(PR_SET_PDEATHSIG, SIGTERM); /* so that no job outlives us */
    return child;
}

static int as_a_shell_reports(int status) {
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

/* A handler can reach nothing but a global. */
static volatile sig_atomic_t launcher, caught;

/* Hydra aborts at its second SIGINT, and may have got this one too, as a member of our process
 * group. So it is never sent one. A repeat within 0.3 s is an echo, such as timeout(1) makes. */
static int in_place_of_interrupt(bool from_terminal) {
    static double first;
    if (first > 0)
        return mtn_clock() - first > 0.3 ? SIGQUIT : 0;
    first = mtn_clock();
    return from_terminal ? 0 : SIGTERM;
}

static void pass_on(int number, siginfo_t *details, void *unused) {
    (void)unused;
    caught = number;
    const int passed = number == SIGINT    ? in_place_of_interrupt(details->si_code == SI_KERNEL)
                       : number == SIGUSR1 ? SIGUSR1
                                           : SIGTERM;
    if (launcher > 0 && passed)
        kill(launcher, passed);
}

int tool_supervise(const tool_command *command) {
    static const int handled[] = {SIGINT, SIGTERM, SIGUSR1}, fatal[] = {MTN_SIGNALS_FATAL_TO_HYDRA};
    struct sigaction action = {.sa_sigaction = pass_on, .sa_flags = SA_SIGINFO | SA_RESTART};
    sigfillset(&action.sa_mask);
    mtn_take_hangup_from_ucx();
    sigset_t former, launchers;
    sigprocmask(SIG_BLOCK, &action.sa_mask, &former);
    launchers = former;
    for (size_t k = 0; k < sizeof fatal / sizeof *fatal; k++)
        sigaddset(&launchers, fatal[k]);
    if ((launcher = fork_a_dependant()) == 0) {
        sigprocmask(SIG_SETMASK, &launchers, NULL);
        tool_exec(command);
    }
    for (size_t k = 0; k < sizeof handled / sizeof *handled; k++)
        sigaction(handled[k], &action, NULL);
    for (size_t k = 0; k < sizeof fatal / sizeof *fatal; k++) {
        struct sigaction now;
        if (sigaction(fatal[k], NULL, &now) == 0 && now.sa_handler != SIG_IGN) /* as under nohup */
            sigaction(fatal[k], &action, NULL);
    }
    sigprocmask(SIG_SETMASK, &former, NULL);
    int status;
    if (launcher < 0 || waitpid(launcher, &status, 0) < 0) {
        perror("muntin: cannot run the launcher");
        return MTN_FAILED;
    }
    launcher = 0;
    return status == 0 && caught ? 128 + caught : as_a_shell_reports(status);
}

static pid_t start(const tool_command *command, FILE *output, FILE *errors) {
    const pid_t child = fork_a_dependant();
    if (child != 0)
        return child;
    dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
    dup2(fileno(output), STDOUT_FILENO);
    dup2(fileno(errors), STDERR_FILENO);
    tool_exec(command);
}

static void await(pid_t child, double timeout, tool_outcome *outcome) {
    const double begun = mtn_clock();
    int status = 0;
    pid_t ended;
    while ((ended = waitpid(child, &status, WNOHANG)) == 0) {
        const double late = timeout > 0 ? mtn_clock() - begun - timeout : 0;
        if (late > GRACE_SECONDS || (late > 0 && !outcome->timed_out))
            kill(child, outcome->timed_out ? SIGKILL : SIGTERM);
        outcome->timed_out = late > 0;
        nanosleep(&(struct timespec){.tv_nsec = 10000000}, NULL);
    }
    outcome->wall_seconds = mtn_clock() - begun;
    if (ended == child)
        outcome->status = as_a_shell_reports(status);
    if (outcome->timed_out && outcome->status == 0)
        outcome->status = 128 + SIGTERM;
}

/* The last JSON object that ends a line, since launchers and users' code print things too. */
static json_t *read_summary(FILE *output) {
    json_t *summary = NULL;
    char *line = NULL;
    size_t size = 0;
    rewind(output);
    while (getline(&line, &size, output) > 0) {
        const char *brace = strchr(line, '{');
        json_t *found = brace ? json_loads(brace, 0, NULL) : NULL;
        if (found) {
            json_decref(summary);
            summary = found;
        }
    }
    free(line);
    return summary;
}

static char *read_end(mtn_context *ctx, FILE *errors) {
    fseek(errors, 0, SEEK_END);
    const long size = (long)mtn_min(ftell(errors), KEPT_ERROR_BYTES);
    char *text = mtn_alloc(ctx, size + 1, 1);
    fseek(errors, -size, SEEK_END);
    return text && fread(text, 1, (size_t)size, errors) > 0 ? text : "";
}

tool_outcome tool_capture(const tool_job *job, tool_launch launch) {
    mtn_context *ctx = job->ctx;
    tool_outcome outcome = {.status = -1, .errors = ""};
    launch.arguments = with_json(ctx, launch.arguments);
    const tool_command command = tool_command_for(job, launch, false);
    if (!mtn_ok(ctx))
        return outcome;
    MTN_SCOPED_FILE FILE *output = tmpfile(), *errors = tmpfile();
    const pid_t child = output && errors ? start(&command, output, errors) : -1;
    if (child < 0) {
        mtn_fail(ctx, MTN_FAILED, "cannot start %s: %s", command.words[0], strerror(errno));
    } else {
        await(child, launch.timeout, &outcome);
        outcome.summary = read_summary(output);
        outcome.errors = read_end(ctx, errors);
        tool_protect_reported_files(job, outcome.summary);
    }
    return outcome;
}

char *tool_ask(mtn_context *ctx, char **words) {
    if (!tool_find_program(ctx, words[0]))
        return NULL;
    tool_outcome outcome = {.status = -1};
    MTN_SCOPED_FILE FILE *output = tmpfile(), *errors = fopen("/dev/null", "w");
    const pid_t child =
        output && errors ? start(&(tool_command){.words = words}, output, errors) : -1;
    if (child > 0)
        await(child, ANSWER_SECONDS, &outcome);
    return outcome.status == 0 ? read_end(ctx, output) : NULL;
}

/* A Muntin program's last words are its error. */
const char *tool_cause_of_failure(mtn_context *ctx, const tool_outcome *outcome) {
    if (outcome->timed_out)
        return mtn_format(ctx, "stopped after %.3g s", outcome->wall_seconds);
    if (outcome->status == 0)
        return "it printed no summary; is it built on Muntin?";
    const char *text = outcome->errors ? outcome->errors : "";
    size_t end = strlen(text);
    while (end > 0 && strchr("\r\n ", text[end - 1]))
        end--;
    const char *line = memrchr(text, '\n', end);
    line = line ? line + 1 : text;
    if (line == text + end || strstr(line, "MUNTIN_TRIAL is set"))
        return mtn_format(ctx, "it ended with status %d", outcome->status);
    return mtn_format(ctx, "%.*s", (int)(text + end - line), line);
}
