#include "signals.h"

#include <signal.h>
#include <stdatomic.h>

/* Only the main thread takes signals, so a handler never sees a job that is being freed. */
static graph *_Atomic running_job;
static volatile sig_atomic_t caught;
static bool is_work_undone;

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
    set_handler(stop_job);
}

void signals_leave_job(bool leaves_work_undone)
{
    /* `timeout` and service managers signal a process and then its whole group. */
    set_handler(caught != 0 ? SIG_IGN : SIG_DFL);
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
