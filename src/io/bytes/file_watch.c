/*
 * A watch's descriptor is an epoll set of the shared inotify, the shared timer and a bell of its
 * own. Whoever empties the shared two rings the bells of all who are concerned, so no news is lost,
 * and news for a file that nobody waits for wakes nobody twice.
 */
#include "io/bytes/file_watch.h"

#include <errno.h>
#include <pthread.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/inotify.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "base/error.h"

struct file_watch {
    file_watch *next;
    int set;
    int bell;
    bool has_rung;
    int marks[WATCHED_COUNT]; /* inotify's, which is one for all who watch a file; 0 for none */
};

static struct {
    pthread_mutex_t lock; /* guards these, and the watches' `next`, `has_rung` and `marks` */
    file_watch *first;
    int inotify;
    int timer;
} shared = {PTHREAD_MUTEX_INITIALIZER, NULL, -1, -1};

static void close_descriptor(int *descriptor)
{
    if (*descriptor >= 0) {
        (void)close(*descriptor);
    }
    *descriptor = -1;
}

static bool open_shared(void)
{
    static const struct itimerspec each_second = {{1, 0}, {1, 0}};
    return (shared.inotify = inotify_init1(IN_NONBLOCK | IN_CLOEXEC)) >= 0 &&
           (shared.timer = timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK | TFD_CLOEXEC)) >= 0 &&
           timerfd_settime(shared.timer, 0, &each_second, NULL) == 0;
}

static bool add_to_set(int set, int descriptor)
{
    return epoll_ctl(set, EPOLL_CTL_ADD, descriptor, &(struct epoll_event){.events = EPOLLIN}) == 0;
}

static bool open_own(file_watch *watch)
{
    return (watch->set = epoll_create1(EPOLL_CLOEXEC)) >= 0 &&
           (watch->bell = eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC)) >= 0 &&
           add_to_set(watch->set, watch->bell) && add_to_set(watch->set, shared.inotify) &&
           add_to_set(watch->set, shared.timer);
}

oriel_status ori_file_watch_new(memory *mem, file_watch **out, oriel_error *err)
{
    file_watch *watch = *out = ori_alloc(mem, sizeof *watch);
    if (watch == NULL) {
        return ori_memory_fail(mem, err);
    }
    pthread_mutex_lock(&shared.lock);
    *watch = (file_watch){shared.first, .set = -1, .bell = -1};
    shared.first = watch;
    const bool is_open = (watch->next != NULL || open_shared()) && open_own(watch);
    const int cause = errno;
    pthread_mutex_unlock(&shared.lock);
    if (is_open) {
        return ORIEL_OK;
    }
    ori_file_watch_free(watch, mem);
    *out = NULL;
    return ori_fail(err, ORIEL_ERR_IO, "cannot watch for changes: %s%s", ori_cause_of(cause).text,
                    cause == EMFILE ? " (raise `ulimit -n` or fs.inotify.max_user_instances)" : "");
}

static bool has_mark(const file_watch *watch, int mark)
{
    bool has = false;
    for (size_t role = 0; role < WATCHED_COUNT; role++) {
        has |= watch->marks[role] == mark;
    }
    return has;
}

static void replace_mark(file_watch *watch, size_t role, int mark)
{
    const int old = watch->marks[role];
    watch->marks[role] = mark;
    bool is_needed = old == 0 || old == mark;
    for (const file_watch *one = shared.first; one != NULL && !is_needed; one = one->next) {
        is_needed = has_mark(one, old);
    }
    if (!is_needed) {
        (void)inotify_rm_watch(shared.inotify, old);
    }
}

void ori_file_watch_free(file_watch *watch, memory *mem)
{
    if (watch == NULL) {
        return;
    }
    pthread_mutex_lock(&shared.lock);
    for (size_t role = 0; role < WATCHED_COUNT; role++) {
        replace_mark(watch, role, 0);
    }
    file_watch **link = &shared.first;
    while (*link != watch) {
        link = &(*link)->next;
    }
    *link = watch->next;
    if (shared.first == NULL) {
        close_descriptor(&shared.inotify);
        close_descriptor(&shared.timer);
    }
    pthread_mutex_unlock(&shared.lock);
    close_descriptor(&watch->set);
    close_descriptor(&watch->bell);
    ori_free(mem, watch, sizeof *watch);
}

void ori_file_watch_set(file_watch *watch, watched role, const char *path)
{
    const uint32_t events = role >= WATCHED_FOLDER ? IN_CREATE | IN_MOVED_TO : IN_MODIFY;
    pthread_mutex_lock(&shared.lock);
    const int mark = inotify_add_watch(shared.inotify, path, events);
    replace_mark(watch, role, mark > 0 ? mark : 0);
    pthread_mutex_unlock(&shared.lock);
}

int ori_file_watch_descriptor(const file_watch *watch)
{
    return watch->set;
}

/* A mark of -1, which inotify gives when it has lost events, is everyone's. */
static void ring_bells(int mark)
{
    for (file_watch *one = shared.first; one != NULL; one = one->next) {
        if (!one->has_rung && (mark < 0 || has_mark(one, mark))) {
            one->has_rung = true;
            (void)eventfd_write(one->bell, 1);
        }
    }
}

/* What one read leaves keeps the descriptors readable. */
static void hand_out_news(void)
{
    uint64_t ticks;
    if (read(shared.timer, &ticks, sizeof ticks) > 0) {
        ring_bells(-1);
    }
    char events[16384];
    const ssize_t length = read(shared.inotify, events, sizeof events);
    struct inotify_event event;
    for (ssize_t at = 0; at < length; at += (ssize_t)(sizeof event + event.len)) {
        memcpy(&event, events + at, sizeof event);
        ring_bells(event.wd);
    }
}

bool ori_file_watch_take_news(file_watch *watch)
{
    struct epoll_event ready;
    if (epoll_wait(watch->set, &ready, 1, 0) == 0) {
        return false;
    }
    pthread_mutex_lock(&shared.lock);
    hand_out_news();
    eventfd_t rings;
    const bool has_news = eventfd_read(watch->bell, &rings) == 0;
    watch->has_rung = false;
    pthread_mutex_unlock(&shared.lock);
    return has_news;
}
