#include "signals.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

#include "stream/onlookers.h"

/* Only the main thread takes signals, so a handler never sees a job that is being freed. */
static graph *_Atomic running_job;
static volatile sig_atomic_t caught;
static atomic_bool wants_state;
static atomic_bool has_run;
static bool is_work_undone;

static void ask_for_state(int number)
{
    static const char no_job[] = "oriel: no row has been read: the job is starting, or waits for "
                                 "the first line of its input\n";
    (void)number;
    const int interrupted_errno = errno;
    if (running_job != NULL) {
        wants_state = true;
        ori_graph_wake(running_job);
    } else if (!has_run) {
        (void)!write(STDERR_FILENO, no_job, sizeof no_job - 1);
    }
    errno = interrupted_errno;
}

void signals_answer_state_requests(void)
{
    const struct sigaction action = {.sa_handler = ask_for_state, .sa_flags = SA_RESTART};
    (void)sigaction(SIGUSR1, &action, NULL);
}

bool signals_take_state_request(void)
{
    return wants_state && atomic_exchange(&wants_state, false);
}

static void stop_job(int number)
{
    caught = number;
    ori_graph_stop(running_job);
}

static void set_handler(void (*handler)(int number))
{
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART};
    (void)sigaction(SIGTERM, &action, NULL);
    action.sa_flags |= (int)SA_RESETHAND;
    (void)sigaction(SIGINT, &action, NULL);
}

void signals_stop_job(graph *job)
{
    running_job = job;
    has_run = true;
    set_handler(stop_job);
}

void signals_leave_job(bool leaves_work_undone)
{
    /* `timeout` and service managers signal a process and then its whole group. */
    set_handler(caught != 0 ? SIG_IGN : SIG_DFL);
    running_job = NULL;
    is_work_undone |= leaves_work_undone;
}

const char *signals_caught(void)
{
    return caught == 0 ? NULL : caught == SIGINT ? "SIGINT" : "SIGTERM";
}

void signals_pass_on(void)
{
    if (caught != 0 && is_work_undone) {
        set_handler(SIG_DFL);
        (void)raise(caught);
    }
}
