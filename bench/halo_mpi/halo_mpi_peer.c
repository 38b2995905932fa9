/* Times persistent MPI requests, with packing only where entries are not adjacent: SECONDS. */
#include "../halo/halo.h"

typedef struct {
    halo_pattern halo;
    int64_t *sent, stride;       /* of a strided face, or 0 */
    double *outgoing, *incoming; /* NULL where the array itself serves */
    MPI_Request requests[2];
} swap;

static void update_ghosts(void *user) {
    swap *s = user;
    const int64_t count = s->halo.ghosts, stride = s->stride;
    double *values = s->halo.values;
    MPI_Start(&s->requests[0]);
    if (stride)
        for (int64_t i = 0; i < count; i++)
            s->outgoing[i] = values[s->sent[0] + i * stride];
    else if (s->outgoing)
        for (int64_t i = 0; i < count; i++)
            s->outgoing[i] = values[s->sent[i]];
    MPI_Start(&s->requests[1]);
    MPI_Status statuses[2];
    MPI_Waitall(2, s->requests, statuses);
    if (stride)
        for (int64_t i = 0; i < count; i++)
            values[s->halo.slots[0] + i * stride] = s->incoming[i];
}

static void measure(const halo_row *row, double budget) {
    swap s = {.halo = halo_create(row), .stride = row->kind == STRIDED ? row->size + 2 : 0};
    const int count = (int)s.halo.ghosts;
    s.sent = halo_sent_slots(&s.halo);
    if (row->kind != CONTIGUOUS)
        s.outgoing = halo_allocate(count, sizeof *s.outgoing);
    if (row->kind == STRIDED)
        s.incoming = halo_allocate(count, sizeof *s.incoming);
    MPI_Recv_init(s.incoming ? s.incoming : s.halo.values + s.halo.slots[0], count, MPI_DOUBLE,
                  s.halo.other, 0, MPI_COMM_WORLD, &s.requests[0]);
    MPI_Send_init(s.outgoing ? s.outgoing : s.halo.values + s.sent[0], count, MPI_DOUBLE,
                  s.halo.other, 0, MPI_COMM_WORLD, &s.requests[1]);
    halo_measure(&s.halo, update_ghosts, &s, budget);
    MPI_Request_free(&s.requests[0]);
    MPI_Request_free(&s.requests[1]);
    free(s.incoming);
    free(s.outgoing);
    free(s.sent);
    halo_destroy(&s.halo);
}

int main(int argc, char **argv) {
    if (argc != 2)
        return 2;
    MPI_Init(&argc, &argv);
    for (int row = 0; row < HALO_ROWS; row++)
        measure(&halo_rows[row], strtod(argv[1], NULL));
    return MPI_Finalize();
}
