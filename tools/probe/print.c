/* Prints the report of muntin probe as tables. */
#include "probe.h"

#include "options/parse.h"
#include <stdio.h>

static double number(json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

static void print_link(json_t *link, const char *where) {
    if (json_is_object(link))
        printf("%s: latency %.3g µs, bandwidth %.3g GB/s\n", where, 1e6 * number(link, "latency"),
               1e-9 * number(link, "bandwidth"));
}

static void print_team(json_t *team) {
    printf("\n%.0f ranks on %.0f node%s, in µs\n%-10s %11s %11s %11s %11s\n", number(team, "ranks"),
           number(team, "nodes"), number(team, "nodes") > 1 ? "s" : "", "collective", "bytes",
           "native", "pipelined", "two-level");
    const char *name;
    json_t *rows, *row;
    size_t position;
    json_object_foreach(json_object_get(team, "seconds"), name, rows) {
        json_array_foreach(rows, position, row) {
            printf("%-10s %11.0f", position ? "" : name, number(row, "bytes"));
            for (int form = MTN_NATIVE; form < MTN_ALGORITHM_COUNT; form++) {
                const double seconds = number(row, mtn_word_at(MTN_ALGORITHM_NAMES, form).text);
                if (seconds > 0)
                    printf(" %11.1f", 1e6 * seconds);
            }
            putchar('\n');
        }
    }
}

static void print_growth(json_t *growth) {
    puts(json_object_size(growth) ? "\ngrowth with the ranks p, at the smallest / largest size"
                                  : "\nA fit of the growth with the ranks needs 5 ranks or more.");
    const char *name, *form;
    json_t *forms, *laws;
    json_object_foreach(growth, name, forms) {
        json_object_foreach(forms, form, laws)
            printf("%-10s %-10s %s / %s\n", name, form,
                   json_string_value(json_object_get(laws, "smallest")),
                   json_string_value(json_object_get(laws, "largest")));
    }
}

void probe_print(json_t *report) {
    print_link(json_object_get(report, "within_node"), "within a node");
    print_link(json_object_get(report, "between_nodes"), "between nodes");
    size_t position;
    json_t *team;
    json_array_foreach(json_object_get(report, "teams"), position, team)
        print_team(team);
    print_growth(json_object_get(report, "growth"));
    putchar('\n');
}
