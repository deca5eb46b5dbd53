/* A request to stop, which a signal handler or any thread can make, and which ends a wait. */
#ifndef ORIEL_STREAM_STOP_H
#define ORIEL_STREAM_STOP_H

#include <oriel/base.h>
#include <stdatomic.h>

typedef struct stop_request {
    atomic_bool is_made;
    bool is_listening;
    int readable; /* the ends of a pipe, once it has listened */
    atomic_int writable;
} stop_request;

#define NO_STOP_REQUEST                \
    {                                  \
        .readable = -1, .writable = -1 \
    }

void ori_stop_request_make(stop_request *request);

/* Only ends the wait. */
void ori_stop_request_ring(stop_request *request);

/* The rest are for the driving thread. Between these two, a request counts, even an earlier one. */
oriel_status ori_stop_request_listen(stop_request *request, oriel_error *err);
void ori_stop_request_forget(stop_request *request);

/* After a wait that it has ended, so that it does not end the next. */
void ori_stop_request_hush(stop_request *request);

static inline bool ori_stop_is_pending(const stop_request *request)
{
    return request->is_listening && atomic_load(&request->is_made);
}

void ori_stop_request_free(stop_request *request);

#endif
