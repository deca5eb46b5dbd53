#include "stream/threads/crew.h"

#include "base/error.h"
#include "stream/threads/lock.h"
#include "stream/threads/spawn.h"

typedef struct member {
    crew *team;
    pthread_t id;
    pthread_cond_t woken;
    bool is_asleep;
    const atomic_bool *awaited;
    task *assigned;
} member;

typedef struct task_queue {
    task *first;
    task *last;
} task_queue;

struct crew {
    pthread_mutex_t lock; /* of all that follows */
    task_queue queues[NEEDED_LATER + 1];
    atomic_bool is_dismissed;
    size_t sleeper_count;
    size_t started_count;
    size_t count;
    member members[];
};

static void wake(crew *team, member *one)
{
    if (one->is_asleep) {
        one->is_asleep = false;
        team->sleeper_count--;
        pthread_cond_signal(&one->woken);
    }
}

static task *take_task(crew *team, member *self)
{
    task *work = self->assigned;
    self->assigned = NULL;
    for (size_t i = 0; work == NULL && i < ORI_COUNT(team->queues); i++) {
        work = team->queues[i].first;
        if (work != NULL) {
            team->queues[i].first = work->next;
        }
    }
    return work;
}

static void work_until(crew *team, size_t thread, const atomic_bool *flag)
{
    member *self = &team->members[thread];
    ori_lock(&team->lock);
    while (!atomic_load(flag)) {
        task *work = take_task(team, self);
        if (work != NULL) {
            pthread_mutex_unlock(&team->lock);
            work->run(work, thread);
            ori_lock(&team->lock);
            continue;
        }
        self->is_asleep = true;
        self->awaited = flag;
        team->sleeper_count++;
        while (self->is_asleep) {
            pthread_cond_wait(&self->woken, &team->lock);
        }
    }
    pthread_mutex_unlock(&team->lock);
}

void ori_crew_await(crew *team, size_t thread, atomic_bool *flag)
{
    if (!atomic_load(flag)) {
        work_until(team, thread, flag);
    }
    atomic_store(flag, false);
}

void ori_crew_raise(crew *team, size_t awaiting_thread, atomic_bool *flag)
{
    member *waiter = &team->members[awaiting_thread];
    ori_lock(&team->lock);
    atomic_store(flag, true);
    if (waiter->awaited == flag) {
        wake(team, waiter);
    }
    pthread_mutex_unlock(&team->lock);
}

void ori_crew_post(crew *team, task *work, urgency when)
{
    task_queue *queue = &team->queues[when];
    work->next = NULL;
    ori_lock(&team->lock);
    *(queue->first == NULL ? &queue->first : &queue->last->next) = work;
    queue->last = work;
    if (team->sleeper_count > 0) {
        member *sleeper = team->members;
        while (!sleeper->is_asleep) {
            sleeper++;
        }
        wake(team, sleeper);
    }
    pthread_mutex_unlock(&team->lock);
}

void ori_crew_assign(crew *team, size_t thread, task *work)
{
    ori_lock(&team->lock);
    team->members[thread].assigned = work;
    wake(team, &team->members[thread]);
    pthread_mutex_unlock(&team->lock);
}

static void *serve(void *argument)
{
    member *self = argument;
    work_until(self->team, (size_t)(self - self->team->members), &self->team->is_dismissed);
    return NULL;
}

static int start_members(crew *team)
{
    int failure = 0;
    while (failure == 0 && team->started_count < team->count) {
        member *one = &team->members[team->started_count];
        failure = ori_spawn(&one->id, serve, one);
        team->started_count += failure == 0;
    }
    return failure;
}

oriel_status ori_crew_new(memory *mem, size_t thread_count, crew **out, oriel_error *err)
{
    *out = NULL;
    crew *team = ori_alloc(mem, sizeof *team + thread_count * sizeof(member));
    if (team == NULL) {
        return ori_fail_nomem(err);
    }
    *team = (crew){.lock = PTHREAD_MUTEX_INITIALIZER, .started_count = 1, .count = thread_count};
    for (size_t i = 0; i < thread_count; i++) {
        team->members[i] = (member){.team = team, .woken = PTHREAD_COND_INITIALIZER};
    }
    int failure = start_members(team);
    if (failure != 0) {
        size_t started = team->started_count;
        ori_crew_free(team, mem);
        return ori_fail(err, ORIEL_ERR_NOMEM, "the system allows only %zu of %zu threads: %s",
                        started, thread_count, ori_cause_of(failure).text);
    }
    *out = team;
    return ORIEL_OK;
}

void ori_crew_free(crew *team, memory *mem)
{
    if (team == NULL) {
        return;
    }
    ori_lock(&team->lock);
    atomic_store(&team->is_dismissed, true);
    for (size_t i = 0; i < team->count; i++) {
        wake(team, &team->members[i]);
    }
    pthread_mutex_unlock(&team->lock);
    for (size_t i = 1; i < team->started_count; i++) {
        pthread_join(team->members[i].id, NULL);
    }
    for (size_t i = 0; i < team->count; i++) {
        pthread_cond_destroy(&team->members[i].woken);
    }
    pthread_mutex_destroy(&team->lock);
    ori_free(mem, team, sizeof *team + team->count * sizeof(member));
}
