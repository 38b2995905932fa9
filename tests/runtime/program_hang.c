/* The last rank does as --odd says, and the others as --usual says; both then finish. */
#include <muntin.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    mtn_context *ctx, *pair; /* the latter holds ranks 2k and 2k + 1 */
    mtn_field *u, *v;
    mtn_stream *stream; /* from the last rank to the others */
} scene;

static mtn_stream *open_stream(mtn_context *ctx, bool odd) {
    mtn_context *team = mtn_team_by_color(ctx, odd);
    const mtn_stream_desc desc = MTN_STREAM(.from = odd ? team : NULL, .to = odd ? NULL : team);
    return mtn_stream_create(ctx, &desc);
}

static void create(mtn_context *ctx, const char *kind, int number) {
    const mtn_grid_desc grid = MTN_GRID(.size = {number});
    const mtn_particles_desc particles = MTN_PARTICLES(.count = number);
    const mtn_dense_desc dense = MTN_DENSE(.rows = number, .columns = 2);
    const int64_t id = mtn_rank(ctx);
    if (!strcmp(kind, "grid"))
        mtn_grid_create(ctx, &grid);
    else if (!strcmp(kind, "particles"))
        mtn_particles_create(ctx, &particles);
    else if (!strcmp(kind, "dense"))
        mtn_dense_create(ctx, &dense);
    else if (!strcmp(kind, "field"))
        mtn_field_create(mtn_layout_create(ctx, 1, &id, 0, NULL), "w", MTN_DOUBLE, number);
    else if (!strcmp(kind, "root"))
        mtn_team_broadcast(ctx, &(double){0}, 1, MTN_DOUBLE, number);
    else if (!strcmp(kind, "route"))
        mtn_route(ctx, 1, (size_t)number, &id, &(int){0}, &(int64_t){0});
}

static void act(const scene *on, const char *deed) {
    const char *number = strchr(deed, ':');
    int64_t count;
    if (number)
        create(on->ctx, strndupa(deed, (size_t)(number - deed)), (int)strtol(number + 1, NULL, 10));
    else if (!strcmp(deed, "sum"))
        mtn_field_sum(on->u);
    else if (!strcmp(deed, "sum-v"))
        mtn_field_sum(on->v);
    else if (!strcmp(deed, "max"))
        mtn_field_max(on->u);
    else if (!strcmp(deed, "halo"))
        mtn_field_update_ghosts(on->u);
    else if (!strcmp(deed, "pair"))
        mtn_agree(on->pair);
    else if (!strcmp(deed, "receive"))
        mtn_stream_receive(on->stream, 1, &count);
    else if (!strcmp(deed, "nap"))
        usleep(700000);
    else if (!strcmp(deed, "stall"))
        sleep(60);
    else if (!strcmp(deed, "exit"))
        exit(0);
}

int main(int argc, char **argv) {
    mtn_context *ctx = mtn_start(&argc, &argv);
    const char *usual = mtn_option_text(ctx, "usual", "sum", "deeds, with commas between");
    const char *last = mtn_option_text(ctx, "odd", usual, "those of the last rank");
    const bool odd = mtn_rank(ctx) == mtn_ranks(ctx) - 1;
    const mtn_grid_desc ring = MTN_GRID(.size = {64}, .boundary = MTN_PERIODIC);
    mtn_grid *grid = mtn_grid_create(ctx, &ring);
    scene on = {.ctx = ctx, .u = mtn_grid_field(grid, "u")};
    on.v = mtn_grid_field(grid, "v");
    if (strstr(usual, "pair"))
        on.pair = mtn_team_by_color(ctx, mtn_rank(ctx) / 2);
    if (strstr(usual, "receive"))
        on.stream = open_stream(ctx, odd);
    if (strstr(usual, "halo"))
        mtn_field_update_ghosts(on.u);
    mtn_field_min(on.v);
    for (char *deeds = strdupa(odd ? last : usual); deeds;)
        act(&on, strsep(&deeds, ","));
    mtn_stream_destroy(on.stream);
    return mtn_finish(ctx);
}
