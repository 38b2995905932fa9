/* The muntin command, which hands its arguments to a subcommand. */
#include "commands.h"

#include "options/parse.h"
#include "process.h"
#include "runtime.h"
#include <signal.h>
#include <stdio.h>
#include <string.h>

static const struct {
    const char *name;
    int (*main)(int argc, char **argv);
    const char *purpose;
} commands[] = {
    {"new", tool_new, "write a small working project in C, Fortran or Python"},
    {"run", tool_run, "start a program on ranks and threads, or write a Slurm script"},
    {"show", tool_show, "draw a result, or animate a series"},
    {"convert", tool_convert, "turn a mesh into an MSH file, or a result into a VTU file"},
    {"step", tool_step, "print the step that a checkpoint holds"},
    {"doctor", tool_doctor, "show the machine, where ranks and threads run, and what is wrong"},
    {"tune", tool_tune, "find the fastest way to start a job, and save it as a profile"},
    {"probe", tool_probe, "measure the network and the collectives, and save the best algorithms"},
    {"scale", tool_scale, "time a job on more and more cores, and plot how it scales"},
    {"verify", tool_verify, "check that a job gives the same bits on several layouts"},
};
enum { COMMAND_COUNT = sizeof commands / sizeof *commands };

void tool_unlist_output(mtn_context *ctx) {
    mtn_option *output = ctx ? mtn_option_find(&ctx->job->options, "output") : NULL;
    if (output)
        output->help = NULL;
}

static void print_help(FILE *stream) {
    fputs("usage: muntin COMMAND [options] [-- PROGRAM ...]\n\n", stream);
    for (int k = 0; k < COMMAND_COUNT; k++)
        fprintf(stream, "  %-8s %s\n", commands[k].name, commands[k].purpose);
    fputs("\nmuntin COMMAND --help shows a command's options.\n", stream);
}

static int refuse(const char *word) {
    mtn_phrase names = {""};
    char *end = names.text;
    for (int k = 0; k < COMMAND_COUNT; k++)
        end = stpcpy(stpcpy(end, k ? "|" : ""), commands[k].name);
    fprintf(stderr, "muntin: unknown command \"%.200s\"; %s\n", word,
            mtn_suggest_word(word, names.text).text);
    return MTN_BAD_INPUT;
}

/* UCX takes SIGHUP over as it loads, which would undo nohup for the launchers that we start. */
static struct sigaction on_hangup;

static void note_hangup(void) {
    sigaction(SIGHUP, NULL, &on_hangup);
}
__attribute__((section(".preinit_array"),
               used)) static void (*before_libraries)(void) = note_hangup;

int main(int argc, char **argv) {
    sigaction(SIGHUP, &on_hangup, NULL);
    if (argc < 2) {
        print_help(stderr);
        return MTN_BAD_INPUT;
    }
    if (argc > 2 && strcmp(argv[1], "help") == 0) {
        argv[1] = argv[2];
        argv[2] = "--help";
    }
    if (mtn_find_word(argv[1], "--help|-h|help") >= 0) {
        print_help(stdout);
        return 0;
    }
    if (strcmp(argv[1], "--version") == 0) {
        puts("muntin (Muntin) " MTN_VERSION);
        return 0;
    }
    for (int k = 0; k < COMMAND_COUNT; k++) {
        if (strcmp(argv[1], commands[k].name) != 0)
            continue;
        mtn_phrase name;
        snprintf(name.text, sizeof name.text, "muntin %s", commands[k].name);
        argv[1] = name.text;
        return commands[k].main(argc - 1, argv + 1);
    }
    return refuse(argv[1]);
}
