/* Memory that the context owns, so that every path out of a program frees it. */
#include "process.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)0)
#endif

enum { ALIGNMENT = 64, HUGE_PAGE = 2 << 20, LARGE = HUGE_PAGE / 2 };

/* Lies just before the memory that it describes. */
typedef struct mtn_block {
    struct mtn_block *newer, *older;
    mtn_job *job;
    char *base;
    size_t size, mapped;
    void (*release)(void *resource);
    struct mtn_block *team; /* that it was made on, or NULL */
    int64_t dependants;     /* of a team: the blocks that were made on it, and may point to it */
} mtn_block;

static mtn_block *block_of(void *memory) {
    return (mtn_block *)memory - 1;
}

/* Each small page costs a fault, so a huge page that is at least half full is taken whole. */
static size_t whole_pages(size_t size) {
    const size_t page = size % HUGE_PAGE >= LARGE ? HUGE_PAGE : (size_t)sysconf(_SC_PAGESIZE);
    return (size + page - 1) / page * page;
}

/* Fresh pages stay untouched until a thread first uses them, and so land in its NUMA domain. They
 * start where a huge page can. */
static char *map_pages(size_t size) {
    char *wide =
        mmap(NULL, size + HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (wide == MAP_FAILED)
        return NULL;
    const size_t before = -(uintptr_t)wide % HUGE_PAGE;
    if (before)
        munmap(wide, before);
    munmap(wide + before + size, HUGE_PAGE - before);
    madvise(wide + before, size, MADV_HUGEPAGE);
    return wide + before;
}

static void *allocate(mtn_job *job, size_t size, mtn_block *team) {
    if (!mtn_budget_take(job, size))
        return NULL;
    const bool large = size >= LARGE;
    pthread_mutex_lock(&job->lock);
    /* Arrays that all began at one offset in a page would compete for the same cache sets. */
    const size_t stagger = large ? (size_t)(job->large_blocks++ % 16) * 21 * ALIGNMENT : 0;
    pthread_mutex_unlock(&job->lock);
    const size_t padded = size + stagger + sizeof(mtn_block) + ALIGNMENT;
    const size_t mapped = large ? whole_pages(padded) : 0;
    char *base = large ? map_pages(mapped) : calloc(1, padded);
    if (!base) {
        mtn_budget_return(job, size);
        mtn_errors_unmuffle(&job->world); /* a kernel on trial is not to blame */
        mtn_fail(&job->world, MTN_FAILED,
                 "out of memory: cannot allocate %.3g MB more%s%s; use a smaller problem or more "
                 "nodes",
                 (double)size / 1e6, job->call ? " in " : "", job->call ? job->call : "");
        return NULL;
    }
    char *memory = base + stagger + sizeof(mtn_block);
    memory += -(uintptr_t)memory % ALIGNMENT;
    if (!large) /* or AddressSanitizer would miss an overrun into the padding */
        ASAN_POISON_MEMORY_REGION(memory + size, (size_t)(base + padded - memory) - size);
    mtn_block *block = block_of(memory);
    pthread_mutex_lock(&job->lock);
    *block = (mtn_block){NULL, job->blocks, job, base, size, mapped, NULL, team, 0};
    if (team)
        team->dependants++;
    if (job->blocks)
        job->blocks->newer = block;
    job->blocks = block;
    pthread_mutex_unlock(&job->lock);
    return memory;
}

void *mtn_alloc_always(mtn_job *job, size_t size) {
    return allocate(job, size, NULL);
}

static void discard(mtn_job *job, mtn_block *block) {
    pthread_mutex_lock(&job->lock);
    *(block->newer ? &block->newer->older : &job->blocks) = block->older;
    if (block->older)
        block->older->newer = block->newer;
    if (block->team)
        block->team->dependants--;
    pthread_mutex_unlock(&job->lock);
    mtn_budget_return(job, block->size);
    if (block->mapped)
        munmap(block->base, block->mapped);
    else
        free(block->base);
}

static void run_release(mtn_block *block) {
    void (*release)(void *) = block->release;
    block->release = NULL;
    if (release)
        release(block + 1);
}

void *mtn_alloc(mtn_context *ctx, int64_t count, size_t size) {
    int64_t bytes = 0;
    if (count < 0 || __builtin_mul_overflow(count, size, &bytes))
        mtn_fail(ctx, MTN_FAILED, "cannot allocate %lld items of %zu bytes", (long long)count,
                 size);
    if (!mtn_ok(ctx))
        return NULL;
    return allocate(ctx->job, (size_t)bytes, mtn_is_team(ctx) ? block_of(ctx) : NULL);
}

void *mtn_alloc_resource(mtn_context *ctx, size_t size, void (*release)(void *resource)) {
    void *resource = mtn_alloc(ctx, 1, size);
    if (resource)
        block_of(resource)->release = release;
    return resource;
}

size_t mtn_allocated_size(void *memory) {
    return memory ? block_of(memory)->size : 0;
}

void mtn_free(mtn_context *ctx, void *memory) {
    if (!ctx || !memory)
        return;
    run_release(block_of(memory));
    if (!atomic_load(&ctx->job->errors.latched) && block_of(memory)->dependants == 0)
        discard(ctx->job, block_of(memory));
}

void mtn_free_all(mtn_context *ctx, size_t count, void *const *blocks) {
    for (size_t k = 0; k < count; k++)
        mtn_free(ctx, blocks[k]);
}

void mtn_scratch_free(void *memory) {
    if (memory)
        mtn_free(&block_of(memory)->job->world, memory);
}

void *mtn_resize(mtn_context *ctx, void *memory, int64_t count, size_t size) {
    void *resized = mtn_alloc(ctx, count, size);
    if (resized && memory)
        memcpy(resized, memory,
               (size_t)mtn_min((int64_t)block_of(memory)->size, (int64_t)block_of(resized)->size));
    mtn_free(ctx, memory);
    return resized;
}

void *mtn_duplicate(mtn_context *ctx, const void *items, int64_t count, size_t size) {
    void *copy = mtn_alloc(ctx, count, size);
    if (copy && count > 0)
        memcpy(copy, items, (size_t)count * size);
    return copy;
}

static char *format_text(mtn_job *job, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    const size_t size = (size_t)mtn_max(vsnprintf(NULL, 0, format, again), 0) + 1;
    va_end(again);
    char *text = mtn_alloc_always(job, size);
    if (text)
        vsnprintf(text, size, format, arguments);
    return text;
}

char *mtn_text_always(mtn_job *job, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = format_text(job, format, arguments);
    va_end(arguments);
    return text;
}

char *mtn_format(mtn_context *ctx, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = mtn_ok(ctx) ? format_text(ctx->job, format, arguments) : NULL;
    va_end(arguments);
    return text;
}

void mtn_memory_release_resources(mtn_job *job) {
    for (mtn_block *block = job->blocks; block; block = block->older)
        run_release(block);
}

void mtn_memory_free_all(mtn_job *job) {
    while (job->blocks)
        discard(job, job->blocks);
}

/* The blocks stay reachable, so that a leak checker does not take them for an oversight. It looks
 * into no mapped block, so the list goes past those. */
void mtn_memory_abandon(mtn_job *job) {
    static mtn_block *_Atomic abandoned;
    for (mtn_block *block = job->blocks, *older; block; block = older) {
        older = block->older;
        if (!block->mapped)
            block->older = atomic_exchange(&abandoned, block);
    }
}

bool mtn_desc_copy(mtn_context *ctx, void *copy, size_t size, const void *desc) {
    memset(copy, 0, size);
    const size_t given = desc ? *(const size_t *)desc : 0;
    if (desc && given < sizeof given)
        mtn_fail(ctx, MTN_FAILED, "a descriptor has no struct_size; fill it with its MTN_ macro");
    for (size_t at = size; at < given && mtn_ok(ctx); at++)
        if (((const char *)desc)[at])
            mtn_fail(ctx, MTN_FAILED, "the program needs a newer Muntin than " MTN_VERSION);
    if (desc)
        memcpy(copy, desc, given < size ? given : size);
    return mtn_ok(ctx);
}

size_t mtn_type_size(mtn_type type) {
    static const size_t sizes[] = {
        [MTN_DOUBLE] = 8, [MTN_FLOAT] = 4, [MTN_INT32] = 4, [MTN_INT64] = 8, [MTN_BYTE] = 1};
    return (unsigned)type <= MTN_BYTE ? sizes[type] : 0;
}
