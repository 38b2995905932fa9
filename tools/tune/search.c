/* Races settings against each other in stages, and drops each once it has clearly lost. */
#include "search.h"

#include <math.h>
#include <string.h>

enum { SURE_ROUNDS = 3, MOST_ROUNDS = 7 };

/* A smaller gain than this is not worth a change of setting. */
static const double TIE = 1.03;

/* How far behind a setting must be to lose, by its repeats: one launch can be very unlucky. */
static const double MARGINS[SURE_ROUNDS + 1] = {INFINITY, 3, 1.3, 1.03};

/* A launch may take this many times as long as the best one's, and some seconds more. */
static const double PATIENCE = 10, GRACE_SECONDS = 5;

typedef struct {
    const tune_space *space;
    tune_result *result;
    int axes;
    double last_cost;
} search;

/* The first runner is the one to beat, and wins a tie. */
typedef struct {
    int count;
    tune_setting runners[TUNE_MOST_VALUES];
    const tune_trial *holder; /* the best before this race, or NULL */
} race;

double tune_median(const tune_trial *trial) {
    if (trial->failed || trial->repeats == 0)
        return INFINITY;
    return (trial->seconds[(trial->repeats - 1) / 2] + trial->seconds[trial->repeats / 2]) / 2;
}

/* Other load only adds time, so a trial's best time is set against the leader's upper quartile. */
static bool is_behind(const tune_trial *trial, const tune_trial *leader, double margin) {
    return trial->failed ||
           trial->seconds[0] > margin * leader->seconds[leader->repeats - 1 - leader->repeats / 4];
}

bool tune_ties(const tune_result *result, int trial) {
    return result->best >= 0 && trial != result->best &&
           !is_behind(&result->trials[trial], &result->trials[result->best], TIE);
}

static tune_trial *find_trial(tune_result *result, const tune_setting *setting) {
    for (int k = 0; k < result->count; k++)
        if (memcmp(&result->trials[k].setting, setting, sizeof *setting) == 0)
            return &result->trials[k];
    return NULL;
}

static void add_time(tune_trial *trial, double seconds) {
    int at = trial->repeats++;
    for (; at > 0 && trial->seconds[at - 1] > seconds; at--)
        trial->seconds[at] = trial->seconds[at - 1];
    trial->seconds[at] = seconds;
}

/* Returns false, and runs nothing, if the launch would probably end after the deadline. */
static bool run_once(search *state, const tune_setting *setting, double deadline) {
    tune_result *result = state->result;
    tune_trial *trial = find_trial(result, setting);
    if (trial && (trial->failed || trial->repeats == TUNE_MOST_REPEATS))
        return true;
    if (result->spent + (trial ? trial->cost : state->last_cost) >= deadline)
        return false;
    if (!trial)
        (trial = &result->trials[result->count++])->setting = *setting;
    const double left = state->space->budget - result->spent;
    const double limit =
        result->best < 0 ? left
                         : fmin(left, PATIENCE * result->trials[result->best].cost + GRACE_SECONDS);
    const tune_sample sample =
        state->space->measure((int)(trial - result->trials), setting, limit, state->space->user);
    result->spent += sample.cost;
    if (sample.failed) {
        /* A repeat that the end of the budget cuts off says nothing against its setting. */
        trial->failed = trial->repeats == 0 || sample.cost < left;
        return true;
    }
    add_time(trial, sample.seconds);
    state->last_cost = trial->cost = sample.cost;
    state->axes = sample.axes;
    if (result->best < 0)
        result->best = (int)(trial - result->trials);
    return true;
}

static const tune_trial *leader_of(tune_result *result, const race *field) {
    const tune_trial *leader = NULL;
    for (int k = 0; k < field->count; k++) {
        const tune_trial *trial = find_trial(result, &field->runners[k]);
        if (trial && !trial->failed && (!leader || tune_median(trial) < tune_median(leader)))
            leader = trial;
    }
    return leader;
}

/* Keeps the runners' order. Returns whether more repeats could still part those that are left. */
static bool drop_losers(tune_result *result, race *field) {
    const tune_trial *leader = leader_of(result, field);
    int kept = 0;
    bool open = false;
    for (int k = 0; k < field->count; k++) {
        const tune_trial *trial = find_trial(result, &field->runners[k]);
        result->untried += !trial;
        if (!trial || !leader ||
            is_behind(trial, leader,
                      MARGINS[trial->repeats < SURE_ROUNDS ? trial->repeats : SURE_ROUNDS]))
            continue;
        open |= trial->repeats < SURE_ROUNDS ||
                trial->seconds[trial->repeats - 1] > TIE * leader->seconds[0];
        field->runners[kept++] = field->runners[k];
    }
    field->count = kept;
    return open && kept > 1;
}

