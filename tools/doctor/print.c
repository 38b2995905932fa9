/* Prints the doctor's report for a person. */
#include "doctor.h"

#include <stdio.h>

static const char *text_in(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "unknown";
}

static void print_count(const json_t *object, const char *key, const char *noun, const char *end) {
    const int count = doctor_number(object, key);
    printf("%d %s%s%s", count, noun, count == 1 ? "" : "s", end);
}

static int id_at(const json_t *ids, size_t position) {
    return (int)json_integer_value(json_array_get(ids, position));
}

/* As taskset writes them: 0-3,8. Returns the width. */
static int print_cpus(const json_t *ids) {
    int width = 0;
    for (size_t first = 0, last = 0; first < json_array_size(ids); first = ++last) {
        while (id_at(ids, last + 1) == id_at(ids, last) + 1)
            last++;
        width += printf("%s%d", first ? "," : "", id_at(ids, first));
        if (last > first)
            width += printf("-%d", id_at(ids, last));
    }
    return width;
}

static void print_nodes(const json_t *nodes) {
    size_t position;
    json_t *node;
    json_array_foreach(nodes, position, node) {
        printf("node %-5zu %s: ", position, text_in(node, "host"));
        print_count(node, "sockets", "socket", ", ");
        print_count(node, "numa_domains", "NUMA domain", ", ");
        print_count(node, "l3_groups", "L3 group", ", ");
        print_count(node, "cores", "core", ", ");
        print_count(node, "hardware_threads", "hardware thread", "\n           the job may use ");
        print_count(node, "allowed_cores", "core", ", with ");
        const double quota = json_number_value(json_object_get(node, "quota"));
        if (quota > 0)
            printf("a CPU quota of %.3g\n", quota);
        else
            puts("no CPU quota");
    }
}

static void print_ranks(const json_t *ranks) {
    size_t position;
    json_t *rank;
    printf("\nrank  node  threads  bound  %-16s  mask\n", "CPUs");
    json_array_foreach(ranks, position, rank) {
        printf("%4zu  %4d  %7d  %-5s  ", position, doctor_number(rank, "node"),
               doctor_number(rank, "threads"),
               json_is_true(json_object_get(rank, "bound")) ? "yes" : "no");
        printf("%*s  ", (int)mtn_max(16 - print_cpus(json_object_get(rank, "cpus")), 0), "");
        print_cpus(json_object_get(rank, "mask"));
        putchar('\n');
    }
}

static void print_settings(json_t *settings) {
    const char *name;
    json_t *setting;
    putchar('\n');
    json_object_foreach(settings, name, setting) {
        if (json_is_integer(json_object_get(setting, "value")))
            printf("%-10s %d", name, doctor_number(setting, "value"));
        else
            printf("%-10s %s", name, text_in(setting, "value"));
        printf(", from %s\n", text_in(setting, "source"));
    }
}

static void print_software(const json_t *mpi, const json_t *blas) {
    const char *name;
    json_t *value;
    printf("\n%-10s %s", "MPI", text_in(mpi, "library"));
    if (json_is_string(json_object_get(mpi, "device")))
        printf(", device %s", text_in(mpi, "device"));
    json_object_foreach(json_object_get(mpi, "variables"), name, value)
        printf("\n%-10s %s=%s", "", name, json_string_value(value));
    printf("\n%-10s %s within a node, %s between nodes\n", "halos",
           text_in(mpi, "halos_within_nodes"), text_in(mpi, "halos_between_nodes"));
    printf("%-10s %s\n%-10s kernel %s, from %s; the CPU's vectors: %s\n\n", "BLAS",
           text_in(blas, "library"), "", text_in(blas, "kernel"), text_in(blas, "source"),
           text_in(blas, "cpu_vectors"));
}

static void print_sentences(const json_t *list, const char *label) {
    size_t position;
    json_t *sentence;
    json_array_foreach(list, position, sentence)
        printf("%-10s %s\n", label, json_string_value(sentence));
}

void doctor_print(const json_t *report) {
    const json_t *warnings = json_object_get(report, "warnings");
    print_nodes(json_object_get(report, "nodes"));
    print_ranks(json_object_get(report, "ranks"));
    print_settings(json_object_get(report, "settings"));
    print_software(json_object_get(report, "mpi"), json_object_get(report, "blas"));
    print_sentences(json_object_get(report, "advice"), "advice");
    print_sentences(warnings, "warning");
    if (json_array_size(warnings) == 0)
        puts("Nothing is wrong with this launch.");
}
