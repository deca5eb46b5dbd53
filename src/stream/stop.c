#include "stream/stop.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/error.h"

void ori_stop_request_make(stop_request *request)
{
    atomic_store(&request->is_made, true);
    ori_stop_request_ring(request);
}

void ori_stop_request_ring(stop_request *request)
{
    const int interrupted_errno = errno;
    const int writable = atomic_load(&request->writable);
    if (writable >= 0) {
        (void)!write(writable, "", 1);
    }
    errno = interrupted_errno;
}

oriel_status ori_stop_request_listen(stop_request *request, oriel_error *err)
{
    if (request->readable < 0) {
        int ends[2];
        if (pipe(ends) != 0) {
            return ori_fail(err, ORIEL_ERR_IO, "the system gives no pipe: %s",
                            ori_errno_cause().text);
        }
        for (size_t i = 0; i < ORI_COUNT(ends); i++) {
            (void)fcntl(ends[i], F_SETFD, FD_CLOEXEC);
            (void)fcntl(ends[i], F_SETFL, O_NONBLOCK);
        }
        request->readable = ends[0];
        atomic_store(&request->writable, ends[1]);
    }
    request->is_listening = true;
    return ORIEL_OK;
}

void ori_stop_request_hush(stop_request *request)
{
    for (char left; read(request->readable, &left, 1) == 1;) {
    }
}

void ori_stop_request_forget(stop_request *request)
{
    request->is_listening = false;
    atomic_store(&request->is_made, false);
}

void ori_stop_request_free(stop_request *request)
{
    if (request->readable >= 0) {
        (void)close(request->readable);
        (void)close(atomic_load(&request->writable));
    }
}