static void name_winner(tune_result *result, const race *field) {
    const tune_trial *leader = leader_of(result, field), *winner = NULL;
    /* An earlier stage's winner yields only to a gain that stands out from the noise. */
    if (field->holder && leader && !is_behind(field->holder, leader, TIE))
        winner = field->holder;
    for (int k = 0; k < field->count; k++) {
        const tune_trial *trial = find_trial(result, &field->runners[k]);
        const bool sure = trial->repeats >= SURE_ROUNDS && leader->repeats >= SURE_ROUNDS;
        result->hurried |= !sure && trial != leader && !is_behind(trial, leader, MARGINS[2]);
        if (!winner && tune_median(trial) <= TIE * tune_median(leader))
            winner = trial;
    }
    result->best = winner ? (int)(winner - result->trials) : -1;
}

/* Runners take turns, so that a spell of other load falls on all of them. Each gets one launch
 * while there is any budget; repeats get only this stage's share. */
static void run_race(search *state, race *field, int stages_left) {
    tune_result *result = state->result;
    const double budget = state->space->budget;
    const double share_ends = result->spent + (budget - result->spent) / stages_left;
    bool open = true;
    for (int round = 0; round < MOST_ROUNDS && open; round++) {
        for (int k = 0; k < field->count; k++)
            if (round > 0 || !find_trial(result, &field->runners[k]))
                open &= run_once(state, &field->runners[k], round > 0 ? share_ends : budget);
        open &= drop_losers(result, field);
    }
    name_winner(result, field);
}

static void enter(race *field, tune_setting setting) {
    for (int k = 0; k < field->count; k++)
        if (memcmp(&field->runners[k], &setting, sizeof setting) == 0)
            return;
    if (field->count < TUNE_MOST_VALUES)
        field->runners[field->count++] = setting;
}

static void enter_layouts(race *field, const tune_space *space, tune_setting from) {
    for (int threads = 1; threads <= space->cores; threads++) {
        tune_setting setting = {space->nodes * (space->cores / threads), threads, {0}, {0}};
        memcpy(setting.choice, from.choice, sizeof from.choice);
        setting.choice[TUNE_TRANSPORT] *= setting.ranks > 1;
        if (space->cores % threads == 0 && setting.ranks != from.ranks)
            enter(field, setting);
    }
}

/* Grids that leave the first axis whole come first, since they keep rows long. */
static void enter_grids(race *field, int axes, tune_setting setting) {
    const int ranks = setting.ranks;
    for (int x = 1; axes > 1 && ranks > 1 && x <= ranks; x++)
        for (int y = 1; x * y <= ranks; y++)
            if (ranks % (x * y) == 0 && (axes > 2 || x * y == ranks)) {
                memcpy(setting.grid, (int[]){x, y, ranks / (x * y)}, sizeof setting.grid);
                enter(field, setting);
            }
}

static void enter_values(race *field, const tune_space *space, int option, tune_setting setting) {
    if (option == TUNE_TRANSPORT && setting.ranks == 1)
        return;
    for (int value = 0; value < space->value_counts[option]; value++) {
        setting.choice[option] = value;
        enter(field, setting);
    }
}

static bool has_changed_an_option(const tune_space *space, const tune_setting *setting) {
    for (int option = TUNE_TRANSPORT + 1; option < space->option_count; option++)
        if (setting->choice[option])
            return true;
    return false;
}

/* One rank has no transport or grid, but the right ones may yet let several ranks beat it. */
static tune_setting best_with_several_ranks(const tune_result *result) {
    const tune_trial *best = &result->trials[result->best], *found = NULL;
    for (int k = 0; best->setting.ranks == 1 && k < result->count; k++) {
        const tune_trial *trial = &result->trials[k];
        if (trial->setting.ranks > 1 && !trial->failed &&
            (!found || tune_median(trial) < tune_median(found)))
            found = trial;
    }
    return (found ? found : best)->setting;
}

void tune_search(const tune_space *space, tune_result *result) {
    enum { GRID_STAGE = 1 };
    search state = {.space = space, .result = result};
    const int last_stage = space->option_count + 1;
    race field = {0};
    result->best = -1;
    enter_layouts(&field, space, (tune_setting){0});
    /* The layout matters most, so it gets half the budget however many stages follow. */
    run_race(&state, &field, 2);
    for (int stage = 0; stage <= last_stage && result->best >= 0; stage++) {
        const tune_setting best = result->trials[result->best].setting;
        field = (race){1, {best}, &result->trials[result->best]};
        if (stage < GRID_STAGE)
            enter_values(&field, space, TUNE_TRANSPORT, best_with_several_ranks(result));
        else if (stage == GRID_STAGE)
            enter_grids(&field, state.axes, best_with_several_ranks(result));
        else if (stage < last_stage)
            enter_values(&field, space, stage - 1, best);
        else if (has_changed_an_option(space, &best))
            enter_layouts(&field, space, best);
        run_race(&state, &field, last_stage - stage + (space->option_count > 1 || stage > 1));
    }
}
