/* Makes a context's communicators: at the start, for a team, and after an error. */
#include "process.h"

void mtn_comm_duplicate(mtn_job *job, MPI_Comm comm, MPI_Comm *copy) {
    MPI_Comm made;
    MPI_Request request;
    MPI_Comm_idup(comm, &made, &request);
    mtn_wait_regardless(job, 1, &request);
    /* No result of MPI's is looked at, so a caller's MPI_ERRORS_RETURN must not be inherited. */
    MPI_Comm_set_errhandler(made, MPI_ERRORS_ARE_FATAL);
    *copy = made;
}

/* A split spins inside MPI, which is slow where ranks take turns on a core. */
void mtn_find_node(mtn_context *ctx, bool known_to_be_one) {
    MPI_Comm node;
    MPI_Group in_node, in_context;
    if (known_to_be_one)
        mtn_comm_duplicate(ctx->job, ctx->comm, &node);
    else
        MPI_Comm_split_type(ctx->comm, MPI_COMM_TYPE_SHARED, ctx->rank, MPI_INFO_NULL, &node);
    MPI_Comm_rank(node, &ctx->node_rank);
    MPI_Comm_size(node, &ctx->node_ranks);
    MPI_Comm_group(node, &in_node);
    MPI_Comm_group(ctx->comm, &in_context);
    ctx->node_members = mtn_alloc(ctx, ctx->node_ranks, sizeof(int));
    for (int member = 0; ctx->node_members && member < ctx->node_ranks; member++)
        MPI_Group_translate_ranks(in_node, 1, &member, in_context, &ctx->node_members[member]);
    MPI_Group_free(&in_node);
    MPI_Group_free(&in_context);
    ctx->node = node;
}

/* Ranks left the old communicator at different points. Exchanges made on it go on using it.
 * It is never freed, or its stray messages could match on a later one. */
void mtn_context_renew(mtn_context *ctx, MPI_Comm side) {
    MPI_Request request;
    MPI_Iallreduce(MPI_IN_PLACE, &ctx->channels, 1, MPI_INT64_T, MPI_MAX, side, &request);
    mtn_wait_regardless(ctx->job, 1, &request);
    mtn_comm_duplicate(ctx->job, side, &ctx->comm);
    mtn_steps_restart(ctx);
}
